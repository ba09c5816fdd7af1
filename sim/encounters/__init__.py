"""How a meeting of vessels plays out, and what it leaves behind."""
