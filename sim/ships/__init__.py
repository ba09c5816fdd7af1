"""Designs, stores and condition."""
