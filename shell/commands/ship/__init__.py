"""Commands for the ship's status, stores and condition."""
