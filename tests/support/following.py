"""Doing what the screens advise, for the soak and the bots."""


def way_out(rescue, read):
    """The lines that take the first exit of `rescue`. Some exits only name a screen to act on."""
    line = rescue["exits"][0]["command"].replace("NAME", "Heir")
    if line == "loss":
        return ["loss accept" + " Heir" * (not read("loss")["captain_lives"])]
    return {"crew market": [line, "crew hire 1"], "warrants": ["warrants pay"]}.get(line, [line])
