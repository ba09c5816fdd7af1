"""Offers of work, the Tasks that they become, and trade in the captain's own cargo."""
