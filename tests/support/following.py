"""Doing what the screens advise, for the soak and the bots."""


def way_out(rescue, read):
    """Return the command lines that take the first way out in the data of `rescue`.

    Some ways out only name a screen to act on. `read` runs a command and returns its data.
    """
    line = rescue["exits"][0]["command"].replace("NAME", "Heir")
    if line == "loss":
        return ["loss accept" if read("loss")["captain_lives"] else "loss accept Heir"]
    return {"crew market": [line, "crew hire 1"], "warrants": ["warrants pay"]}.get(line, [line])
