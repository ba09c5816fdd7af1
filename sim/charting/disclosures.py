"""The messages that report a chart, and the check that a published chart has one behind it.

A `Disclosure` row is an index of what has been published. It counts only if the broadcast that it
describes was really signed. Rulebook: Survey and mapping.
"""

from contextlib import suppress
from functools import lru_cache

from keys.vault import Vault
from models.mail import letters_dispatched
from models.polities import all_polities
from sim.core.units import Position, Seconds
from sim.mail import verification
from sim.mail.envelopes import PUBLIC, Envelope, Message, Party, Role
from sim.worlds import atlas

EARTH = Party(Role.OFFICE, atlas.SOL)
FOUNDING = "polity-founded"
"""The kind of the broadcast that publishes a new polity's charts."""


class ChartReport(Message, frozen=True):
    """A message that describes what one ship observed of a system."""

    system: str
    position_pc: Position
    stars: tuple[str, ...]
    uwp: str
    inhabitants: int
    captain: str
    ship: str


class PublicChart(ChartReport, frozen=True, tag="public-chart"):
    pass


class DiscoveryNotice(ChartReport, frozen=True, tag="discovery-notice"):
    pass


def publisher(system_id: int, origin_id: int, time: Seconds) -> Envelope | None:
    """Return the signed broadcast that published a chart from there and then, or None."""
    with suppress(*verification.UNREADABLE):
        for letter in letters_dispatched(PUBLIC.address, origin_id, time):
            if (envelope := verification.verify(letter)) and _publishes(envelope, system_id):
                return envelope
    return None


def is_signed(system_id: int, origin_id: int, time: Seconds) -> bool:
    """Return whether a broadcast published this chart. The answer is kept until a restart."""
    return _was_signed(verification.vault(), system_id, origin_id, time)


# The public chart is loaded again after some rollbacks, and may rest on thousands of broadcasts.
@lru_cache(2**16)
def _was_signed(_vault: Vault, system_id: int, origin_id: int, time: Seconds) -> bool:
    return publisher(system_id, origin_id, time) is not None


def _publishes(envelope: Envelope, system_id: int) -> bool:
    kind, body = envelope.document.kind, envelope.document.body or {}
    if kind == FOUNDING:
        return _charts_polity(envelope, system_id)
    if kind not in (PublicChart.kind(), DiscoveryNotice.kind()):
        return False
    system = atlas.system(system_id)
    # Companion stars can share a position, so the name must match too.
    return (body["system"], tuple(body["position_pc"])) == (system.name, system.position_pc)


def _charts_polity(founding: Envelope, system_id: int) -> bool:
    """Return whether a system is a member of a new polity, or a stop on its contact route."""
    body = founding.document.body or {}
    if atlas.system(system_id).name in (body["capital"], *body["members"]):
        return True
    own = (each for each in all_polities() if each.headline_id == founding.letter.id)
    return any(system_id in polity.route for polity in own)


def is_award(envelope: Envelope) -> bool:
    """Return whether a broadcast is Earth's notice that it has awarded a discovery."""
    return envelope.document.kind == DiscoveryNotice.kind() and envelope.sender == EARTH
