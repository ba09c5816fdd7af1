"""Offers of work. They follow from the system and day, and have no row until one is claimed.

Rulebook: Carriage and tasks.
"""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from models.ships import Ship
from models.trade import CARRIAGE, PassageClass, TaskKind, awards_since
from sim.charting import known
from sim.core.cache import derived
from sim.core.dice import Dice
from sim.core.tables import read_table
from sim.core.units import DAY, MILLITONS_PER_TON, Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.mail import background, knowledge
from sim.ships import berth
from sim.trade.commodities import COMMODITIES
from sim.traffic.lanes import MOST_HOPS, Lane, lanes_from
from sim.traffic.network import LEG
from sim.traffic.services import LONGEST_WAIT
from sim.worlds import atlas, local_events

FARES = {
    PassageClass.HIGH: 25_000,
    PassageClass.MIDDLE: 10_000,
    PassageClass.STEERAGE: 5000,
    PassageClass.LOW: 2000,
}
"""Each class's fare for one hop. Low passage costs the same for any distance."""
BROKERAGE_PER_TON = 100, 300
DESTINATIONS = 12
OPEN_DAYS = 7
CONTRACT_DAYS = 21
"""The days that a contract stays open: enough for a claim from the next system to arrive."""
TENDER_ONE_IN, TENDER_TIME = 3, 14 * DAY
"""House rule: one contract in this many allows this much extra time.

Without it, hearing of an offer and claiming it from another system would use all the slack.
"""
POSTING_DAYS = 3
"""The days between postings of freight and passengers for any one destination."""
MOST_PARTIES = 2
"""The most parties of each class of passage in one posting."""
PERFORMANCE_INTERVAL: Seconds = 14 * DAY
CODE_LENGTH = 7
NEWS_OF_A_SYSTEM: Seconds = LEG + MOST_HOPS * (LONGEST_WAIT + LEG)
"""The time by which news of a first visit has reached every port that could ship there."""
REGULAR_KINDS = TaskKind.FREIGHT, TaskKind.PASSAGE
"""The kinds of work that are posted regularly. The other kinds are contracts."""


class _Volume(Struct):
    starport: str
    dice: int
    tons_per_pip: int


class _Travellers(Struct):
    starport: str
    passage: PassageClass
    dice: int
    sides: int
    times: int
    plus: int


class OfferTerms(Struct, frozen=True):
    kind: TaskKind
    units_min: int
    units_max: int
    pay_per_unit_hop: Credits
    collateral_per_unit: Credits
    collateral_flat: Credits
    penalty_per_unit: Credits
    penalty_flat: Credits
    grace_days: int
    performances: int
    tons_per_unit: int


TERMS = {row.kind: row for row in read_table(__file__, "task_terms", OfferTerms)}
VOLUMES = {row.starport: row for row in read_table(__file__, "freight", _Volume)}
TRAVELLERS = read_table(__file__, "passengers", _Travellers)
_GOODS = tuple(COMMODITIES.values())
_CONTRACTS = [kind for kind in TaskKind if kind not in REGULAR_KINDS]
_PASSAGES = {TaskKind.CHARTER: PassageClass.HIGH, TaskKind.COURIER: PassageClass.MIDDLE}


class Offer(Struct, frozen=True):
    code: str
    kind: TaskKind
    origin_id: int
    destination_id: int
    hops: int
    issued: Seconds
    units: int
    """The number of tons, passengers or jobs."""
    payment: Credits
    commodity: str = ""
    passage: PassageClass = PassageClass.NONE
    brokerage: Credits = 0
    extra_time: Seconds = 0

    @property
    def terms(self) -> OfferTerms:
        return TERMS[self.kind]

    @property
    def tons(self) -> int:
        return self.units * self.terms.tons_per_unit

    @property
    def millitons(self) -> Millitons:
        return self.tons * MILLITONS_PER_TON

    @property
    def passengers(self) -> int:
        return 0 if self.passage is PassageClass.NONE else self.units

    @property
    def closes(self) -> Seconds:
        return self.issued + (OPEN_DAYS if self.kind in REGULAR_KINDS else CONTRACT_DAYS) * DAY

    @property
    def deadline(self) -> Seconds:
        return self.issued + (14 + 7 * self.hops) * DAY + self.extra_time

    @property
    def grace(self) -> Seconds:
        return self.terms.grace_days * DAY

    @property
    def collateral(self) -> Credits:
        return self.terms.collateral_flat + self.units * self.terms.collateral_per_unit

    @property
    def penalty(self) -> Credits:
        return self.terms.penalty_flat + self.units * self.terms.penalty_per_unit

    @property
    def liability(self) -> Credits:
        """Return what is owed for non-delivery.

        For freight it is the cargo's value, capped at ten times the payment.
        """
        if self.kind is TaskKind.FREIGHT:
            value = self.tons * COMMODITIES[self.commodity].base_credits_per_ton
            return min(value, 10 * self.payment)
        return self.payment if self.kind in CARRIAGE else self.penalty

    @property
    def default_cost(self) -> Credits:
        return self.collateral + self.penalty + self.liability


def scarce_pay(amount: Credits, scarcity: int, event_percent: int = 100) -> Credits:
    """Return a payment adjusted for its lane's scarcity and for any local event."""
    return amount * (100 + 50 * scarcity + 5 * scarcity**2) * event_percent // 100**2


def open_offers(universe: Universe, system_id: int, as_of: Seconds | None = None) -> list[Offer]:
    """Return the offers on a port's board, going by its news up to `as_of`, or by default now."""
    now = universe.now
    as_of = now if as_of is None else as_of
    first = (now // DAY - CONTRACT_DAYS + 1) * DAY
    taken = {
        code
        for code, awarded, released in awards_since(system_id, first)
        if awarded <= as_of and (released is None or released > as_of)
    }
    offers: list[Offer] = []
    for day in range(first // DAY, as_of // DAY + 1):
        offers += contracts_on(universe, system_id, day)
        offers += carriage_on(universe, system_id, day) if day > now // DAY - OPEN_DAYS else ()
    return [offer for offer in offers if offer.code not in taken]


def _charted(universe: Universe, ship: Ship, offers: list[Offer]) -> list[Offer]:
    ends = {offer.destination_id for offer in offers}
    charted = {id for id in ends if known.is_charted(ship.captain_id, id, universe.now)}
    return [offer for offer in offers if offer.destination_id in charted]


def offers_for(universe: Universe, ship: Ship) -> list[Offer]:
    """Return the offers at a ship's berth whose destinations are on its captain's chart."""
    return _charted(universe, ship, open_offers(universe, berth.docked_at(ship).id))


def boards_heard_of(
    universe: Universe, ship: Ship, only: int | None = None
) -> dict[int, tuple[Seconds, list[Offer]]]:
    """Return the date of the latest news and the offers of each system within two hops.

    The captain's own system is included. `only` limits the result to one system.
    """
    now, view = universe.now, knowledge.view_of(ship.captain_id, universe.now)
    marks = view.horizon((now // DAY - CONTRACT_DAYS) * DAY, now)
    surveyed = known.timetable_of(ship.captain_id, now).systems
    near = background.hops_from(
        view.contacts[-1][0], background.HOPS[background.MailKind.OFFER], surveyed
    )
    return {
        id: (marks[id], _charted(universe, ship, open_offers(universe, id, marks[id])))
        for id in near
        if id in marks and only in (None, id)
    }


def _lanes(system_id: int, day: int) -> list[Lane]:
    if not atlas.system(system_id).profile.population:
        return []
    lanes = lanes_from(system_id, atlas.era(day * DAY - NEWS_OF_A_SYSTEM))
    return [lane for lane in lanes if atlas.system(lane.stops[-1]).profile.population][
        :DESTINATIONS
    ]


class _Posting:
    """One day's offers for one destination."""

    def __init__(self, universe: Universe, lane: Lane, day: int, dice: Dice) -> None:
        self._lane, self._issued, self._dice = lane, day * DAY, dice
        self._percent = local_events.pay_percent(universe, lane.stops[0], day * DAY)

    def offer(
        self, kind: TaskKind, most: int | None = None, passage: PassageClass = PassageClass.NONE
    ) -> Offer:
        dice, lane, terms = self._dice, self._lane, TERMS[kind]
        units = dice.between(terms.units_min, min(most or terms.units_max, terms.units_max))
        code = dice.code(CODE_LENGTH)
        rate = FARES[passage] if kind is TaskKind.PASSAGE else terms.pay_per_unit_hop
        billed = units * rate * (1 if passage is PassageClass.LOW else lane.hops)
        return Offer(
            code=code,
            kind=kind,
            origin_id=lane.stops[0],
            destination_id=lane.stops[-1],
            hops=lane.hops,
            issued=self._issued,
            units=units,
            payment=scarce_pay(billed, lane.scarcity, self._percent),
            commodity=dice.pick(_GOODS).id if terms.tons_per_unit else "",
            passage=_PASSAGES.get(kind, passage),
            brokerage=units * dice.between(*BROKERAGE_PER_TON) if kind is TaskKind.FREIGHT else 0,
        )

    def freight(self, volume: _Volume) -> Iterator[Offer]:
        # Each point of scarcity halves the trade.
        tons = self._dice.roll(volume.dice) * volume.tons_per_pip >> self._lane.scarcity
        while tons >= TERMS[TaskKind.FREIGHT].units_min:
            yield (lot := self.offer(TaskKind.FREIGHT, tons))
            tons -= lot.tons

    def passengers(self, row: _Travellers) -> Iterator[Offer]:
        pips = sum(self._dice.between(1, row.sides) for _ in range(row.dice))
        waiting = max(0, pips * row.times + row.plus) >> self._lane.scarcity
        for _ in range(MOST_PARTIES):
            if waiting:
                yield (party := self.offer(TaskKind.PASSAGE, waiting, row.passage))
                waiting -= party.units


@derived()
def carriage_on(universe: Universe, system_id: int, day: int) -> tuple[Offer, ...]:
    """Return the freight and passage that a system posts on a day."""
    starport, offers = atlas.system(system_id).profile.starport, list[Offer]()
    classes = list(FARES) if universe.rules.house_rules else [PassageClass.MIDDLE]
    for lane in _lanes(system_id, day):
        dice = universe.stream("freight", system_id, lane.stops[-1], day)
        if (day + lane.stops[-1]) % POSTING_DAYS == 0:
            posting = _Posting(universe, lane, day, dice)
            offers += posting.freight(VOLUMES[starport])
            for row in TRAVELLERS:
                offers += (
                    posting.passengers(row)
                    if row.starport == starport and row.passage in classes
                    else ()
                )
    return tuple(offers)


@derived()
def contracts_on(universe: Universe, system_id: int, day: int) -> tuple[Offer, ...]:
    """Return the contracts that a system posts on a day."""
    count = background.edition(universe, system_id, day).counts[background.MailKind.OFFER]
    if not count or not (lanes := _lanes(system_id, day)):
        return ()
    dice = universe.stream("contracts", system_id, day)
    most = max(lane.scarcity for lane in lanes)
    weighted = [lane for lane in lanes for _ in range(1 << min(most - lane.scarcity, 6))]
    postings = (_Posting(universe, dice.pick(weighted), day, dice) for _ in range(count))
    posted = (posting.offer(dice.pick(_CONTRACTS)) for posting in postings)
    tenders = universe.stream("tenders", system_id, day)
    return tuple(
        replace(offer, extra_time=TENDER_TIME)
        if universe.rules.house_rules and not tenders.below(TENDER_ONE_IN)
        else offer
        for offer in posted
    )


def is_open(universe: Universe, origin_id: int, issued: Seconds, code: str) -> bool:
    """Return whether an offer is still open, as its own office knows."""
    return any((o.code, o.issued) == (code, issued) for o in open_offers(universe, origin_id))
