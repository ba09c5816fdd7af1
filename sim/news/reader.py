"""The news that has reached one captain: real events, and generated background items.

Items that are out of scope or have expired are left out as they are read.

Rulebook: Light and carriage.
"""

import heapq
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from models.mail import Letter, dispatches_to, letters_coded
from models.players import Player
from models.polities import all_polities
from sim.core.dice import CODE_ALPHABET
from sim.core.units import DAY, Credits, Seconds
from sim.core.universe import Universe
from sim.mail import background, envelopes, knowledge, verification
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
"""The range of story numbers. The shell picks one of its wordings by the number."""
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
    """The stored letter of a real event, or None for a background item."""
    message: Message | None = None
    serial: str = ""

    def signed(self, universe: Universe) -> Letter:
        """Return the item's signed letter. A background item's is made on demand."""
        if self.letter:
            return self.letter
        assert self.message
        return envelopes.derived_letter(
            universe,
            self.serial,
            sender=Party(Role.OFFICE, self.origin_id),
            message=self.message,
            event_at=self.event_at,
            dispatched=self.dispatched,
        )


def _item_of_letter(letter: Letter) -> NewsItem | None:
    """Return the news in a broadcast, or None if it fails its check."""
    if (envelope := verification.verify(letter)) is None or envelope.addressee != PUBLIC:
        return None
    return NewsItem(
        code=envelope.code,
        origin_id=envelope.origin_id,
        dispatched=envelope.dispatched,
        event_at=envelope.document.event_at,
        kind=envelope.document.kind,
        body=envelope.document.body or {},
        letter=letter,
    )


def _day_code(day: int) -> str:
    """Return the prefix of a day's background codes, by which an item can be found again."""
    return CODE_ALPHABET[day // _RADIX % _RADIX] + CODE_ALPHABET[day % _RADIX]


def _items_of_edition(
    universe: Universe, edition: Edition, kinds: Collection[MailKind]
) -> Iterator[NewsItem]:
    if MailKind.NEWS in kinds:
        yield from _local_event_items(universe, edition)
    for kind in kinds:
        for number in range(edition.counts[kind]):
            dice = universe.stream("story", edition.system_id, edition.day, kind, number)
            serial = _day_code(edition.day) + dice.code(envelopes.CODE_LENGTH)
            event_at, message = edition.dispatched - dice.below(DAY), None
            if kind in (MailKind.NEWS, MailKind.NOTICE):
                facts = dice.below(STORIES), dice.pick(_GOODS).name, vessel_name(dice)
                message = Story(*facts) if kind is MailKind.NEWS else Advisory(*facts)
            posted = message or _posting(universe, edition, kind, number)
            if posted:
                yield NewsItem(
                    code=serial[: envelopes.CODE_LENGTH],
                    origin_id=edition.system_id,
                    dispatched=edition.dispatched,
                    event_at=event_at,
                    kind=kind,
                    body=envelopes.as_body(posted),
                    message=posted,
                    serial=serial,
                )


def _local_event_items(universe: Universe, edition: Edition) -> Iterator[NewsItem]:
    for event in local_events.begun(
        universe, edition.system_id, edition.day * DAY, edition.dispatched
    ):
        dice = universe.stream("upheaval", edition.system_id, edition.day)
        message = Upheaval(event.upset, event.ends)
        serial = _day_code(edition.day) + dice.code(envelopes.CODE_LENGTH)
        yield NewsItem(
            code=serial[: envelopes.CODE_LENGTH],
            origin_id=edition.system_id,
            dispatched=edition.dispatched,
            event_at=event.began,
            kind=message.kind(),
            body=envelopes.as_body(message),
            message=message,
            serial=serial,
        )


def _posting(universe: Universe, edition: Edition, kind: MailKind, number: int) -> Message | None:
    """Return the message for a real contract or sailing, or None if there is none to post.

    Only those bound for systems that the edition's readers have charted are posted.
    """
    charted = polities.polity_members(edition.system_id) or polities.FEDERATION.members
    if kind is MailKind.OFFER:
        posted = offers.contracts_on(universe, edition.system_id, edition.day)
        if number >= len(posted) or (offer := posted[number]).destination_id not in charted:
            return None
        destination = atlas.system(offer.destination_id).name
        return WorkPosted(offer.code, offer.kind, destination, offer.payment, offer.closes)
    lines = [
        each for each in services.departures(edition.system_id) if each.destination_id in charted
    ]
    if number >= len(lines):
        return None
    line = lines[(edition.day + number) % len(lines)]
    departs = line.next_departure(edition.dispatched + LEG)
    vessel = services.vessel_of(universe, line, departs)
    return SailingPosted(vessel, atlas.system(line.destination_id).name, departs)


class Reader:
    """The news that one captain can read now."""

    def __init__(self, universe: Universe, captain_id: int) -> None:
        self._universe, self._since = universe, universe.now - LONGEST_LIFE
        self._view = view = knowledge.view_of(captain_id, universe.now)
        # Search from the start of a day, so that one cached search serves every read that day.
        self._horizon = view.horizon(self._since // DAY * DAY, universe.now)
        self._place = view.contacts[-1][0] if view.contacts else None
        # Background items stay in their polity. Outside any, a captain has what came from home.
        home = polities.home_polity(Player.get_by_id(captain_id).home_polity_id)
        self._polity = polities.polity_members(self._place or home.capital_id) or home.members

    def events(self, origin_id: int | None = None) -> Iterator[NewsItem]:
        """Yield the news of real events, latest first, and then of older foundings."""
        for id, origin, dispatched in dispatches_to(PUBLIC.address, self._since):
            if (
                origin_id in (None, origin)
                and isinstance(dispatched, int)
                and self._horizon.get(origin, dispatched - 1) >= dispatched
                and (item := _item_of_letter(Letter.get_by_id(id)))
            ):
                yield item
        yield from (each for each in self._foundings() if origin_id in (None, each.origin_id))

    def _foundings(self) -> Iterator[NewsItem]:
        """Yield the news of polities that were founded too long ago to be in the usual news.

        Such news can travel for years, so its life is counted from its arrival here.
        """
        old = [each for each in all_polities() if each.policies[0].ordered < self._since]
        if not old:
            return
        first, now = old[0].policies[0].ordered, self._universe.now
        heard = self._view.horizon(first, now)
        stale = knowledge.view_at(self._place, self._since).horizon(first, self._since)
        for polity in reversed(old):
            origin, sent = polity.capital_id, polity.policies[0].ordered
            if not (polity.headline_id and heard.get(origin, -1) >= sent > stale.get(origin, -1)):
                continue
            item = _item_of_letter(Letter.get_by_id(polity.headline_id))
            if item and (item.origin_id, item.dispatched) == (origin, sent):
                yield item

    def _origins(self, kinds: Collection[MailKind]) -> Iterator[tuple[int, list[MailKind]]]:
        """Yield each system whose background items are in scope, with the kinds that are."""
        place = self._place
        near = background.hops_from(place, max(HOPS.values()), self._polity) if place else {}
        for system_id in dict.fromkeys((*self._polity, *filter(None, [place]))):
            hops = near.get(system_id, len(self._polity))
            if system_id in self._horizon and (
                wanted := [k for k in kinds if hops <= HOPS.get(k, hops)]
            ):
                yield system_id, wanted

    def _editions(
        self, system_id: int, kinds: list[MailKind]
    ) -> Iterator[tuple[Edition, list[MailKind]]]:
        universe, since = self._universe, self._universe.now - max(LIFE[kind] for kind in kinds)
        latest = self._horizon[system_id]
        for edition in background.editions_back(universe, system_id, latest, since):
            live = [kind for kind in kinds if edition.dispatched + LIFE[kind] >= universe.now]
            yield edition, live

    def background(
        self, kinds: Collection[MailKind], origin_id: int | None = None
    ) -> Iterator[NewsItem]:
        """Yield the background items of these kinds, latest first."""
        runs = (
            self._editions(id, own) for id, own in self._origins(kinds) if origin_id in (None, id)
        )
        for edition, live in heapq.merge(*runs, key=lambda each: -each[0].dispatched):
            yield from _items_of_edition(self._universe, edition, live)

    def front_page(self, most: int, origin_id: int | None) -> list[NewsItem]:
        """Return up to `most` items: real events, and then background items.

        With no `origin_id`, each system gives only its latest item, and the systems most recently
        heard from come first.
        """
        items = list(islice(self.events(origin_id), most // 2))
        kinds = MailKind.NEWS, MailKind.NOTICE
        if origin_id is not None:
            return items + list(islice(self.background(kinds, origin_id), most - len(items)))
        systems = sorted(self._origins(kinds), key=lambda each: -self._horizon[each[0]])
        latest = (next(self.background(kinds, system_id), None) for system_id, _ in systems)
        return items + list(islice(filter(None, latest), most - len(items)))

    def find(self, code: str) -> NewsItem | None:
        """Return the item with this code, or None if the captain has no such item."""
        for real in filter(None, map(_item_of_letter, letters_coded(code))):
            if self._view.has(real.origin_id, real.dispatched):
                return real
        today = self._universe.now // DAY
        days = range(today - LONGEST_LIFE // DAY, today + 1)
        if (day := next((day for day in days if code.startswith(_day_code(day))), None)) is None:
            return None
        for system_id, kinds in self._origins(PUBLIC_KINDS):
            edition = background.edition(self._universe, system_id, day)
            if edition.dispatched <= self._horizon[system_id]:
                live = [
                    kind for kind in kinds if edition.dispatched + LIFE[kind] >= self._universe.now
                ]
                found = (
                    i for i in _items_of_edition(self._universe, edition, live) if i.code == code
                )
                if item := next(found, None):
                    return item
        return None


PUBLIC_KINDS = MailKind.NEWS, MailKind.NOTICE, MailKind.OFFER, MailKind.TRAFFIC
