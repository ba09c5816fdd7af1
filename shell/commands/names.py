"""Live names for arguments: what to suggest, and what a typed one means."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice

from models.people import Person, Terms, people_of
from models.ships import Ship, fleet_of
from shell.bridge import Bridge
from shell.screen.figures import words
from shell.syntax.kinds import Suggestion, Text, Word
from shell.syntax.matching import MOST_CHOICES, choose, key, matches
from shell.syntax.misuse import quoted
from shell.wording.sentences import worded
from sim.charting import known
from sim.core.facts import Refusal
from sim.players import listings
from sim.ships.catalogue import CatalogueShip, all_ships
from sim.worlds import atlas
from sim.worlds.catalogue import CATALOGUE
from sim.worlds.charts import Chart, Entry

_MOST_GUESSED_AMONG = 400
"""Guessing is slow, so a name with the wrong initial is sought only among the nearest."""


@worded
class Namesakes(Refusal):
    """{typed} could be: {choices}. Give the number."""

    typed: str
    choices: list[str]


@worded
class NotOnOffer(Refusal):
    """{typed} is not on offer here today. Give a row or a code from: {command}"""

    typed: str
    command: str


def parsecs_to(bridge: Bridge, system: Entry) -> float:
    return atlas.distance_pc(bridge.ship.position, system.position_pc)


def nearest_first(bridge: Bridge) -> list[Entry]:
    return known.chart_of(bridge.captain.id, bridge.now).nearest_first(bridge.ship.position)


class Completing(Bridge):
    """What a source of suggestions is given, so that a long one can skip what cannot fit."""

    beginning = ""


def suggest_systems(bridge: Bridge) -> Iterator[Suggestion]:
    chart = known.chart_of(bridge.captain.id, bridge.now)
    if isinstance(bridge, Completing) and (begun := bridge.beginning):
        # A name of letters alone is its own key, and nearly all are.
        names = (n for n in chart.by_name if not n.isalpha() or n.casefold().startswith(begun))
        chart = Chart({entry.id: entry for entry in map(chart.by_name.__getitem__, names)})
    for system, parsecs in chart.by_distance(bridge.ship.position):
        port = f"port {system.port.starport}" if system.port else "unsurveyed"
        yield system.name, f"{parsecs:.1f} pc, {port}"


def system_argument(help: str) -> Text:
    return Text(help, suggest=suggest_systems, label="SYSTEM")


class _SystemName(Word):
    def runs_on(self, text: str) -> bool:
        """Only the catalogue has names of several words, and everyone has charted that."""
        return any(f"{key(star.name)} ".startswith(f"{key(text)} ") for star in CATALOGUE)


def system_option(help: str) -> Word:
    return _SystemName(help, suggest=suggest_systems, label="SYSTEM")


def find_system(bridge: Bridge, typed: str) -> Entry:
    """A beginning that fits one surveyed system means that one, whatever contacts it fits."""
    chart = known.chart_of(bridge.captain.id, bridge.now)
    if exact := chart.by_name.get(typed) or chart.by_name.get(typed.title()):
        return exact
    initial, nearest = key(typed)[:1].upper(), chart.by_distance(bridge.ship.position)
    named = {name: system for name, system in chart.by_name.items() if name[0] == initial}
    named |= {system.name: system for system, _ in islice(nearest, _MOST_GUESSED_AMONG)}
    found = matches(typed, named)
    surveyed = [name for name in found if named[name].surveyed]
    return named[surveyed[0]] if len(surveyed) == 1 else choose("system", typed, named)


def system_name(system_id: int | None) -> str | None:
    return None if system_id is None else atlas.system(system_id).name


def _find_numbered[T](
    kind: str, typed: str, numbered: Mapping[int, T], *namings: Callable[[T], str]
) -> T:
    """By number, or by the first way of naming that matches. Namesakes need their numbers."""
    if typed.removeprefix("#") in map(str, numbered):
        return numbered[int(typed.removeprefix("#"))]
    for naming in namings:
        found = matches(typed, {naming(each) for each in numbered.values()})
        named = {number: each for number, each in numbered.items() if naming(each) in found}
        if len(named) > 1:
            choices = [f"{number} ({namings[0](each)})" for number, each in named.items()]
            raise Namesakes(quoted(typed), choices[:MOST_CHOICES])
        if named:
            return named.popitem()[1]
    return choose(kind, typed, {namings[0](each): each for each in numbered.values()})


def _people(bridge: Bridge) -> Iterator[Suggestion]:
    return ((person.name, words(person.role)) for person in people_of(bridge.captain.id))


WHO = Text("a name, a post or a number from crew", suggest=_people, label="WHO")
WHO_FIRST = Word(WHO.help, suggest=_people, label="WHO")


def find_person(bridge: Bridge, typed: str) -> Person:
    people = {person.number: person for person in people_of(bridge.captain.id)}
    namings: list[Callable[[Person], str]] = [
        lambda person: person.name,
        lambda person: person.name.rpartition(" ")[2],
        lambda person: "captain" if person.terms is Terms.CAPTAIN else person.role,
        lambda person: next(iter(person.duties), ""),
    ]
    return _find_numbered("crew member", typed, people, *namings)


def _fleet(bridge: Bridge) -> Iterator[Suggestion]:
    return ((ship.name, ship.class_name) for ship in fleet_of(bridge.captain.id))


def ship_argument(help: str) -> Text:
    return Text(help, suggest=_fleet, label="SHIP")


def find_ship(bridge: Bridge, typed: str | None, among: Iterable[Ship] = ()) -> Ship:
    """By default, the one the captain commands."""
    if typed is None:
        return bridge.ship
    fleet = {ship.number: ship for ship in among or fleet_of(bridge.captain.id)}
    return _find_numbered("ship", typed, fleet, lambda ship: ship.name)


def _classes(bridge: Bridge) -> Iterator[Suggestion]:
    return ((each.name, f"{each.spec.hull_tons:,} t {each.line}") for each in all_ships())


def class_argument(help: str) -> Word:
    return Word(help, suggest=_classes, label="CLASS")


def find_class(typed: str) -> CatalogueShip:
    return choose("ship class", typed, {each.name: each for each in all_ships()})


def remember_rows(bridge: Bridge, listing: str, codes: Iterable[str]) -> None:
    if not bridge.leaves_no_trace:
        listings.remember(bridge.player.id, listing, ((code,) for code in codes))


def find_row[T](bridge: Bridge, listing: str, typed: str, open_now: Mapping[str, T]) -> T:
    """One of a market's offers, by its row in the last listing or by its code."""
    if typed.upper() in open_now:
        return open_now[typed.upper()]
    if not (typed.isascii() and typed.isdecimal()):
        raise NotOnOffer(quoted(typed), listing)
    (code,) = listings.row(bridge.player.id, listing, int(typed))
    if code not in open_now:
        raise listings.Stale(listing)
    return open_now[code]
