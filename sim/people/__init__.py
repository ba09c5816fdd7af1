"""Captains and crew."""
