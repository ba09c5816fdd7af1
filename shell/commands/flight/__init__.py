"""Charts, routes and flight plans."""
