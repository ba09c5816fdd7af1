"""Contacts, encounters and fights."""
