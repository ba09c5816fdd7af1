"""Signed orders that spread by mail: warrants and impound orders."""
