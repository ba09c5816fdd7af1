"""Scheduled services and players' mailbags, and how fast they carry mail between systems."""
