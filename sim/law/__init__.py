"""Warrants in force, arrest, and bounties."""
