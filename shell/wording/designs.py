"""The sentences for what is wrong with a ship design."""

from sim.core.facts import Facts
from sim.ships.construction import problems

PROBLEMS: dict[type[Facts], str] = {
    problems.UnknownPart: "The yards know no {value} for {field}; choose from {choices}.",
    problems.PartAboveTechLevel: (
        "The {part} needs TL{needed} and the design is TL{tech_level}; "
        "raise its TL or choose another part."
    ),
    problems.HullOverfilled: (
        "The parts overfill the hull by {excess_millitons}; remove some or choose a larger hull."
    ),
    problems.ArmorTooThick: (
        "This armor at this TL cannot reach {points} points; reduce it to {most}."
    ),
    problems.DriveUnsuitedToHull: (
        "Size {letter} is not a {drive} rated for {loaded_tons} tons, counting any clamped "
        "craft; choose another letter or change the tonnage."
    ),
    problems.PowerPlantTooSmall: (
        "Power plant {letter} is too small for the drives; fit {needed} or larger."
    ),
    problems.TooLittlePowerFuel: (
        "The power plant has too little fuel; raise power_weeks from {weeks} to at least {needed}."
    ),
    problems.JumpFuelBeyondDrive: (
        "The tanks are sized for Jump-{jump_number}, which the design cannot make; "
        "lower jump_number to {jump} or fit a Jump drive that can."
    ),
    problems.JumpControlTooLow: (
        "The software cannot run a Jump-{jump} drive; install jump_control at level {jump}."
    ),
    problems.ProgramTooLarge: (
        "Level {level} of {program} needs a computer rated {needed} and this one is rated "
        "{rating}; fit a better computer or a lower level."
    ),
    problems.ControlsMissing: "A small craft cannot fly without controls; fit one of {choices}.",
    problems.PartForShipsOnly: (
        "A small craft cannot take a {part}; remove it or choose a hull of at least 100 tons."
    ),
    problems.PartForSmallCraftOnly: "The {part} is for small craft only; remove it.",
    problems.PartOverLimit: (
        "The design has {count} of {part}, more than it can take; fit at most {most}."
    ),
    problems.PartNeedsAnother: "The {part} is no use without a {needed}; add one.",
    problems.ScoopsUnsuitedToHull: (
        "A {configuration} hull cannot take fuel scoops; remove them or change the configuration."
    ),
    problems.CraftUnhoused: (
        "There is nowhere to carry {count} of the {craft} craft; "
        "give each a hangar or clamp for {hull_tons} tons."
    ),
    problems.TooFewHardpoints: (
        "The mounts and bays need {needed} hardpoints and the hull has {hardpoints}; "
        "remove some or choose a larger hull."
    ),
    problems.MountOverloaded: (
        "A {mount} has room for {slots} and is given {weapons}; "
        "remove weapons or choose a larger mount."
    ),
    problems.WeaponTooBulky: (
        "A {mount} holds at most {most} of {weapon}; fit fewer or choose a larger mount."
    ),
    problems.TooManyEnergyWeapons: (
        "Power plant {letter} limits energy weapons to {most} and the design has {weapons}; "
        "fit fewer or a larger plant."
    ),
    problems.AmmunitionWithoutWeapon: (
        "No weapon aboard fires {ammunition}; remove it or fit a weapon that does."
    ),
    problems.CrewBelowMinimum: (
        "The crew is short in the {role} role; raise it from {positions} to at least {needed}."
    ),
    problems.CrewUnquartered: (
        "A crew of {positions} has places for only {places}; add accommodation or reduce the crew."
    ),
}
