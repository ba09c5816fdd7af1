"""Flight plans: planning, quoting, filing and flying them."""
