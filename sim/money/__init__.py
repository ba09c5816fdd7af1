"""The journal, and the formulas of ship finance."""
