"""The sentences for why a ship cannot mine, or may need rescue."""

from sim.advice import stranding
from sim.core.facts import Facts
from sim.flight_plans import belt_cycle

FRONTIER_REFUSALS: dict[type[Facts], str] = {
    belt_cycle.NoRefinery: "It takes a mineral refinery to part ice from its rock.",
    stranding.NoFuelHere: "No fuel is sold here, but the ship can reach some.",
    stranding.LienInDefault: "The ship can fly, but it is in default, and may be impounded.",
}
