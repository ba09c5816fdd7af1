"""Identities, signing and password hashing. Knows nothing of the game."""
