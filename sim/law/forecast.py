"""Estimate where a captain's warrants have reached, using only what that captain knows."""

from functools import cached_property

from sim.charting import known
from sim.charting.affiliations import Affiliations
from sim.core.cache import derived
from sim.core.units import Seconds
from sim.law import enforcement, warrants
from sim.legal_orders.orders import Order
from sim.mail import knowledge
from sim.traffic import carriage
from sim.traffic.carriage import Timetable
from sim.traffic.network import network
from sim.worlds import atlas

MOST_WEIGHED = 8
"""The most open warrants, and the most resolved ones, that a preview checks, for speed."""


@derived(256)
def _spread(origin_id: int, sent: Seconds, timetable: Timetable, _: int) -> dict[int, Seconds]:
    """Return when a letter reaches each system. The last argument is only part of the cache key."""
    return {id: time for time, id, _hop in carriage.spread(origin_id, sent, timetable)}


class Forecast:
    def __init__(self, captain_id: int, now: Seconds) -> None:
        self._captain_id, self._now = captain_id, now

    @cached_property
    def _timetable(self) -> Timetable:
        return known.timetable_of(self._captain_id, self._now)

    @cached_property
    def _polities(self) -> Affiliations:
        return Affiliations(self._captain_id, self._now)

    def _arrivals(self, origin_id: int, sent: Seconds) -> dict[int, Seconds]:
        """Return when a letter reaches each system, by the timetable that the captain knows.

        If the letter is already in the captain's system ahead of time, it also spreads from there.
        """
        found = _spread(origin_id, sent, self._timetable, network().version)
        here = knowledge.whereabouts(self._captain_id)
        early = here is not None and found.get(here, self._now + 1) > self._now
        if here and early and knowledge.view_at(here, self._now).has(origin_id, sent):
            return _earliest(found, _spread(here, self._now, self._timetable, network().version))
        return found

    def warrant_arrives(self, warrant: Order) -> dict[int, Seconds]:
        return self._arrivals(warrant.office_id, warrant.issued)

    def resolution_arrives(self, warrant: Order) -> dict[int, Seconds]:
        view = knowledge.view_of(self._captain_id, self._now)
        heard = (each for each in warrant.resolutions if view.has(each.origin_id, each.time))
        return _earliest(*(self._arrivals(each.origin_id, each.time) for each in heard))

    def law_at(self, system_id: int) -> int:
        return atlas.system(system_id).profile.law

    def would_act(self, warrant: Order, system_id: int) -> bool:
        issuer = self._polities.of(warrant.office_id)
        at_home = system_id in (warrant.office_id, *(issuer.members if issuer else ()))
        acts = enforcement.acts(
            warrant,
            self.law_at(system_id),
            issued_here=system_id == warrant.office_id,
            at_home=at_home,
        )
        return acts and atlas.port(system_id).authority

    @cached_property
    def _weighed(self) -> list[Order]:
        """Return the most severe open warrants and the latest resolved ones, of those served."""
        served = [
            each for each in warrants.against(self._captain_id) if each.row.served is not None
        ]
        open_ = [each for each in served if each.lifted is None]
        resolved = sorted(
            (w for w in served if w.lifted is not None), key=lambda w: -(w.lifted or 0)
        )
        return [*open_[:MOST_WEIGHED], *resolved[:MOST_WEIGHED]]

    def arrest_at(self, system_id: int, docks: Seconds, with_bag: bool) -> Order | None:
        """Return the warrant that a surveyed port would probably act on, or None.

        `docks` is when the ship would dock. `with_bag` is whether it carries a mailbag, which may
        bring the warrant or its resolution along.
        """

        def is_there(arrivals: dict[int, Seconds]) -> bool:
            here = knowledge.whereabouts(self._captain_id)
            # In Jump, the bag has the letter: it came from the beacon that told the captain of it.
            carried = bool(arrivals) if here is None else arrivals.get(here, docks + 1) <= self._now
            return (with_bag and carried) or arrivals.get(system_id, docks + 1) <= docks

        for warrant in self._weighed:
            if (
                self.would_act(warrant, system_id)
                and is_there(self.warrant_arrives(warrant))
                and not is_there(self.resolution_arrives(warrant))
            ):
                return warrant
        return None


def _earliest(*spreads: dict[int, Seconds]) -> dict[int, Seconds]:
    soonest: dict[int, Seconds] = {}
    for spread in spreads:
        soonest |= {id: time for id, time in spread.items() if time < soonest.get(id, time + 1)}
    return soonest
