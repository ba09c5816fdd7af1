"""Planners that rank a captain's choices."""
