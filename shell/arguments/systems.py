"""Naming a system that the captain knows."""

from collections.abc import Iterator
from itertools import islice

from shell.context import Context
from shell.syntax.kinds import Suggestion, Text, Word
from shell.syntax.matching import choose, key, matches
from shell.wording.sentences import worded
from sim.charting import known
from sim.core.facts import Refusal
from sim.worlds import atlas
from sim.worlds.catalogue import CATALOGUE
from sim.worlds.charts import Chart, ChartedSystem

_MOST_GUESSED_AMONG = 400
"""Guessing is slow, so a name with the wrong initial is sought only among the nearest."""


def parsecs_to(context: Context, system: ChartedSystem) -> float:
    return atlas.distance_pc(context.ship.position, system.position_pc)


def nearest_first(context: Context) -> list[ChartedSystem]:
    return known.chart_of(context.captain.id, context.now).nearest_first(context.ship.position)


class Completing(Context):
    """What a source of suggestions is given, so that a long one can skip what cannot fit."""

    beginning = ""


def suggest_systems(context: Context) -> Iterator[Suggestion]:
    chart = known.chart_of(context.captain.id, context.now)
    if isinstance(context, Completing) and (begun := context.beginning):
        # A name of letters alone is its own key, and nearly all are.
        names = (n for n in chart.by_name if not n.isalpha() or n.casefold().startswith(begun))
        chart = Chart({entry.id: entry for entry in map(chart.by_name.__getitem__, names)})
    for system, parsecs in chart.by_distance(context.ship.position):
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


def find_system(context: Context, typed: str) -> ChartedSystem:
    """A beginning that fits one surveyed system means that one, whatever contacts it fits."""
    chart = known.chart_of(context.captain.id, context.now)
    if exact := chart.by_name.get(typed) or chart.by_name.get(typed.title()):
        return exact
    initial, nearest = key(typed)[:1].upper(), chart.by_distance(context.ship.position)
    named = {name: system for name, system in chart.by_name.items() if name[0] == initial}
    named |= {system.name: system for system, _ in islice(nearest, _MOST_GUESSED_AMONG)}
    found = matches(typed, named)
    surveyed = [name for name in found if named[name].surveyed]
    return named[surveyed[0]] if len(surveyed) == 1 else choose("system", typed, named)


def system_name(system_id: int | None) -> str | None:
    return None if system_id is None else atlas.system(system_id).name


@worded
class NoSystemHere(Refusal):
    """You are between systems. Name the one you want, as in: system Sol"""


def system_or_here(context: Context, name: str | None) -> ChartedSystem:
    if name is not None:
        return find_system(context, name)
    if context.ship.system_id is None:
        raise NoSystemHere
    return known.entry_for(context.captain.id, context.ship.system_id, context.now)
