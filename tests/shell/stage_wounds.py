"""Set-ups for the examples of the wounds commands. See `stage`."""

SET_UPS = {}
