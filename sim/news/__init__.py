"""Public news and standings, and how much of them has reached a captain."""
