"""Turning typed words into the things that they name, for commands of any subject."""
