"""Hunger among passengers, who have no rows of their own. Rulebook: Capacity and stores."""

from models.ships import Hunger, Ship
from models.trade import PassageClass
from sim.core.dice import Dice
from sim.core.facts import Notice
from sim.core.resolution import characteristic_dm
from sim.core.universe import Universe
from sim.people import health
from sim.people.traits import PHYSICAL
from sim.players.notices import notify
from sim.ships.fitting import obligations

SCORE = 7
"""A passenger's STR, DEX and END."""


class PassengersStarved(Notice):
    ship: str
    dead: int


def _go_hungry(dice: Dice, hunger: Hunger) -> Hunger:
    days, damage = hunger.days + 1, hunger.damage
    if days > health.DAYS_WITHOUT_FOOD:
        # Damage comes off END first.
        modifiers = {"END": characteristic_dm(max(0, SCORE - damage))}
        if not health.hunger_check(dice, days, modifiers).succeeded:
            damage += dice.roll()
    return Hunger(days, damage)


def feed(universe: Universe, ship: Ship) -> int:
    """Feed the passengers for a day from what the crew have left, and return how many die."""
    meals = min(ship.provisions, ship.passengers)
    ship.provisions -= meals
    dice = universe.dice("passenger hunger", ship.id)
    unfed = (ship.passenger_hunger or (Hunger(),) * ship.passengers)[meals:]
    after = [Hunger()] * meals + [_go_hungry(dice, hunger) for hunger in unfed]
    ship.passenger_hunger = tuple(each for each in after if each.damage < SCORE * len(PHYSICAL))
    if dead := int(ship.passengers) - len(ship.passenger_hunger):
        _remove_dead(ship, dead)
        notify(universe, ship.captain_id, PassengersStarved(ship.name, dead))
    return dead


def _remove_dead(ship: Ship, dead: int) -> None:
    """Remove dead passengers from the ship's count, and record them on their Tasks."""
    ship.passengers -= dead
    for task in obligations(ship):
        if task.loaded and task.passage is not PassageClass.LOW:
            lost = min(dead, task.passengers - task.starved)
            task.starved += lost
            dead -= lost
