"""Pictures: the stars around the ship, and the bodies of one system."""

import math
from contextlib import suppress
from itertools import pairwise
from string import ascii_uppercase
from typing import Annotated

from msgspec import Struct

from models.flight import Station
from shell.bridge import Bridge
from shell.commands.charts import fuel_of, system_or_here
from shell.commands.names import find_system, system_argument
from shell.commands.places import bodies_of
from shell.screen.canvas import Canvas, Point
from shell.screen.figures import span, words
from shell.screen.page import Column, Page, Style
from shell.screen.result import Result
from shell.syntax.declaration import command
from shell.syntax.kinds import Count, Flag
from sim.core.facts import Refusal
from sim.core.units import Position, Seconds, jump_number
from sim.flight.stations import PORT
from sim.ships.fitting import fitting
from sim.voyage.filed import filed
from sim.voyage.items import Leg, Void
from sim.voyage.planning import Planner, key_of
from sim.voyage.reckoning import Reckoning
from sim.voyage.space_steps import EMPTY_SPACE, Jump
from sim.worlds import atlas, charts
from sim.worlds.charts import Entry
from sim.worlds.ephemeris import ephemeris
from sim.worlds.orbits import KM_PER_AU
from sim.worlds.planets import BodyKind

MOST_LETTERED = 12
_LEVEL_PC = 0.5
_MAP_ROWS = 15


class MapStar(Struct, frozen=True):
    key: str
    """A letter, or its number along the route."""
    name: str
    offset_pc: Position
    """From the ship."""
    jump_number: int
    starport: str | None
    fuel: str


class StarMap(Result, frozen=True):
    rows_field = "systems"
    centre_pc: Position
    """Of the picture, from the ship."""
    radius_pc: float
    rating: int
    from_the_side: bool
    route: list[MapStar]
    systems: list[MapStar]
    others_pc: list[Position]

    def _flat(self, offset: Position) -> Point:
        x, y, z = (a - b for a, b in zip(offset, self.centre_pc, strict=True))
        return x, z if self.from_the_side else y

    def _depth(self, star: MapStar) -> float:
        return -star.offset_pc[1] if self.from_the_side else star.offset_pc[2]

    def _mark(self, star: MapStar) -> str:
        depth = self._depth(star)
        return star.key + ("+" if depth > _LEVEL_PC else "-" if depth < -_LEVEL_PC else "")

    def show(self, page: Page) -> None:
        canvas, ship = Canvas(page, self.radius_pc, _MAP_ROWS), self._flat((0, 0, 0))
        canvas.ring(ship, self.rating, ".")
        for offset in self.others_pc:
            canvas.dot(self._flat(offset), "'")
        for start, end in pairwise([ship, *(self._flat(stop.offset_pc) for stop in self.route)]):
            canvas.line(start, end, Style.WARNING)
        canvas.label(ship, "@", Style.HEADING)
        for stop in self.route:
            canvas.label(self._flat(stop.offset_pc), stop.key, Style.WARNING)
        for star in self.systems:
            style = Style.GOOD if star.key.isupper() else None
            canvas.label(self._flat(star.offset_pc), self._mark(star), style)
        canvas.draw()
        up = "north" if self.from_the_side else "spinward"
        page.say(
            f"@ is you, and the dots your Jump-{self.rating} range. Right is coreward, up is {up}. "
            "Capitals are in range; + is nearer your eye than the ship, and - farther."
        )
        self._show_key(page)

    def _show_key(self, page: Page) -> None:
        columns = (
            Column(""),
            Column("System", wraps=True),
            Column("Jump", right=True),
            Column("Depth", right=True),
            Column("Port"),
            Column("Fuel", optional=True),
        )
        rows = (
            (
                s.key,
                s.name,
                str(s.jump_number),
                f"{self._depth(s):+z.1f}",
                s.starport or "?",
                s.fuel,
            )
            for s in (*self.route, *self.systems)
        )
        page.table(columns, rows)


def _stops(bridge: Bridge, destination: str | None) -> list[Entry]:
    """Of the way to a system, or of what is filed. Empty space is an entry with no port."""
    chart = charts.chart_of(bridge.captain.id)
    if destination is None:
        ahead = filed(bridge.plan).steps[bridge.plan.cursor :]
        ends = [(step.destination_id, step.position) for step in ahead if isinstance(step, Jump)]
    else:
        planner = Planner(bridge.ship, bridge.now)
        items = [*planner.before, *planner.items_to(find_system(bridge, destination))]
        ends = [
            (item.system_id, (0, 0, 0)) if isinstance(item, Leg) else (None, item.position)
            for item in items
            if isinstance(item, (Leg, Void))
        ]
    return [chart.entries[id] if id else Entry(0, EMPTY_SPACE, position) for id, position in ends]


@command("map", topic="Flying", example="map Ross 154")
def star_map(
    bridge: Bridge,
    destination: Annotated[str | None, system_argument("draw the fastest route to it")] = None,
    *,
    range_: Annotated[int | None, Count("parsecs to show", 1, 100, label="PARSECS")] = None,
    side: Annotated[bool, Flag("look from the side, with north up")] = False,
) -> StarMap:
    """Draw the stars around you, with your route.

    The picture is flat, so a star inside the ring may still be out of range: Depth is how many
    parsecs it lies toward you or away. A stop's Jump is from the stop before it.
    """
    here, rating = bridge.ship.position, fitting(bridge.ship).jump
    stops = _stops(bridge, destination)
    points = [here, *(stop.position_pc for stop in stops)]
    x, y, z = ((min(axis) + max(axis)) / 2 for axis in zip(*points, strict=True))
    centre = x, y, z
    radius = range_ or max(rating + 0.75, *(math.dist(centre, point) + 0.5 for point in points))

    def offset(position: Position) -> Position:
        return position[0] - here[0], position[1] - here[1], position[2] - here[2]

    def star(key: str, entry: Entry, start: Position) -> MapStar:
        number = jump_number(math.dist(start, entry.position_pc))
        starport = entry.port.starport if entry.port else None
        return MapStar(key, entry.name, offset(entry.position_pc), number, starport, fuel_of(entry))

    shown = {bridge.ship.system_id, *(stop.id for stop in stops)}
    near = [
        e for e, _ in charts.chart_of(bridge.captain.id).near(centre, radius) if e.id not in shown
    ]
    near.sort(key=lambda entry: math.dist(here, entry.position_pc))
    lettered = near[: MOST_LETTERED // 2 if stops else MOST_LETTERED]
    systems = [
        star(key if math.dist(here, entry.position_pc) <= rating else key.lower(), entry, here)
        for key, entry in zip(ascii_uppercase, lettered, strict=False)
    ]
    route = [star(str(n), stop, points[n - 1]) for n, stop in enumerate(stops, 1)]
    others = [offset(entry.position_pc) for entry in near[len(lettered) :][:100]]
    return StarMap(offset(centre), radius, rating, side, route, systems, others)


class Orbiter(Struct, frozen=True):
    key: str
    name: str
    kind: BodyKind
    position_au: Position
    notes: list[str]
    flight_seconds: Seconds | None
    """From the ship, if it is in this system and can move."""


class Orbits(Result, frozen=True):
    rows_field = "bodies"
    system: str
    ship_au: Position | None
    bodies: list[Orbiter]

    def _flat(self, position: Position) -> Point:
        """The true bearing, on a scale that gives every orbit room."""
        radii = [math.hypot(*body.position_au) for body in self.bodies] or [1]
        inner, x, y = min(radii) / 2, position[0], position[1]
        distance = math.hypot(x, y)
        reach = min(1, math.log1p(distance / inner) / math.log1p(max(radii) / inner))
        return (reach * x / distance, reach * y / distance) if distance else (0, 0)

    def show(self, page: Page) -> None:
        canvas = Canvas(page, 1, _MAP_ROWS)
        for body in self.bodies:
            if body.kind is BodyKind.BELT or "port" in body.notes:
                mark = ":" if body.kind is BodyKind.BELT else "."
                canvas.ring((0, 0), math.hypot(*self._flat(body.position_au)), mark)
        canvas.label((0, 0), "*", Style.WARNING)
        for body in self.bodies:
            style = Style.GOOD if "port" in body.notes else Style.LABEL
            canvas.label(self._flat(body.position_au), body.key, style)
        if self.ship_au:
            canvas.label(self._flat(self.ship_au), "@", Style.HEADING)
        canvas.draw()
        you = " @ is you." if self.ship_au else ""
        page.say(f"{self.system} from the north, with the outer orbits drawn in.{you}")
        columns = (
            Column(""),
            Column("Body", wraps=True),
            Column("AU", right=True),
            Column("Flight", right=True),
            Column("", folds=True),
        )
        rows = (
            (
                *(body.key, body.name, f"{math.hypot(*body.position_au):.3g}"),
                span(body.flight_seconds) if body.flight_seconds else "",
                ", ".join(body.notes),
            )
            for body in self.bodies
        )
        page.table(columns if self.ship_au else (*columns[:3], Column(""), columns[4]), rows)


def _in_au(position_km: Position) -> Position:
    return position_km[0] / KM_PER_AU, position_km[1] / KM_PER_AU, position_km[2] / KM_PER_AU


@command("orbits", topic="Flying", example="orbits")
def orbits(
    bridge: Bridge, name: Annotated[str | None, system_argument("by default, where you are")] = None
) -> Orbits:
    """Draw a system's planets and belts where they are now.

    Flight is the game time to reach each from where your ship is, at the speed it has.
    """
    system, r = system_or_here(bridge, name), Reckoning(bridge.ship, bridge.now)
    bodies, sky = bodies_of(system), ephemeris(atlas.system(system.id))
    present, rows = system.id == r.system_id, []
    planets = (body for body in bodies if body.kind is not BodyKind.MOON)
    for key, body in zip(ascii_uppercase, planets, strict=False):
        icy = [moon.name for moon in bodies if moon.parent == body.name and moon.wilderness_fuel]
        notes = {
            "port": body.is_primary,
            words(body.kind): body.kind in (BodyKind.GAS_GIANT, BodyKind.BELT),
            "water or ice": body.wilderness_fuel,
            f"ice on {icy[0] if icy else ''}": icy,
        }
        seconds, station = None, Station(body=key_of(body))
        with suppress(Refusal):
            there = r.is_at(station) or (r.docked and station == PORT)
            seconds = (0 if there else r.seconds_to(station)) if present else None
        position = _in_au(sky.motion(body.name, bridge.now).position)
        noted = [note for note, holds in notes.items() if holds]
        rows.append(Orbiter(key, body.name, body.kind, position, noted, seconds))
    return Orbits(system.name, _in_au(r.motion.position) if present else None, rows)
