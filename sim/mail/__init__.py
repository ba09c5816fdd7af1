"""Signed mail to offices and captains, riding on the scheduled services."""
