"""The data folder: its files, their checks, and backups."""
