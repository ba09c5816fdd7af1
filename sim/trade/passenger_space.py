"""Which passengers a ship can take. Rulebook: Carriage and tasks; Capacity and stores."""

from collections.abc import Iterable

from models.people import people_aboard
from models.ships import Ship
from models.trade import PassageClass
from sim.core.facts import Refusal
from sim.core.universe import Universe
from sim.people.duty import is_fit
from sim.ships.fitting import POOLS, fitting, free_berths, obligations, occupy

STAFF = {
    PassageClass.HIGH: "etiquette",
    PassageClass.MIDDLE: "etiquette",
    PassageClass.LOW: "medicine",
}
_ATTENTION = {PassageClass.HIGH: 5, PassageClass.MIDDLE: 2}
_ATTENTION_PER_LEVEL = 10
"""The attention that a steward gives for each level of Etiquette, counting level 0.

House rule: that serves two high or five middle passengers.
"""


class NoBerths(Refusal):
    passage: str
    free: int


class NoStaff(Refusal):
    skill: str


class Berths:
    """The berths and stewards left over after the passengers aboard, awarded or claimed."""

    def __init__(self, universe: Universe, ship: Ship) -> None:
        self.free = free_berths(ship)
        staff = [person for person in people_aboard(ship.id) if is_fit(person)]
        self._skills = {skill for person in staff for skill in person.skills}
        levels = (
            p.strength * (p.skills["etiquette"] + 1) for p in staff if "etiquette" in p.skills
        )
        # Each ton of luxuries counts as a level of Etiquette, so it can stand in for a steward.
        luxuries = fitting(ship).count_of("luxuries")
        limited = universe.rules.house_rules or "etiquette" not in self._skills
        self._attention = _ATTENTION_PER_LEVEL * (sum(levels) + luxuries) if limited else 10**9
        if luxuries:
            self._skills.add("etiquette")
        self._attention -= sum(
            _ATTENTION.get(t.passage, 0) * t.passengers for t in obligations(ship)
        )

    def room_for(self, passage: PassageClass) -> int:
        if passage in STAFF and STAFF[passage] not in self._skills:
            return 0
        served = self._attention // _ATTENTION[passage] if passage in _ATTENTION else 10**9
        free = self.free[POOLS[passage]]
        if passage is PassageClass.STEERAGE:
            free += self.free["cabin"]
        return max(0, min(free, served))

    def check_staff(self, passage: PassageClass) -> None:
        if passage in STAFF and STAFF[passage] not in self._skills:
            raise NoStaff(STAFF[passage].title())

    def take(self, passage: PassageClass, count: int) -> None:
        occupy(self.free, passage, count)
        self._attention -= _ATTENTION.get(passage, 0) * count

    def book(self, parties: Iterable[tuple[PassageClass, int]]) -> None:
        """Take berths for each party of a class and a count, or refuse. Nothing is stored."""
        for passage, count in parties:
            if count:
                self.check_staff(passage)
                if count > self.room_for(passage):
                    raise NoBerths(passage, self.room_for(passage))
                self.take(passage, count)
