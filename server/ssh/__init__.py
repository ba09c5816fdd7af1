"""SSH: connections, logins, channels and their limits."""
