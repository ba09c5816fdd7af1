"""Physical damage and hunger.

Rulebook: Watches, condition, and morale; Capacity and stores.
"""

from models.people import Person
from sim.core.resolution import Difficulty, characteristic_dm, throw
from sim.core.universe import Universe
from sim.people.traits import PHYSICAL
from sim.players.notices import record_roll

DAYS_WITHOUT_FOOD = 3


def current(person: Person, characteristic: str) -> int:
    return person.characteristics[characteristic] - person.wounds.get(characteristic, 0)


def is_conscious(person: Person) -> bool:
    return _zeroes(person) < 2


def is_alive(person: Person) -> bool:
    return _zeroes(person) < len(PHYSICAL)


def _zeroes(person: Person) -> int:
    return sum(current(person, name) == 0 for name in PHYSICAL)


def hurt(person: Person, damage: int) -> None:
    """Take damage from END first, then a point at a time from whichever score is highest."""
    left = {name: current(person, name) for name in PHYSICAL}
    for _ in range(min(damage, sum(left.values()))):
        left["END" if left["END"] else max(left, key=left.__getitem__)] -= 1
    person.wounds = {name: person.characteristics[name] - left[name] for name in PHYSICAL}


def go_hungry(universe: Universe, person: Person) -> int:
    """Pass a day without food. Returns the damage that it did."""
    person.hungry_days += 1
    prior_checks = person.hungry_days - DAYS_WITHOUT_FOOD - 1
    if prior_checks < 0:
        return 0
    dice = universe.dice("hunger", person.id)
    modifiers = {"END": characteristic_dm(current(person, "END")), "prior checks": -prior_checks}
    check = throw(dice, modifiers, Difficulty.ROUTINE)
    record_roll(universe, person.captain_id, "hunger", person.name, check)
    damage = 0 if check.succeeded else dice.roll()
    hurt(person, damage)
    return damage
