"""Set-ups for the examples of the trade commands. See `stage`."""

SET_UPS = {}
