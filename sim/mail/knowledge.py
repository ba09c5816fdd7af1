"""Which dispatches have reached a captain or a place. Rulebook: Hidden information."""

from msgspec import Struct

from models.mail import Mailbox
from models.people import Captain
from models.ships import Ship
from sim.core.cache import derived
from sim.core.units import Seconds
from sim.traffic import carriage
from sim.traffic.carriage import Contact, Horizon
from sim.traffic.network import CARRIERS, Gap, network


class View(Struct, frozen=True):
    """The beacons from which a captain or a place has had mail.

    Equal views know the same things, so a view can be the key of a cache.
    """

    contacts: tuple[Contact, ...]
    here: int | None
    """The system whose own dispatches are known at once."""
    bags: int
    """The number of players' mailbags landed at those beacons.

    It tells apart two views in the same second.
    """

    def horizon(self, since: Seconds, now: Seconds) -> Horizon:
        """Return the latest dispatch that has arrived from each origin, from `since` on."""
        marks = carriage.horizon(self.contacts, since)
        return marks if self.here is None else marks | {self.here: now}

    def has(self, origin_id: int, dispatched: Seconds) -> bool:
        """Return whether what an origin dispatched at this time has arrived."""
        if origin_id == self.here:
            return True
        marks = carriage.horizon(self.contacts, dispatched)
        return marks.get(origin_id, dispatched - 1) >= dispatched

    def full_horizon(self, now: Seconds) -> Horizon:
        """Return the `horizon` since time began, for news that never expires.

        One cached search of the whole map serves every such question.
        """
        return self.horizon(0, now)

    @property
    def gaps(self) -> frozenset[Gap]:
        """Return the gaps in service, left by lost vessels, of which news has arrived."""
        count = len(network().gaps)
        return _gaps_heard(self, count) if count else frozenset()


@derived(256, lasting=True, rests_on=CARRIERS)
def _gaps_heard(view: View, count: int) -> frozenset[Gap]:
    gaps = network().gaps
    marks = view.full_horizon(gaps[-1].lost)
    return frozenset(gap for gap in gaps if marks.get(gap.system_id, gap.lost - 1) >= gap.lost)


def whereabouts(captain_id: int) -> int | None:
    """Return the system whose beacon a captain is in touch with, or None."""
    captain = Captain.find(captain_id)
    return Ship.get_by_id(captain.ship_id).system_id if captain else None


def view_at(system_id: int | None, now: Seconds, earlier: tuple[Contact, ...] = ()) -> View:
    """Return the view from a system's beacon, if any, together with `earlier` contacts."""
    present = () if system_id is None else ((system_id, carriage.last_landing(system_id, now)),)
    contacts = (*earlier, *present)
    return View(contacts, system_id, carriage.bags_landed(contacts))


def view_of(captain_id: int, now: Seconds) -> View:
    """Return a captain's view: what they took from earlier beacons, and the one at hand."""
    return view_at(whereabouts(captain_id), now, Mailbox.get_by_id(captain_id).beacons)


def forget_superseded(mailbox: Mailbox, system_id: int, now: Seconds) -> None:
    """Drop from a mailbox each earlier beacon whose mail has all reached this system too."""
    if mailbox.beacons:
        marks = view_at(system_id, now).horizon(min(time for _, time in mailbox.beacons), now)
        mailbox.beacons = tuple((id, t) for id, t in mailbox.beacons if marks.get(id, t - 1) < t)
