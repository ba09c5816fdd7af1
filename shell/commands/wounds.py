"""Trying a shot, and the ship's locker."""
