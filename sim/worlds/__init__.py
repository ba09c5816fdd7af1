"""Systems, their primary worlds and ports, and their stars and bodies."""
