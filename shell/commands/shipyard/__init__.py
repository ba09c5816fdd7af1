"""Commands to buy, sell, design, repair and refit ships."""
