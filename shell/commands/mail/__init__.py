"""Commands for letters, news and radio."""
