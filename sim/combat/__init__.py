"""The rules of vessel combat, which work on plain values and never touch the database."""
