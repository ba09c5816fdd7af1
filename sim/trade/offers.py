"""Freight offers: a function of system and day, with no row until one is taken.

Rulebook: Carriage and tasks.
"""

from msgspec import Struct

from models.ships import Ship
from models.trade import claims_since
from sim.charting import known
from sim.core.cache import derived
from sim.core.dice import Dice
from sim.core.tables import read_table
from sim.core.units import DAY, MILLITONS_PER_TON, Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.ships import berth
from sim.trade.commodities import COMMODITIES
from sim.traffic.lanes import MOST_HOPS, Lane, lanes_from
from sim.traffic.network import LEG
from sim.traffic.services import LONGEST_WAIT
from sim.worlds import atlas

CREDITS_PER_TON_HOP = 3500
PENALTY_PER_TON = 500
SMALLEST_TONS, LARGEST_TONS = 5, 30
BROKERAGE_PER_TON = 100, 300
DESTINATIONS = 12
OPEN_DAYS = 7
POSTING_DAYS = 3
"""Freight for any one destination is posted this often."""
CODE_LENGTH = 7
NEWS_OF_A_SYSTEM: Seconds = LEG + MOST_HOPS * (LONGEST_WAIT + LEG)
"""By when word of a first visit has surely reached every port that could ship there."""


class _Volume(Struct):
    starport: str
    dice: int
    tons_per_pip: int


_VOLUMES = {row.starport: row for row in read_table(__file__, "freight", _Volume)}
_GOODS = tuple(COMMODITIES.values())


class Offer(Struct, frozen=True):
    code: str
    origin_id: int
    destination_id: int
    hops: int
    issued: Seconds
    commodity: str
    tons: int
    payment: Credits
    brokerage: Credits

    @property
    def millitons(self) -> Millitons:
        return self.tons * MILLITONS_PER_TON

    @property
    def closes(self) -> Seconds:
        return self.issued + OPEN_DAYS * DAY

    @property
    def deadline(self) -> Seconds:
        return self.issued + (14 + 7 * self.hops) * DAY

    @property
    def penalty(self) -> Credits:
        return self.tons * PENALTY_PER_TON

    @property
    def liability(self) -> Credits:
        """For non-delivery: the cargo's value, capped at ten times the payment."""
        return min(self.tons * COMMODITIES[self.commodity].base_credits_per_ton, 10 * self.payment)


def freight_payment(tons: int, hops: int, scarcity: int) -> Credits:
    percent = 100 + 50 * scarcity + 5 * scarcity**2
    return tons * hops * CREDITS_PER_TON_HOP * percent // 100


def open_offers(universe: Universe, system_id: int) -> list[Offer]:
    """What is on the board at a port now."""
    today = universe.now // DAY
    days = range(today - OPEN_DAYS + 1, today + 1)
    taken = {code for (code,) in claims_since(system_id, days[0] * DAY)}
    posted = (offer for day in days for offer in posted_on(universe, system_id, day))
    return [offer for offer in posted if offer.code not in taken]


def offers_for(universe: Universe, ship: Ship) -> list[Offer]:
    """Those at a ship's berth whose destinations are on its captain's chart."""
    board = open_offers(universe, berth.docked_at(ship).id)
    return [
        offer
        for offer in board
        if known.is_charted(ship.captain_id, offer.destination_id, universe.now)
    ]


@derived()
def posted_on(universe: Universe, system_id: int, day: int) -> tuple[Offer, ...]:
    profile = atlas.system(system_id).profile
    if not profile.population:
        return ()
    volume = _VOLUMES[profile.starport]
    lanes = lanes_from(system_id, atlas.era(day * DAY - NEWS_OF_A_SYSTEM))
    settled = [lane for lane in lanes if _is_settled(lane.stops[-1])]
    offers = []
    for lane in settled[:DESTINATIONS]:
        if (day + lane.stops[-1]) % POSTING_DAYS == 0:
            dice = universe.stream("freight", system_id, lane.stops[-1], day)
            # Each point of scarcity halves the trade.
            tons = dice.roll(volume.dice) * volume.tons_per_pip >> lane.scarcity
            while tons >= SMALLEST_TONS:
                offers.append(_offer(dice, lane, day, min(tons, LARGEST_TONS)))
                tons -= offers[-1].tons
    return tuple(offers)


def _is_settled(system_id: int) -> bool:
    return atlas.system(system_id).profile.population > 0


def _offer(dice: Dice, lane: Lane, day: int, most_tons: int) -> Offer:
    tons = dice.between(SMALLEST_TONS, most_tons)
    return Offer(
        code=dice.code(CODE_LENGTH),
        origin_id=lane.stops[0],
        destination_id=lane.stops[-1],
        hops=lane.hops,
        issued=day * DAY,
        commodity=dice.pick(_GOODS).id,
        tons=tons,
        payment=freight_payment(tons, lane.hops, lane.scarcity),
        brokerage=tons * dice.between(*BROKERAGE_PER_TON),
    )
