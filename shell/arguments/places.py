"""Places as arguments: a system, a body or locus within one, or coordinates."""

import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from models.flight import Station
from shell.arguments.systems import find_system, suggest_systems
from shell.context import Context
from shell.screen.figures import words
from shell.syntax.kinds import Suggestion, Text, Word
from shell.syntax.matching import choose, key, matches
from shell.wording.sentences import worded
from sim.charting import known
from sim.core.facts import Refusal
from sim.core.units import Position
from sim.flight.stations import ARRIVAL, DEPARTURE, PORT
from sim.flight_plans.items import CoordinatesItem, PlanItem
from sim.flight_plans.planning import Planner, station_body_name
from sim.flight_plans.projection import Adrift
from sim.worlds import atlas
from sim.worlds.charts import ChartedSystem
from sim.worlds.planets import Body, BodyKind, planetary_system

LOCI = {"port": PORT, "departure locus": DEPARTURE, "arrival locus": ARRIVAL}
_AXIS = r"\s*([+-]?(?:[0-9]{1,5}(?:\.[0-9]{0,17})?|\.[0-9]{1,17}))\s*"
_COORDINATES = re.compile(",".join([_AXIS] * 3))


@worded
class NotSurveyed(Refusal):
    """{system} is only a contact on your chart, so its bodies are unknown until you visit."""

    system: str


@worded
class NoSuchBodyHere(Refusal):
    """{system} has no {wanted}. See: orbits"""

    system: str
    wanted: str


class Destination(Struct, frozen=True):
    system: ChartedSystem | None
    station: Station = PORT
    position: Position | None = None

    def items(self, planner: Planner) -> list[PlanItem]:
        """Return the plan items that lead here from where the planner starts."""
        if self.system:
            return planner.items_to(self.system, self.station)
        assert self.position
        route_options = planner.route_options
        return [
            CoordinatesItem(
                self.position,
                hold=route_options.hold,
                supply=route_options.supply,
                tape=route_options.tapes,
            )
        ]


def bodies_of(system: ChartedSystem) -> tuple[Body, ...]:
    """Return a system's bodies, or raise NotSurveyed if the captain has no survey of it."""
    if not system.surveyed:
        raise NotSurveyed(system.name)
    return planetary_system(atlas.system(system.id)).bodies


def _stations(system: ChartedSystem, typed: str) -> dict[str, Station]:
    """Return a system's loci and bodies by name, in the form that suits what was typed."""
    bodies = bodies_of(system) if system.surveyed else ()
    named = {body.name: Station(body=station_body_name(body)) for body in bodies}
    # The system's own name may be left off: II, or Belt I.
    short = {name.removeprefix(f"{system.name} "): station for name, station in named.items()}
    return LOCI | (short if matches(typed, short) else named)


def find_station(system: ChartedSystem, typed: str) -> Station:
    if not matches(typed, LOCI):
        bodies_of(system)  # Refuses an unsurveyed system.
    return choose(f"place in {system.name}", typed, _stations(system, typed))


def find_place(context: Context, typed: str, at: str | None, from_id: int | None) -> Destination:
    """Return the destination meant by coordinates, a system's name or a local place's name.

    `at` names the first stop in the system. `from_id` is the system that the ship starts from. A
    place there is chosen only if it is named exactly, or if no system's name matches.
    """
    if found := _COORDINATES.fullmatch(typed):
        x, y, z = map(float, found.groups())
        return Destination(None, position=(x, y, z))
    chart = known.chart_of(context.captain.id, context.now)
    if from_id is not None and at is None:
        here = chart.entries[from_id]
        local = matches(typed, stations := _stations(here, typed))
        if local and (key(local[0]) == key(typed) or not matches(typed, chart.by_name)):
            return Destination(here, choose("place", typed, stations))
    system = find_system(context, typed)
    return Destination(system, PORT if at is None else find_station(system, at))


def find_body(
    planner: Planner, typed: str | None, wanted: str, default: Callable[[], Body | None]
) -> tuple[ChartedSystem, str]:
    """Return the system where the planner starts, and the key of the body named there.

    If nothing was typed, `default` picks the body. `wanted` describes it for the refusal when there
    is none.
    """
    if planner.outset.system_id is None:
        raise Adrift
    system = planner.outset.here
    bodies_of(system)  # Refuses an unsurveyed system.
    if typed is not None:
        stations = {k: v for k, v in _stations(system, typed).items() if k not in LOCI}
        return system, choose(f"body in {system.name}", typed, stations).body
    if (body := default()) is None:
        raise NoSuchBodyHere(system.name, wanted)
    return system, station_body_name(body)


def _local_bodies(wanted: Callable[[Body], bool]) -> Callable[[Context], Iterator[Suggestion]]:
    """Return a function that suggests the wanted bodies of the ship's system."""

    def suggest(context: Context) -> Iterator[Suggestion]:
        if context.ship.system_id is not None:
            bodies = planetary_system(atlas.system(context.ship.system_id)).bodies
            yield from ((body.name, words(body.kind)) for body in bodies if wanted(body))

    return suggest


def _places(context: Context) -> Iterator[Suggestion]:
    yield from suggest_systems(context)
    if context.ship.system_id is not None:
        yield from ((name, "in this system") for name in LOCI)
        yield from _local_bodies(lambda body: True)(context)


PLACE = Text("a system, a body or locus here, or x,y,z", suggest=_places, label="PLACE")
AT = Word("the first stop there, in place of the port", label="BODY")
SOURCE = Text(
    "by default, the nearest",
    suggest=_local_bodies(lambda body: body.wilderness_fuel or body.kind is BodyKind.GAS_GIANT),
    label="BODY",
)
BELT = Text(
    "by default, the innermost",
    suggest=_local_bodies(lambda b: b.kind is BodyKind.BELT),
    label="BELT",
)
