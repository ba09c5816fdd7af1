"""Freight, contracts and speculation."""
