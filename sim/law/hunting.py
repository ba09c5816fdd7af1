"""Arrest searches, prisoners and bounties. Rulebook: Prizes and warrants."""

from contextlib import suppress

from models.encounters import Contact
from models.legal_orders import Prisoner, prisoners_aboard
from models.money import TransactionKind
from models.people import people_aboard
from models.ships import Ship
from sim.core.facts import Notice, Refusal
from sim.core.resolution import UNTRAINED_DM, roll_task
from sim.core.units import DAY, Credits
from sim.core.universe import Universe
from sim.crew import melee, roster
from sim.estate.history import record
from sim.law import enforcement, warrants
from sim.legal_orders import orders
from sim.legal_orders.orders import Order
from sim.money import debts
from sim.news import standings
from sim.people.duty import is_fit
from sim.players.notices import notify, record_roll
from sim.ships import berth
from sim.ships.fitting import free_berths, free_cells
from sim.trade.cargo import NoAuthority

SEARCH_TARGET = 7
SEARCH_SKILLS = "investigate", "recon", "streetwise"
BOUNTY_PER_PIP: Credits = 10_000
ONE_RESISTS_IN = 3


class NoCell(Refusal):
    pass


class NoPrisoners(Refusal):
    pass


class SearchFailed(Notice):
    vessel: str
    person: str


class ArrestRepelled(Notice):
    vessel: str
    person: str


class PrisonerTaken(Notice):
    person: str
    bounty_credits: Credits


class PrisonerDelivered(Notice):
    person: str
    bounty_credits: Credits


def bounty_on(universe: Universe, vessel: Contact) -> Credits:
    return universe.stream("bounty", vessel.code).roll(2) * BOUNTY_PER_PIP


def check_cell(ship: Ship) -> None:
    """Refuse unless the ship has a free cell, low berth or crew place for a prisoner."""
    if max(free_cells(ship), free_berths(ship)["low"], roster.free_places(ship)) < 1:
        raise NoCell


def search(universe: Universe, ship: Ship, vessel: Contact, person: str, concealment: int) -> bool:
    """Roll to find a person aboard a vessel. The roll is the same for that vessel all day."""
    party = [each for each in people_aboard(ship.id) if is_fit(each)]
    levels = (each.skills[s] for each in party for s in SEARCH_SKILLS if s in each.skills)
    searchers = max(1, sum(each.strength for each in party))
    dms = {"best skill": max(levels, default=UNTRAINED_DM), "searchers": searchers.bit_length() - 1}
    dice = universe.stream("arrest search", ship.id, vessel.code, universe.now // DAY)
    found = roll_task(dice, dms, SEARCH_TARGET + concealment)
    record_roll(universe, ship.captain_id, "arrest_search", ship.name, found)
    if not found.succeeded:
        notify(universe, ship.captain_id, SearchFailed(vessel.name, person))
    return found.succeeded


def hunt_aboard(universe: Universe, ship: Ship, vessel: Contact) -> bool:
    """Search a background vessel for its fugitive, and return whether they were found.

    A fugitive who is found is taken prisoner, unless they resist and win.
    """
    dice = universe.stream("fugitive", vessel.code)
    if not search(universe, ship, vessel, vessel.fugitive, dice.below(3)):
        return False
    if not dice.below(ONE_RESISTS_IN):
        gang = melee.ComputerCrew(dice.between(1, 3), vessel.skill, "pirate")
        tactics = UNTRAINED_DM
        with suppress(Refusal):
            tactics = enforcement.tactics_of(ship)
        if not enforcement.wins_melee(universe, ship, gang, ship.id, tactics - gang.skill):
            notify(universe, ship.captain_id, ArrestRepelled(vessel.name, vessel.fugitive))
            return True
    take(universe, ship, vessel.fugitive, bounty_on(universe, vessel))
    return True


def take(
    universe: Universe, ship: Ship, name: str, bounty: Credits, warrant_id: str | None = None
) -> None:
    Prisoner.create(ship_id=ship.id, name=name, bounty=bounty, warrant_id=warrant_id)
    notify(universe, ship.captain_id, PrisonerTaken(name, bounty))


def bounty_for(prisoner: Prisoner) -> Credits:
    """Return the pay for a prisoner, which for a player's captain needs their signed warrant."""
    if prisoner.warrant_id is None:
        return int(prisoner.bounty)
    warrant = orders.find(prisoner.warrant_id)
    return min(int(prisoner.bounty), warrant.amount) if warrant else 0


def check_delivery(ship: Ship) -> list[Prisoner]:
    if not (held := prisoners_aboard(ship.id)):
        raise NoPrisoners
    if not berth.port_of(ship).authority:
        raise NoAuthority
    return held


def deliver(universe: Universe, ship: Ship) -> None:
    here = berth.docked_at(ship).id
    for prisoner in check_delivery(ship):
        prisoner.delete_instance()
        bounty = bounty_for(prisoner)
        debts.earn(universe, ship, TransactionKind.BOUNTY, bounty, prisoner.name)
        record(universe, ship.captain_id, PrisonerDelivered(prisoner.name, bounty))
        if prisoner.warrant_id:
            _resolve_if_paid(universe, orders.find(prisoner.warrant_id), here)
        else:
            standings.announce(universe, here, enforcement.ArrestMade(prisoner.name, ship.name))


def _resolve_if_paid(universe: Universe, warrant: Order | None, office_id: int) -> None:
    """Resolve a delivered prisoner's warrant, if its assessment has been paid in full.

    A captain who could not meet the assessment must still pay it, or serve the time.
    """
    if warrant and warrant.lifted is None and not warrants.still_owed(warrant):
        warrants.resolve(universe, warrant, office_id, "arrest made")
