"""The operator's socket, its client, and the server's health."""
