"""Warrants, and what enforces them."""
