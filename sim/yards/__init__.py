"""Work on a ship: repair, field recovery, refit and replacement."""
