"""Belt prospecting and mining."""
