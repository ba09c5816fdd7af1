"""The route that a letter took, worked out on demand from the carriers that flew."""

from msgspec import Struct

from models.mail import Letter, Mailbox
from models.rows import not_null
from models.traffic import Passage
from sim.core.units import Seconds
from sim.core.universe import Universe
from sim.mail import envelopes, knowledge
from sim.mail.envelopes import Envelope, Message, Party, Role
from sim.traffic import carriage, services
from sim.traffic.network import Hop
from sim.worlds import atlas


class Custody(Message, frozen=True, tag="custody"):
    """A beacon's signed statement that a carrier brought it a letter."""

    letter: str
    carrier: str
    departed_at: Seconds


class Chain(Struct, frozen=True):
    """The hops that brought a letter to the system where a captain got it."""

    hops: tuple[Hop, ...]
    system_id: int
    arrived: Seconds
    """When the letter reached that system's beacon."""


def chain_to(captain_id: int, letter: Letter, now: Seconds) -> Chain | None:
    """Return the route by which a letter reached a captain, or None if it has not."""
    if letter.origin_id is None or letter.dispatched is None:
        return None
    if letter.addressee == Party(Role.CAPTAIN, captain_id).address:
        beacons = [(letter.received_at_id, now)]
    else:
        beacons = [*Mailbox.get_by_id(captain_id).beacons, (knowledge.whereabouts(captain_id), now)]
    for system_id, until in beacons:
        if system_id and knowledge.view_at(system_id, until).has(
            letter.origin_id, letter.dispatched
        ):
            hops = carriage.quickest(letter.origin_id, system_id, letter.dispatched) or ()
            if (arrived := hops[-1].arrives if hops else letter.dispatched) <= until:
                return Chain(hops, system_id, arrived)
    return None


def carrier_of(universe: Universe, hop: Hop) -> tuple[str, str | None]:
    """Return the name of the vessel that flew a hop, and of its captain if that is a player."""
    if hop.line:
        return services.vessel_of(universe, hop.line, hop.departs), None
    passage = Passage.get_by_id(not_null(hop.passage_id))
    return passage.ship_name, Party(Role.CAPTAIN, passage.captain_id).name


def custody_receipt(universe: Universe, carried: Envelope, hop: Hop) -> Letter:
    beacon, name = Party(Role.BEACON, hop.destination_id), atlas.system(hop.destination_id).name
    custody = Custody(carried.document.serial, carrier_of(universe, hop)[0], hop.departs)
    serial = universe.stream("custody", custody.letter, name).code(envelopes.SERIAL_LENGTH)
    return envelopes.derived_letter(
        universe,
        serial,
        sender=beacon,
        message=custody,
        event_at=hop.arrives,
        dispatched=hop.arrives,
    )
