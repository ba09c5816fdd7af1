"""The layout of results as text and as JSON."""
