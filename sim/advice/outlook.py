"""Estimates of the carriage that a port usually has, from its class and not its real offers."""

from collections import Counter
from functools import lru_cache
from itertools import product

from msgspec import Struct

from models.ships import Ship
from models.trade import PassageClass, TaskKind
from sim.core.dice import sum_odds
from sim.core.units import MILLITONS_PER_TON, Credits, Millitons
from sim.core.universe import Universe
from sim.trade import offers
from sim.trade.passenger_space import Berths
from sim.worlds.charts import ChartedSystem

FRESH_POSTINGS = 2
"""The number of a port's postings for one destination that are new enough to deliver in time."""
_FREIGHT, _PASSAGE = offers.TERMS[TaskKind.FREIGHT], offers.TERMS[TaskKind.PASSAGE]


class UsualLoad(Struct, frozen=True):
    """The load that a port usually has for a voyage of one hop."""

    millitons: Millitons = 0
    takings: Credits = 0
    """The pay for freight and passengers, less brokerage."""


def posts_carriage(system: ChartedSystem) -> bool:
    return bool(system.inhabited and system.port and offers.VOLUMES[system.port.starport].dice)


@lru_cache(1024)
def usual_tons(starport: str, room_tons: int) -> float:
    """Return the mean tons of freight for one destination that would fit in this much room."""
    volume, posted = offers.VOLUMES[starport], Counter[int]()
    for pips, chance in sum_odds(volume.dice).items():
        tons = pips * volume.tons_per_pip
        if tons < _FREIGHT.units_min:
            tons = 0  # a posting too small for one lot is never made
        posted[tons] += round(chance * 6**volume.dice)
    total = 0
    for (first, ways), (second, more_ways) in product(posted.items(), repeat=FRESH_POSTINGS):
        total += min(room_tons, first + second) * ways * more_ways
    return total / float(posted.total() ** FRESH_POSTINGS)


class Outlook:
    """The usual loads at other ports for one ship, given the room and berths that it has free."""

    def __init__(self, universe: Universe, ship: Ship, room: Millitons, passengers: int) -> None:
        self._universe, self._ship, self._room, self._passengers = universe, ship, room, passengers
        self._loads: dict[str, UsualLoad] = {}

    def at(self, system: ChartedSystem) -> UsualLoad:
        """Return the usual load at a system's port, which is nothing if it is unsurveyed."""
        if not system.port or not posts_carriage(system):
            return UsualLoad()
        if (starport := system.port.starport) not in self._loads:
            tons = round(usual_tons(starport, self._room // MILLITONS_PER_TON))
            a_ton = _FREIGHT.pay_per_unit_hop - sum(offers.BROKERAGE_PER_TON) // 2
            takings = tons * a_ton + self._fares(starport)
            self._loads[starport] = UsualLoad(tons * MILLITONS_PER_TON, takings)
        return self._loads[starport]

    def _fares(self, starport: str) -> Credits:
        berths, most, fares = Berths(self._universe, self._ship), self._passengers, 0
        parties = offers.MOST_PARTIES * (_PASSAGE.units_min + _PASSAGE.units_max) / 2
        rows = (row for row in offers.TRAVELLERS if row.starport == starport)
        for row in sorted(rows, key=lambda row: -offers.FARES[row.passage]):
            if self._universe.rules.house_rules or row.passage is PassageClass.MIDDLE:
                mean = row.dice * (row.sides + 1) / 2 * row.times + row.plus
                waiting = int(FRESH_POSTINGS * min(mean, parties))
                berths.take(row.passage, count := min(waiting, most, berths.room_for(row.passage)))
                most, fares = most - count, fares + count * offers.FARES[row.passage]
        return fares
