"""Declaring commands, and reading and completing what is typed."""
