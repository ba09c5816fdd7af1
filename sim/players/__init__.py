"""Players: their names, credentials, notices and listings."""
