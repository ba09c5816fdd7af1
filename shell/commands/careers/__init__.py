"""Careers, prizes and the law."""
