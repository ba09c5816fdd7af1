"""Letters, news and radio."""
