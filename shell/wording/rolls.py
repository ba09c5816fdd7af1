"""For `why`: the title of each kind of roll, and the rule behind it."""

RULES = {
    "jump_plot": ("Plot", "An onboard plot needs 8 on EDU and Astrogation. See: help jump"),
    "jump_initiation": ("Jump initiation", "Its Effect, good or bad, is added to the Jump's roll."),
    "jump_success": ("Jump", "8 or more is accurate, 1 to 7 is off course, and less misjumps."),
    "hunger": ("Hunger", "From the fourth day unfed, a failed END check does 1D6 damage."),
}
