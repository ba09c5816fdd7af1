"""What a player's ship does at the scene of a distress call.

Rulebook: Interception and response.
"""

from models.encounters import Contact, Fight, Meeting, Purpose
from models.money import TransactionKind
from models.ships import FlightPlan, Peril, Ship
from sim.combat.vessel import Objective
from sim.core.facts import Notice, Refusal
from sim.core.universe import Universe
from sim.encounters import civil, fights, interception, meetings, scan, wrecks
from sim.money import debts
from sim.players.notices import notify

EVEN_ODDS = 50
"""The least outlook at which to use force, if orders give no Fight condition for hostiles."""


class StoodOff(Notice):
    vessel: str
    attacker: str


class NobodyToAssist(Notice):
    vessel: str


def attend(universe: Universe, ship: Ship, code: str, name: str) -> bool:
    """Help the vessel with this code, and return whether the ship has finished here.

    It joins the vessel's fight if the odds allow, and otherwise waits for the end. After the
    fight it recovers any wrecks, and challenges a wanted ship that is still there.
    """
    alongside = [
        contact
        for each in scan.in_space(ship)
        if scan.is_sound(each.ship_id)
        and scan.is_alongside(ship, contact := scan.contact_of(universe, each), universe.now)
    ]
    for engaged in filter(None, map(fights.involving, alongside)):
        if attacker := _attacker_of(engaged[0], code):
            if _dares(universe, ship, attacker):
                interception.attack(universe, ship, attacker, True, Objective.DEFEAT)
            elif not FlightPlan.get_by_id(ship.id).progress.count:
                notify(universe, ship.captain_id, StoodOff(name, attacker.name))
            return ship.peril is not Peril.NONE
    recovered = _recover_wrecks(universe, ship)
    if not (_arrest_any(universe, ship, alongside, but=code) or recovered):
        notify(universe, ship.captain_id, NobodyToAssist(name))
    return True


def _attacker_of(fight: Fight, code: str) -> Contact | None:
    """Return an outlaw that is still in this fight, if the vessel with this code has been in it."""
    if fight.drill or all(each.contact.code != code for each in fight.combatants):
        return None
    return next((c.contact for c in fight.combatants if not (c.lawful or c.settled)), None)


def _dares(universe: Universe, ship: Ship, enemy: Contact) -> bool:
    """Return whether the ship's own sensors give good enough odds. Unknown odds count as 0."""
    least = meetings.orders_of(ship).fight_at.get(Meeting.HOSTILE, EVEN_ODDS)
    return (scan.outlook(universe, ship, enemy).outlook_percent or 0) >= least


def _recover_wrecks(universe: Universe, ship: Ship) -> bool:
    """Recover every wreck within reach, and return whether there was any.

    The rescue of a computer's crew is rewarded, unless this ship wrecked them.
    """
    found, own = wrecks.beside(ship, universe.now), scan.contact_of(universe, ship)
    for wreck in found:
        name = wreck.contact.name
        rewarded = wreck.has_survivors and wreck.captain_id is None and wreck.victor != own.code
        wrecks.recover(universe, ship, wreck)
        if rewarded:
            amount = universe.dice("rescue reward", ship.id).roll(2) * civil.CREDITS_PER_PIP
            debts.earn(universe, ship, TransactionKind.SALVAGE, amount, name)
            notify(universe, ship.captain_id, civil.Rewarded(name, Purpose.ASSIST, amount))
    return bool(found)


def _arrest_any(universe: Universe, ship: Ship, alongside: list[Contact], but: str) -> bool:
    """Challenge the first wanted ship that the odds allow, and return whether there was one.

    `but` is the code of the vessel that called for help, which is left alone.
    """
    for contact in (each for each in alongside if each.code != but):
        try:
            interception.check_within_reach(universe, ship, contact, Purpose.ARREST)
        except Refusal:
            continue
        if _dares(universe, ship, contact):
            interception.engage(universe, ship, contact, Purpose.ARREST)
            return True
    return False
