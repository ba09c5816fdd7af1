"""Registering, logins, preferences and help."""
