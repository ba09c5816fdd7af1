"""For `why`: the title of each kind of roll, and the rule behind it."""

RULES = {
    "jump_plot": ("Plot", "An onboard plot needs 8 on EDU and Astrogation. See: help jump"),
    "jump_initiation": ("Jump initiation", "Its Effect, good or bad, is added to the Jump's roll."),
    "jump_success": ("Jump", "8 or more is accurate, 1 to 7 is off course, and less misjumps."),
    "refining": ("Refining", "A failure doubles the time, and one by 6 damages a drive."),
    "prospecting": ("Prospecting", "8 on INT and Trade (Prospector) finds a lode; 12, a rare one."),
    "mining": ("Mining", "8 gives a day's full yield, 7 half, and less breaks the drones."),
    "drone_recovery": ("Drone recovery", "8 on EDU and Mechanic resumes work, or the ship leaves."),
    "supplier_search": (
        "Supplier search",
        "A failure finds common goods only. By 6, none or double.",
    ),
    "buyer_search": ("Buyer search", "A success finds one. Each search that month is 1 harder."),
    "negotiation": ("Haggling", "Its Effect sets the price. See: help speculation"),
    "permit": ("Permit", "8 on EDU and Admin gets one, for 2% of the goods' value."),
    "revival": ("Revival", "The medic's Effect helps or harms each low passenger's END check."),
    "dispute": ("Dispute", "8 on the better of Admin and Advocate excuses the task."),
    "hunger": ("Hunger", "From the fourth day unfed, a failed END check does 1D6 damage."),
    "fatigue": ("Doubled duty", "Each day of it under way needs 8 on END, or adds 1 fatigue."),
    "first_aid": ("First aid", "Its Effect is restored, or twice that within five minutes."),
    "stabilize": ("Stabilizing", "A medic needs 10 on EDU and Medicine before time runs out."),
    "surgery": ("Surgery", "It restores twice its Effect, at least 2. A failure wounds."),
    "neglect": ("Neglect", "When upkeep is missed, 8 or more does one to three hits."),
    "field_recovery": ("Field recovery", "A day's work needs 8 on EDU and Mechanic for one hit."),
}
