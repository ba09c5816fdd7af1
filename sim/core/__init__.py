"""Units, dice, the clock, refusals, events and the scheduler."""
