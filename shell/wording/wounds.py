"""The sentences for notices of wounds, and for refusals to try a shot or buy a weapon."""

from shell.wording.notices import Importance
from sim.core.facts import Facts
from sim.crew import locker, wounding
from sim.wounds import shots

WOUND_NOTICES: dict[Importance, dict[type[Facts], str]] = {
    Importance.LOSS: {
        wounding.SeriousWound: (
            "{name} has a serious wound ({location}), which is -2 on tasks. See: crew aid"
        ),
        wounding.KilledOutright: "A wound ({location}) killed {name} at once.",
        wounding.NotSaved: (
            "{name} took a fatal wound ({location}), and was not stabilized in its {rounds} rounds."
        ),
        wounding.Stabilized: (
            "{name} took a fatal wound ({location}) and is down, but {medic} stabilized it."
        ),
        wounding.TookDamage: "{name} took {damage} damage. See: crew aid",
        wounding.TookRads: "{name} took {rads} rads, and {damage} damage. See: crew aid",
        wounding.TeamCasualties: (
            "In {name}'s team: {wounded} wounded, {killed} dead. Its strength is {strength}."
        ),
    },
}

WOUND_REFUSALS: dict[type[Facts], str] = {
    shots.NeedsLocations: (
        "The {variant} variant has no locations. Leave out --location, --wounded and --risk-cover."
    ),
    shots.AimBehindCover: "That cover hides the {location}. Aim higher, or leave out --location.",
    shots.BlastUnaimed: "An explosion strikes at random. Leave out --location.",
    shots.OneShotOnly: "Explosions and attrition are tried one at a time. Leave out --shots.",
    shots.OnlyForBeasts: "Only a beast has a --size. Add: --variant beast",
    locker.NoOutfitter: "This port sells no weapons or armor. Ports of class A to D do.",
    locker.GearTooAdvanced: (
        "Not made here: {gear} needs Tech Level {needed}, and this world has {tech_level}. "
        "See: locker shop"
    ),
    locker.GearBanned: (
        "Not sold here: the ban on {gear} begins at Law {banned_from}, and this world has {law}. "
        "See: locker shop"
    ),
    locker.LockerFull: "The crew can use {most} of that, and the locker has {held}. See: locker",
}
