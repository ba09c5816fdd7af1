"""Ships: their designs, stores and condition."""
