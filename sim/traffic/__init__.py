"""Scheduled services, and what they can have carried where."""
