"""Surveys, polities and rescue."""
