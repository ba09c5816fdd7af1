"""The results of encounters that are not hostile. The rulebook gives figures only for customs."""

from contextlib import suppress

from models.encounters import Contact, Meeting
from models.money import TransactionKind
from models.people import people_aboard
from models.ships import Ship
from sim.contacts import background
from sim.core.facts import Notice
from sim.core.resolution import roll_task
from sim.core.units import Credits
from sim.core.universe import Universe
from sim.encounters import meetings, scan, spoils
from sim.law import enforcement, hunting, warrants
from sim.money import debts
from sim.people.duty import NobodyFit, in_emergency
from sim.players.notices import notify, record_roll
from sim.ships import equipment
from sim.trade import cargo

CREDITS_PER_PIP: Credits = 1000
_TASKS = {
    "assist": ("EDU", "medicine", "mechanic"),
    "investigate": ("EDU", "mechanic"),
    "track": ("DEX", "pilot_spacecraft"),
}


class Passed(Notice):
    vessel: str
    meeting: str
    work: str


class Rewarded(Notice):
    vessel: str
    work: str
    amount_credits: Credits


class CameToNothing(Notice):
    vessel: str
    work: str


class StruckByDebris(Notice):
    ship: str


def conclude(
    universe: Universe, ship: Ship, meeting: Meeting, contact: Contact, response: str
) -> None:
    """Carry out a peaceful response: customs, a search for the captain, or a task roll."""
    if meeting is not Meeting.ROUTINE and response not in ("assist", "investigate"):
        meetings.notify_if_connected(
            universe, ship.captain_id, Passed(contact.name, meeting, response)
        )
    if meeting is Meeting.INSPECTION:
        cargo.inspect(universe, ship)
    if meeting in (Meeting.INSPECTION, Meeting.MILITARY, Meeting.ARREST):
        _search(universe, ship, contact)
    elif response in _TASKS:
        _attempt_task(universe, ship, contact, response)


def _search(universe: Universe, ship: Ship, searcher: Contact) -> None:
    """Search for the captain if a warrant is in force here, and arrest them if found."""
    assert ship.system_id is not None
    for warrant in warrants.in_force(universe, ship.captain_id, ship.system_id)[:1]:
        if searcher.ship_id:
            hunter, own = Ship.get_by_id(searcher.ship_id), scan.contact_of(universe, ship)
            hidden = enforcement.concealment(ship.captain_id)
            found = hunting.search(universe, hunter, own, enforcement.name_of(ship), hidden)
        else:
            found = enforcement.finds(universe, ship, warrant, universe.now)
        if found:
            spoils.arrest(universe, ship, warrant, searcher)


def _attempt_task(universe: Universe, ship: Ship, contact: Contact, response: str) -> None:
    """Roll to assist, investigate or track, and apply the reward or the damage."""
    dice, succeeded = universe.dice("encounter task", ship.id), False
    with suppress(NobodyFit):
        worker = in_emergency(people_aboard(ship.id), *_TASKS[response])
        task = roll_task(dice, worker.modifiers | equipment.task_dms(ship, response))
        record_roll(universe, ship.captain_id, response, worker.name, task)
        succeeded = task.succeeded
    if response == "track":
        if not succeeded and (taken := ship.hits.get("hull", 0)) < scan.own_build(ship).hull:
            ship.hits = dict(ship.hits) | {"hull": taken + 1}
            notify(universe, ship.captain_id, StruckByDebris(ship.name))
        return
    background.remove_from_traffic(contact)
    if succeeded:
        amount = dice.roll(2) * CREDITS_PER_PIP
        debts.earn(universe, ship, TransactionKind.SALVAGE, amount, contact.name)
        notify(universe, ship.captain_id, Rewarded(contact.name, response, amount))
    else:
        notify(universe, ship.captain_id, CameToNothing(contact.name, response))
