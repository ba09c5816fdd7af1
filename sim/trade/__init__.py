"""Freight offers and Tasks."""
