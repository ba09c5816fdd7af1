"""Ship construction: from a design to its figures, its price and what is illegal about it."""
