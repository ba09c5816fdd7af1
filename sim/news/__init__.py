"""What is made public, and what of it has reached a captain."""
