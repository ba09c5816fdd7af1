"""Keys, signing, sealing and password hashing. This package knows nothing of the game."""
