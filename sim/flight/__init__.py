"""Transfers, Jump, and the legs and routes made of them."""
