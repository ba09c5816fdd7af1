"""Founding a polity for a BBS, and changing it. Rulebook: Polities and leagues."""
