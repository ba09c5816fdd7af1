"""Nursing in a ship's sickbay beds. The rulebook has no rule for it, so this one is ours."""

from models.people import people_aboard
from models.ships import Ship
from sim.people import health
from sim.people.duty import is_fit
from sim.ships.fitting import fitting

BEDS = "sickbay", "sickbay_extra_bed"
POINTS_PER_BED = 2


def beds_given(ship: Ship) -> dict[int, int]:
    """Return how many beds each person or team has tonight, by id. The worst hurt come first.

    A patient needs an autodoc, or someone else aboard who is fit and knows Medicine.
    """
    spec, aboard, given = fitting(ship), people_aboard(ship.id), {}
    free = spec.count_of(*BEDS)
    for person in sorted(aboard if free else (), key=health.points_lost, reverse=True):
        nurses = (p for p in aboard if p is not person or p.strength > 1)
        tended = spec.count_of("autodoc") or any(
            "medicine" in nurse.skills and is_fit(nurse) for nurse in nurses
        )
        if tended and (beds := min(free, health.bed_patients(person))):
            given[person.id], free = beds, free - beds
    return given
