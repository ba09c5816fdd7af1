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
"""How many of the nearest systems are tried whatever their initial, since guessing is slow."""


def parsecs_to(context: Context, system: ChartedSystem) -> float:
    return atlas.distance_pc(context.ship.position, system.position_pc)


def nearest_first(context: Context) -> list[ChartedSystem]:
    return known.chart_of(context.captain.id, context.now).nearest_first(context.ship.position)


class Completing(Context):
    """The context for Tab completion, which lets a long list skip names that cannot match."""

    beginning = ""
    """The start of the name that has been typed so far."""


def suggest_systems(context: Context) -> Iterator[Suggestion]:
    chart = known.chart_of(context.captain.id, context.now)
    if isinstance(context, Completing) and (begun := context.beginning):
        # Nearly all names are letters alone, which casefold matches quickly. Keep the others.
        names = (n for n in chart.by_name if not n.isalpha() or n.casefold().startswith(begun))
        chart = Chart({entry.id: entry for entry in map(chart.by_name.__getitem__, names)})
    for system, parsecs in chart.by_distance(context.ship.position):
        port = f"port {system.port.starport}" if system.port else "unsurveyed"
        yield system.name, f"{parsecs:.1f} pc, {port}"


def system_argument(help: str) -> Text:
    """Return the kind for a system's name that takes the rest of the line."""
    return Text(help, suggest=suggest_systems, label="SYSTEM")


class _SystemName(Word):
    def runs_on(self, text: str) -> bool:
        """Return whether these words begin the name of a catalogue star.

        No other system has a name of several words. Every captain has the catalogue charted, so the
        answer reveals nothing.
        """
        return any(f"{key(star.name)} ".startswith(f"{key(text)} ") for star in CATALOGUE)


def system_option(help: str) -> Word:
    """Return the kind for a system's name that is the value of an option."""
    return _SystemName(help, suggest=suggest_systems, label="SYSTEM")


def find_system(context: Context, typed: str) -> ChartedSystem:
    """Return the charted system that the text names.

    If it matches exactly one surveyed system, that one wins over any unsurveyed matches.
    """
    chart = known.chart_of(context.captain.id, context.now)
    if exact := chart.by_name.get(typed) or chart.by_name.get(typed.title()):
        return exact
    initial = key(typed)[:1].upper()
    nearest = chart.by_distance(context.ship.position)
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
