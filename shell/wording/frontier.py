"""Why a ship cannot mine, or needs a way out."""

from sim.advice import rescue
from sim.core.facts import Facts
from sim.voyage import belt_cycle

FRONTIER_REFUSALS: dict[type[Facts], str] = {
    belt_cycle.NoRefinery: "It takes a mineral refinery to part ice from its rock.",
    rescue.NoFuelHere: "No fuel is sold here, but the ship can reach some.",
    rescue.LienInDefault: "The ship can fly, but it is in default, and may be impounded.",
}
