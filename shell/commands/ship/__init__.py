"""The ship's status, stores and repair."""
