"""The prizes, bounties and prisoners that a winner takes. Rulebook: Damage, capture, and loss."""

from contextlib import suppress

import msgspec

from models.careers import Particulars
from models.encounters import Cause, Contact
from models.legal_orders import Detention, prisoners_aboard
from models.people import people_aboard
from models.ships import Ship
from models.trade import Task, TaskState
from sim.careers import prizes
from sim.careers.prizes import TakenVessel
from sim.contacts import background
from sim.core.facts import Notice
from sim.core.universe import Universe
from sim.encounters import loss, meetings, scan, wrecks
from sim.flight.stations import NEAREST_LOCUS
from sim.flight_plans import pilot
from sim.flight_plans.items import RescueItem
from sim.flight_plans.port_steps import Deliver, Dock
from sim.flight_plans.rescue_steps import AwaitHelp, Help
from sim.law import enforcement, hunting, warrants
from sim.legal_orders.orders import Order
from sim.news import standings
from sim.players.notices import notify
from sim.ships.catalogue import catalogue_ship
from sim.ships.wear import REFERENCE_AGE
from sim.trade import custody
from sim.traffic import services
from sim.traffic.network import network


class BountyEarned(Notice):
    task: str
    vessel: str


def defeat(
    universe: Universe,
    system_id: int,
    contact: Contact,
    *,
    cause: Cause,
    hits: dict[str, int],
    captor: Ship | None,
    lawful: bool,
    ammunition: dict[str, int] | None = None,
) -> None:
    """Remove a beaten background vessel from traffic, pay any bounty, and give it to its captor.

    `ammunition` is what it has left after vessel combat. None means full magazines.
    """
    background.remove_from_traffic(contact)
    if contact.sailing and (link := network().find(*contact.sailing[:2])) and link.line:
        services.lose_vessel(universe, link.line, contact.sailing[2], system_id)
    if contact.task_id and (task := Task.get_by_id(contact.task_id)).state is TaskState.AWARDED:
        custody.complete(universe, Ship.get_by_id(task.ship_id), task)
        notify(universe, task.captain_id, BountyEarned(task.code, contact.name))
    if captor is None or cause is Cause.DESTROYED:
        standings.announce(universe, system_id, loss.VesselLost(contact.name, cause))
        return
    if contact.fugitive:
        with suppress(hunting.NoCell):
            hunting.check_cell(captor)
            hunting.take(universe, captor, contact.fugitive, hunting.bounty_on(universe, contact))
    built = catalogue_ship(contact.class_id)
    rounds = built.spec.ammunition if ammunition is None else ammunition
    taken = TakenVessel(
        class_name=built.name,
        design=msgspec.json.encode(built.design).decode(),
        hits=hits,
        cargo=background.manifest(universe, contact),
        # Its age is not on record, and a capture must not earn a new ship's warranty.
        particulars=Particulars(universe.now - REFERENCE_AGE, dict(rounds)),
    )
    prizes.secure(universe, captor, contact, taken, lawful)


def _leaves_wreck(cause: Cause, captor: Ship | None) -> bool:
    """Return whether a loss leaves a wreck. An abandoned ship that a player takes is a prize."""
    return cause is Cause.DESTROYED or (cause is Cause.ABANDONED and captor is None)


def leave_wreck(
    universe: Universe,
    system_id: int,
    lost: Contact,
    cause: Cause,
    *,
    victor: Contact,
    captor: Ship | None,
) -> None:
    """Leave a wreck of a background vessel, if its loss leaves one. Call it before `defeat`."""
    if _leaves_wreck(cause, captor):
        witness = scan.ship_with(lost)
        wrecks.leave(
            universe,
            system_id,
            lost,
            scene=scan.place_of(witness, universe.now) if witness else lost.station,
            victor=victor,
            cargo=background.manifest(universe, lost) if cause is Cause.DESTROYED else (),
        )


def take_command(
    universe: Universe,
    ship: Ship,
    cause: Cause,
    *,
    victor: Contact,
    captor: Ship | None,
    lawful: bool,
    resisted: bool,
) -> None:
    """Take a player's ship from its captain, and give it and its prisoners to any captor."""
    assert ship.system_id is not None
    contact, system_id = scan.contact_of(universe, ship), ship.system_id
    scene = scan.place_of(ship, universe.now)
    if cause is Cause.DESTROYED:
        captor = None
    if captor:
        for prisoner in prisoners_aboard(ship.id):
            prisoner.ship_id = captor.id
    taken = loss.lose_command(universe, ship, cause, victor, resisted)
    if _leaves_wreck(cause, captor):
        wrecks.leave(
            universe,
            system_id,
            contact,
            scene=scene,
            victor=victor,
            cargo=taken.cargo if cause is Cause.DESTROYED else (),
            captain_id=ship.captain_id,
            has_survivors=bool(people_aboard(ship.id)),
        )
    if captor:
        ship.ammunition = {}  # it goes with the prize, and not on to the captain's next ship
        prizes.secure(universe, captor, contact, taken, lawful)


def arrest(universe: Universe, ship: Ship, warrant: Order, by: Contact) -> None:
    """Detain the captain and have the ship towed to port.

    A player who makes the arrest earns only as much of the bounty as the captain can pay.
    """
    assert ship.system_id is not None
    meetings.leave(ship)
    if by.ship_id:
        seized = warrants.seize(universe, ship, warrant)
        hunting.take(
            universe, Ship.get_by_id(by.ship_id), enforcement.name_of(ship), seized, warrant.id
        )
    if not Detention.find(ship.captain_id):
        enforcement.detain(universe, ship, warrant, by.name)
    tow = AwaitHelp(Help.TOW, price=0, seconds=NEAREST_LOCUS, destination_id=ship.system_id)
    pilot.abort(
        universe,
        ship,
        [(RescueItem("brought in"), (tow, Dock(ship.system_id), Deliver(ship.system_id)))],
    )
