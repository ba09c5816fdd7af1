"""The monthly charge, and neglect. Rulebook: Routine upkeep, wear, and warranty."""

from models.money import TransactionKind
from models.people import Captain
from models.ships import Phase, Ship
from sim.core.facts import Notice
from sim.core.resolution import roll_task
from sim.core.units import MONTH, Credits
from sim.core.universe import Universe
from sim.money import finance, journal
from sim.money.journal import Charge
from sim.players.notices import notify, record_roll
from sim.ships import berth, casualties, wear

NEGLECT_TARGET = 8
FOUND_IN_SIX = {True: 4, False: 1}
"""The chance in six that upkeep fixes a quirk under warranty, by whether it has manifested."""


class UpkeepMissed(Notice):
    ship: str
    amount_credits: Credits


class Neglect(casualties.Casualty):
    missed: int


class WarrantyFix(Notice):
    ship: str
    symptom: str


def neglect_hits(die: int) -> int:
    return 1 if die <= 3 else 2 if die <= 5 else 3


def charge(ship: Ship) -> Charge:
    return Charge(TransactionKind.UPKEEP, finance.monthly_upkeep(ship.price))


def pass_boundary(universe: Universe, ship: Ship) -> None:
    """Charge a month's upkeep, or record that it was missed, and age the ship by a month."""
    ship.upkeep_due += MONTH
    due = charge(ship)
    if journal.funds_for(ship).covers(due):
        journal.pay(universe, ship, due, ship.name)
        if ship.missed_upkeep:
            ship.missed_upkeep = 0
        _service(universe, ship)
    else:
        ship.missed_upkeep += 1
        ship.neglect_owed = (*ship.neglect_owed, ship.missed_upkeep)
        notify(universe, ship.captain_id, UpkeepMissed(ship.name, due.amount_credits))
        if is_in_captains_system(ship):
            check_neglect(universe, ship)
    wear.age_a_month(universe, ship)


def is_in_captains_system(ship: Ship) -> bool:
    """Return whether the captain is aboard a ship, or in the same system as it."""
    flagship = Ship.get_by_id(Captain.get_by_id(ship.captain_id).ship_id)
    return bool(ship.system_id == flagship.system_id)


def check_neglect(universe: Universe, ship: Ship) -> None:
    """Roll the neglect checks that a ship owes for missed upkeep.

    A distant ship's checks wait until its captain is in the same system, since news of the damage
    could not reach them sooner.
    """
    for missed in ship.neglect_owed:
        dice = universe.dice("neglect", ship.id)
        check = roll_task(dice, {"missed cycles": missed}, NEGLECT_TARGET)
        outcome = "damage" if check.succeeded else "no damage"
        record_roll(
            universe, ship.captain_id, "neglect", actor=ship.name, roll=check, outcome=outcome
        )
        if check.succeeded:
            hits = neglect_hits(dice.roll())
            casualties.damage_at_random(universe, ship, dice, hits, Neglect, missed=missed)
    if ship.neglect_owed:
        ship.neglect_owed = ()


def _service(universe: Universe, ship: Ship) -> None:
    """Roll to fix each quirk under warranty, if the ship is docked at a repair shop."""
    if not ship.quirks or ship.phase is not Phase.DOCKED or not berth.port_of(ship).repair_shop:
        return
    for quirk in ship.quirks:
        die = universe.stream("warranty", ship.id, quirk.installation, universe.now).roll()
        covered = wear.warranty_until(ship, quirk.installation, universe.now) is not None
        if covered and die <= FOUND_IN_SIX[quirk.manifested]:
            wear.remove_quirks(ship, [quirk.installation])
            if quirk.manifested and is_in_captains_system(ship):
                notify(universe, ship.captain_id, WarrantyFix(ship.name, quirk.id))
