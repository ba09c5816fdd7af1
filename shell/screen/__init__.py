"""Laying out text and JSON."""
