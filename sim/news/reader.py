"""The news as it has reached one captain: real events among the background items.

Scope and expiry filter on reading. Rulebook: Light and carriage.
"""

import heapq
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from models.mail import Letter, dispatches_to, letters_coded
from models.players import Player
from models.polities import all_polities
from models.rows import not_null
from sim.core.dice import CODE_ALPHABET
from sim.core.units import DAY, Credits, Seconds
from sim.core.universe import Universe
from sim.mail import background, envelopes, knowledge
from sim.mail.background import HOPS, LIFE, Edition, MailKind
from sim.mail.envelopes import PUBLIC, Message, Party, Role
from sim.ships.names import vessel_name
from sim.trade import offers
from sim.trade.commodities import COMMODITIES
from sim.traffic import services
from sim.traffic.network import LEG
from sim.worlds import atlas, local_events, polities

LONGEST_LIFE = max(LIFE.values())
STORIES = 1000
"""A story's number picks its wording, however many the shell has."""
_RADIX = len(CODE_ALPHABET)
_GOODS = tuple(COMMODITIES.values())


class Story(Message, frozen=True, tag="news"):
    story: int
    goods: str
    vessel: str


class Advisory(Story, frozen=True, tag="notice"):
    pass


class WorkPosted(Message, frozen=True, tag="offer"):
    offer: str
    work: str
    destination: str
    payment_credits: Credits
    closes_at: Seconds


class Upheaval(Message, frozen=True, tag="local-event"):
    upset: str
    ends_at: Seconds


class SailingPosted(Message, frozen=True, tag="traffic"):
    vessel: str
    destination: str
    departs_at: Seconds


class NewsItem(Struct, frozen=True):
    code: str
    origin_id: int
    dispatched: Seconds
    event_at: Seconds
    kind: str
    body: dict[str, Any]
    letter: Letter | None = None
    """A background item has none until someone asks for its signature."""
    message: Message | None = None
    serial: str = ""

    def signed(self, universe: Universe) -> Letter:
        if self.letter:
            return self.letter
        assert self.message
        office, times = Party(Role.OFFICE, self.origin_id), (self.event_at, self.dispatched)
        return envelopes.derived_letter(universe, self.serial, office, self.message, *times)


def _of_letter(letter: Letter) -> NewsItem:
    document = envelopes.document_of(letter)
    route = not_null(letter.origin_id), not_null(letter.dispatched)
    return NewsItem(
        letter.code, *route, document.event_at, letter.kind, document.body or {}, letter
    )


def _day_code(day: int) -> str:
    """A background item's code begins with its day, so that it can be found again."""
    return CODE_ALPHABET[day // _RADIX % _RADIX] + CODE_ALPHABET[day % _RADIX]


def _of_edition(
    universe: Universe, issue: Edition, kinds: Collection[MailKind]
) -> Iterator[NewsItem]:
    if MailKind.NEWS in kinds:
        yield from _upheavals(universe, issue)
    for kind in kinds:
        for number in range(issue.counts[kind]):
            dice = universe.stream("story", issue.system_id, issue.day, kind, number)
            serial = _day_code(issue.day) + dice.code(envelopes.CODE_LENGTH)
            event_at, message = issue.dispatched - dice.below(DAY), None
            if kind in (MailKind.NEWS, MailKind.NOTICE):
                facts = dice.below(STORIES), dice.pick(_GOODS).name, vessel_name(dice)
                message = Story(*facts) if kind is MailKind.NEWS else Advisory(*facts)
            posted = message or _posting(universe, issue, kind, number)
            if posted:
                route = serial[: envelopes.CODE_LENGTH], issue.system_id, issue.dispatched
                body = envelopes.body_of(posted)
                yield NewsItem(*route, event_at, kind, body, message=posted, serial=serial)


def _upheavals(universe: Universe, issue: Edition) -> Iterator[NewsItem]:
    for event in local_events.begun(universe, issue.system_id, issue.day * DAY, issue.dispatched):
        dice, message = (
            universe.stream("upheaval", issue.system_id, issue.day),
            Upheaval(event.upset, event.ends),
        )
        serial = _day_code(issue.day) + dice.code(envelopes.CODE_LENGTH)
        route = serial[: envelopes.CODE_LENGTH], issue.system_id, issue.dispatched
        yield NewsItem(
            *route, event.began, message.kind(), envelopes.body_of(message), None, message, serial
        )


def _posting(universe: Universe, issue: Edition, kind: MailKind, number: int) -> Message | None:
    """Real contracts and real sailings, though only to systems that its readers have charted."""
    charted = polities.fellows(issue.system_id) or polities.FEDERATION.members
    if kind is MailKind.OFFER:
        posted = offers.contracts_on(universe, issue.system_id, issue.day)
        if number >= len(posted) or (offer := posted[number]).destination_id not in charted:
            return None
        destination = atlas.system(offer.destination_id).name
        return WorkPosted(offer.code, offer.kind, destination, offer.payment, offer.closes)
    lines = [
        each for each in services.departures(issue.system_id) if each.destination_id in charted
    ]
    if number >= len(lines):
        return None
    line = lines[(issue.day + number) % len(lines)]
    departs = line.next_departure(issue.dispatched + LEG)
    vessel = services.vessel_of(universe, line, departs)
    return SailingPosted(vessel, atlas.system(line.destination_id).name, departs)


class Reader:
    def __init__(self, universe: Universe, captain_id: int) -> None:
        self._universe, self._since = universe, universe.now - LONGEST_LIFE
        self._view = view = knowledge.view_of(captain_id, universe.now)
        # From the day's start, so that one search serves every read that day.
        self._marks = view.marks(self._since // DAY * DAY, universe.now)
        self._place = view.contacts[-1][0] if view.contacts else None
        # Background items stay in their polity. Outside any, a captain has what came from home.
        home = polities.home_polity(Player.get_by_id(captain_id).home_polity_id)
        self._polity = polities.fellows(self._place or home.capital_id) or home.members

    def events(self, origin_id: int | None = None) -> Iterator[NewsItem]:
        """Real ones, latest first."""
        for id, origin, dispatched in dispatches_to(PUBLIC.address, self._since):
            if (
                origin_id in (None, origin)
                and self._marks.get(origin, dispatched - 1) >= dispatched
            ):
                yield _of_letter(Letter.get_by_id(id))
        yield from (each for each in self._foundings() if origin_id in (None, each.origin_id))

    def _foundings(self) -> Iterator[NewsItem]:
        """The older ones. Some travel for years, so their life runs from their arrival here."""
        old = [each for each in all_polities() if each.policies[0].ordered < self._since]
        if not old:
            return
        first, now = old[0].policies[0].ordered, self._universe.now
        heard = self._view.marks(first, now)
        stale = knowledge.view_at(self._place, self._since).marks(first, self._since)
        for polity in reversed(old):
            origin, sent = polity.capital_id, polity.policies[0].ordered
            if polity.headline_id and heard.get(origin, -1) >= sent > stale.get(origin, -1):
                yield _of_letter(Letter.get_by_id(polity.headline_id))

    def _origins(self, kinds: Collection[MailKind]) -> Iterator[tuple[int, list[MailKind]]]:
        """Each system whose background items are in scope, with the kinds that are."""
        place = self._place
        near = background.hops_from(place, max(HOPS.values()), self._polity) if place else {}
        for system_id in dict.fromkeys((*self._polity, *filter(None, [place]))):
            hops = near.get(system_id, len(self._polity))
            if system_id in self._marks and (
                wanted := [k for k in kinds if hops <= HOPS.get(k, hops)]
            ):
                yield system_id, wanted

    def _editions(
        self, system_id: int, kinds: list[MailKind]
    ) -> Iterator[tuple[Edition, list[MailKind]]]:
        universe, since = self._universe, self._universe.now - max(LIFE[kind] for kind in kinds)
        for issue in background.editions_back(universe, system_id, self._marks[system_id], since):
            yield issue, [kind for kind in kinds if issue.dispatched + LIFE[kind] >= universe.now]

    def background(
        self, kinds: Collection[MailKind], origin_id: int | None = None
    ) -> Iterator[NewsItem]:
        """Latest first."""
        runs = (
            self._editions(id, own) for id, own in self._origins(kinds) if origin_id in (None, id)
        )
        for issue, live in heapq.merge(*runs, key=lambda each: -each[0].dispatched):
            yield from _of_edition(self._universe, issue, live)

    def front_page(self, most: int, origin_id: int | None) -> list[NewsItem]:
        """Real events, and then the latest that each system has to say, nearest in time first."""
        items = list(islice(self.events(origin_id), most // 2))
        kinds = MailKind.NEWS, MailKind.NOTICE
        if origin_id is not None:
            return items + list(islice(self.background(kinds, origin_id), most - len(items)))
        systems = sorted(self._origins(kinds), key=lambda each: -self._marks[each[0]])
        latest = (next(self.background(kinds, system_id), None) for system_id, _ in systems)
        return items + list(islice(filter(None, latest), most - len(items)))

    def find(self, code: str) -> NewsItem | None:
        for letter in letters_coded(code):
            if letter.addressee != PUBLIC.address:
                continue
            if self._view.has(not_null(letter.origin_id), not_null(letter.dispatched)):
                return _of_letter(letter)
        today = self._universe.now // DAY
        days = range(today - LONGEST_LIFE // DAY, today + 1)
        if (day := next((day for day in days if code.startswith(_day_code(day))), None)) is None:
            return None
        for system_id, kinds in self._origins(PUBLIC_KINDS):
            issue = background.edition(self._universe, system_id, day)
            if issue.dispatched <= self._marks[system_id]:
                live = [
                    kind for kind in kinds if issue.dispatched + LIFE[kind] >= self._universe.now
                ]
                found = (i for i in _of_edition(self._universe, issue, live) if i.code == code)
                if item := next(found, None):
                    return item
        return None


PUBLIC_KINDS = MailKind.NEWS, MailKind.NOTICE, MailKind.OFFER, MailKind.TRAFFIC
