"""The mailbags that players' ships carry. Rulebook: Light and carriage."""

from models.mail import Mailbag
from models.money import TransactionKind
from models.ships import Ship
from sim.core.facts import Notice
from sim.core.units import Credits, Seconds
from sim.core.universe import Universe
from sim.mail import acceptance, background, post
from sim.money import debts
from sim.players.notices import notify
from sim.ships.fitting import fitting
from sim.traffic import carriage, services
from sim.traffic.network import network
from sim.worlds import atlas, polities

HOP_CREDITS: Credits = 100
ARRAY_CREDITS: Credits = 25_000
"""The pay for the bulk data that a mail array carries from one starport to another."""
MOST_ENVELOPES = 512


class BagDelivered(Notice):
    system: str
    envelopes: int
    amount_credits: Credits


class BagWasFirst(BagDelivered):
    origin: str


class BagWasBehind(BagDelivered):
    pass


def pay_for(envelopes: int) -> Credits:
    return HOP_CREDITS + envelopes


def waiting(universe: Universe, origin_id: int, destination_id: int | None) -> int:
    """Return how many envelopes a bag for this hop would hold.

    They are the beacon's own digest, and those posted here for the hop since its last bag left.
    """
    link = network().find(origin_id, destination_id) if destination_id else None
    if link is None or link.line is None:
        return 1
    left = [*link.departures[-1:], link.line.last_departure(universe.now) or 0]
    count = 1
    for edition in background.editions_back(universe, origin_id, universe.now, max(left) + 1):
        first_hop = _first_hops(origin_id, edition.dispatched)
        copies = background.envelopes_of(universe, edition)
        count += sum(first_hop.get(bound) == destination_id for _, bound in copies)
    return min(count, MOST_ENVELOPES)


def _first_hops(origin_id: int, dispatched: Seconds) -> dict[int, int]:
    """Return the first stop of this origin's mail to each other system of its polity."""
    first: dict[int, int] = {}
    timetable = carriage.Timetable(polities.polity_members(origin_id))
    for _, system_id, hop in carriage.spread(origin_id, dispatched, timetable):
        if hop:
            first[system_id] = first.get(hop.origin_id, system_id)
    return first


def take(universe: Universe, ship: Ship, destination_id: int | None) -> None:
    """Take a mailbag aboard, if the captain carries them. Call this as the ship Jumps.

    A bag stays aboard through a stop in empty space.
    """
    if ship.system_id is None:
        return
    if lost := Mailbag.find(ship.id):
        lost.delete_instance()
    if acceptance.takes_bags(ship.captain_id):
        count = waiting(universe, ship.system_id, destination_id)
        Mailbag.create(id=ship.id, origin_id=ship.system_id, departed=universe.now, envelopes=count)


def hand_over(universe: Universe, ship: Ship) -> None:
    """Deliver the ship's mailbag, and pay for it. Call this as the ship emerges in a system."""
    assert ship.system_id is not None
    if (bag := Mailbag.find(ship.id)) is None:
        return
    bag.delete_instance()
    if bag.origin_id == ship.system_id:
        return
    here, pay = atlas.system(ship.system_id).name, pay_for(bag.envelopes)
    ports = atlas.port(bag.origin_id), atlas.port(ship.system_id)
    if fitting(ship).count_of("mail_array") and all(port.has_berth for port in ports):
        pay += ARRAY_CREDITS
    debts.earn(universe, ship, TransactionKind.MAIL, pay, here)
    if services.land_passage(universe, ship, bag.origin_id, bag.departed):
        origin = atlas.system(bag.origin_id).name
        notify(universe, ship.captain_id, BagWasFirst(here, bag.envelopes, pay, origin))
        post.bag_lands(universe, ship.system_id)
    else:
        notify(universe, ship.captain_id, BagWasBehind(here, bag.envelopes, pay))
