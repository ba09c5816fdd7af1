"""Maps of the stars around the ship, and of the bodies in one system."""

import math
import re
from contextlib import suppress
from itertools import islice, pairwise, takewhile
from statistics import mode
from string import ascii_uppercase
from typing import Annotated

from msgspec import Struct

from models.flight import Station
from shell.arguments.places import bodies_of
from shell.arguments.systems import find_system, system_argument, system_name, system_or_here
from shell.context import Context
from shell.screen.canvas import Canvas, Point
from shell.screen.figures import span, words
from shell.screen.page import Column, Page, Style
from shell.screen.result import Result
from shell.syntax.declaration import command
from shell.syntax.kinds import Count, Flag
from shell.views.systems import fuel_of
from sim.charting import known
from sim.core.facts import Refusal
from sim.core.units import Position, Seconds, jump_number
from sim.flight.stations import PORT
from sim.flight_plans.filed import filed
from sim.flight_plans.items import CoordinatesItem, Leg
from sim.flight_plans.planning import AlreadyThere, Planner, station_body_name
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.space_steps import EMPTY_SPACE, Jump
from sim.ships.fitting import fitting
from sim.worlds import atlas
from sim.worlds.charts import ChartedSystem
from sim.worlds.ephemeris import ephemeris
from sim.worlds.orbits import KM_PER_AU
from sim.worlds.planets import BodyKind

MOST_LETTERED = 12
MOST_DOTTED = 200
_LONG_ROUTE = 9
_MAP_ROWS = 17
_ROOM_FOR_NAMES = 60


class MapStar(Struct, frozen=True):
    key: str
    """The star's mark on the map: a letter, or its number along the route."""
    name: str
    offset_pc: Position
    """The star's position relative to the ship, in parsecs."""
    jump_number: int
    starport: str | None
    fuel: str


class StarMap(Result, frozen=True):
    rows_field = "systems"
    system: str | None
    rating: int
    from_the_side: bool
    route: list[MapStar]
    systems: list[MapStar]
    others_pc: list[Position]

    def _flat(self, offset: Position) -> Point:
        return offset[0], offset[2 if self.from_the_side else 1]

    def _depth(self, star: MapStar) -> float:
        return -star.offset_pc[1] if self.from_the_side else star.offset_pc[2]

    def _height(self, star: MapStar) -> str:
        return f"{parsecs:+}" if (parsecs := round(self._depth(star))) else ""

    def show(self, page: Page) -> None:
        self._draw(page)
        key = f"@ is you, and the ring your Jump-{self.rating} range. Capitals are in range."
        page.say(f"{key} +2 is 2 pc toward your eye, and -2 away.")
        self._show_key(page)

    def _draw(self, page: Page) -> None:
        stars = (star.offset_pc for star in (*self.route, *self.systems))
        points = map(self._flat, (*stars, *self.others_pc))
        r = max(self.rating, 1)
        (left, right), (low, high) = (
            (min(axis), max(axis)) for axis in zip((-r, -r), (r, r), *points, strict=True)
        )
        canvas = Canvas(page, ((right - left) / 2, (high - low) / 2), _MAP_ROWS)

        def at(offset: Position) -> Point:
            x, y = self._flat(offset)
            return x - (left + right) / 2, y - (low + high) / 2

        def caption(name: str | None) -> str:
            return name if name and page.width >= _ROOM_FOR_NAMES else ""

        ship = at((0, 0, 0))
        canvas.ring(ship, self.rating, ".")
        for start, end in pairwise([ship, *(at(stop.offset_pc) for stop in self.route)]):
            canvas.line(start, end, Style.WARNING)
        canvas.label(ship, "@", Style.HEADING, caption(self.system), on_line=True)
        # A long route has room for only some of its numbers. Count back, to include the last.
        for stop in self.route[:: -math.ceil(len(self.route) / _LONG_ROUTE) or 1]:
            mark = f"({stop.key})"
            canvas.label(at(stop.offset_pc), mark, Style.WARNING, caption(stop.name), on_line=True)
        groups: dict[object, list[MapStar]] = {}
        for star in self.systems:
            place = canvas.cell(at(star.offset_pc)), self._height(star), star.key.isupper()
            groups.setdefault(place, []).append(star)
        for group in groups.values():
            mark = "".join(star.key for star in group) + self._height(group[0])
            style = Style.GOOD if mark.isupper() else None
            canvas.label(at(group[0].offset_pc), mark, style, caption(_shared_name(group)))
        for offset in self.others_pc:
            canvas.dot(at(offset), "*")
        canvas.draw("north" if self.from_the_side else "spinward", "coreward", "pc")

    def _show_key(self, page: Page) -> None:
        columns = (
            Column(""),
            Column("System", wraps=True),
            Column("Jump", right=True),
            Column("Depth", right=True),
            Column("Port"),
            Column("Fuel", optional=True),
        )
        rows = [
            (s.key, s.name, str(s.jump_number), f"{self._depth(s):+z.1f}", _port(s), s.fuel)
            for s in (*self.route, *self.systems)
        ]
        if rows:
            page.table(columns, rows)


def _port(star: MapStar) -> str:
    return star.starport or ("" if star.name == EMPTY_SPACE else "?")


def _shared_name(stars: list[MapStar]) -> str:
    """Return one caption for stars that share a place: their commonest name, less any A, B or C."""
    if len(stars) == 1:
        return stars[0].name
    return mode(re.sub(" [A-C]$", "", star.name) for star in stars)


def _stops(context: Context, destination: str | None) -> list[ChartedSystem]:
    """Return where each Jump ends, on the way to `destination` or else in the filed plan.

    A stop in empty space is an entry whose id is 0.
    """
    if destination is None:
        ahead = filed(context.plan).steps[context.plan.cursor :]
        ends = [(step.destination_id, step.position) for step in ahead if isinstance(step, Jump)]
    else:
        planner = Planner(context.ship, context.now)
        system = find_system(context, destination)
        items = list(planner.before)
        with suppress(AlreadyThere):
            items += planner.items_to(system)
        ends = [
            (item.system_id, (0, 0, 0)) if isinstance(item, Leg) else (None, item.position)
            for item in items
            if isinstance(item, (Leg, CoordinatesItem))
        ]
    return [
        known.entry_for(context.captain.id, id, context.now)
        if id
        else ChartedSystem(0, EMPTY_SPACE, position)
        for id, position in ends
    ]


@command("map", topic="Flying", example="map Ross 154")
def star_map(
    context: Context,
    destination: Annotated[str | None, system_argument("draw the fastest route to it")] = None,
    *,
    range_: Annotated[int | None, Count("parsecs to show", 1, 100, label="PARSECS")] = None,
    side: Annotated[bool, Flag("look from the side, with north up")] = False,
) -> StarMap:
    """Draw the stars around you, with your route.

    The picture is flat, so a star inside the ring may still be out of range: Depth is how many
    parsecs it lies toward you or away. The stops of a route are numbered, and each one's Jump
    is from the stop before it. A * is one of the next 200 stars, which systems lists.
    """
    here, rating = context.ship.position, fitting(context.ship).jump
    stops = _stops(context, destination)
    radius = range_ or max(rating, 1) + (0 if stops else 1)

    def offset(position: Position) -> Position:
        return position[0] - here[0], position[1] - here[1], position[2] - here[2]

    def star(key: str, entry: ChartedSystem, start: Position) -> MapStar:
        number = jump_number(math.dist(start, entry.position_pc))
        starport = entry.port.starport if entry.port else None
        fuel = fuel_of(entry) if entry.id else ""
        return MapStar(
            key=key,
            name=entry.name,
            offset_pc=offset(entry.position_pc),
            jump_number=number,
            starport=starport,
            fuel=fuel,
        )

    shown = {context.ship.system_id, *(stop.id for stop in stops)}
    ranked = known.chart_of(context.captain.id, context.now).by_distance(here)
    within = takewhile(lambda found: found[1] <= radius, ranked)
    near = list(islice((f for f in within if f[0].id not in shown), MOST_LETTERED + MOST_DOTTED))
    # Lettered stars would crowd out the first stops of a long route.
    lettered = near[: 0 if len(stops) > _LONG_ROUTE else MOST_LETTERED]
    systems = [
        star(key if parsecs <= rating else key.lower(), entry, here)
        for key, (entry, parsecs) in zip(ascii_uppercase, lettered, strict=False)
    ]
    starts = [here, *(stop.position_pc for stop in stops)]
    route = [star(str(n), stop, starts[n - 1]) for n, stop in enumerate(stops, 1)]
    others = [offset(entry.position_pc) for entry, _ in near[len(lettered) :] if range_ or lettered]
    return StarMap(
        system=system_name(context.ship.system_id),
        rating=rating,
        from_the_side=side,
        route=route,
        systems=systems,
        others_pc=others,
    )


class Orbiter(Struct, frozen=True):
    key: str
    name: str
    kind: BodyKind
    position_au: Position
    notes: list[str]
    flight_seconds: Seconds | None
    """The flight time from the ship, or None unless it is in this system and can move."""


class Orbits(Result, frozen=True):
    rows_field = "bodies"
    system: str
    ship_au: Position | None
    bodies: list[Orbiter]

    def _flat(self, position: Position) -> Point:
        """Return a position's point on the map: its true bearing, at a logarithmic distance."""
        radii = [math.hypot(*body.position_au) for body in self.bodies] or [1]
        inner, x, y = min(radii) / 2, position[0], position[1]
        distance = math.hypot(x, y)
        reach = min(1, math.log1p(distance / inner) / math.log1p(max(radii) / inner))
        return (reach * x / distance, reach * y / distance) if distance else (0, 0)

    def show(self, page: Page) -> None:
        canvas = Canvas(page, (1, 1), _MAP_ROWS)
        for body in self.bodies:
            if body.kind is BodyKind.BELT or "port" in body.notes:
                mark = ":" if body.kind is BodyKind.BELT else "."
                canvas.ring((0, 0), math.hypot(*self._flat(body.position_au)), mark)
        canvas.label((0, 0), "*", Style.WARNING)
        ship = self._flat(self.ship_au) if self.ship_au else None
        for body in self.bodies:
            style = Style.GOOD if "port" in body.notes else Style.LABEL
            name = body.name if page.width >= _ROOM_FOR_NAMES else ""
            point, mark = self._flat(body.position_au), body.key
            if ship and canvas.cell(ship) == canvas.cell(point):
                ship, mark = None, f"{mark}@"
            canvas.label(point, mark, style, name)
        if ship:
            canvas.label(ship, "@", Style.HEADING)
        canvas.draw()
        you = " @ is you." if self.ship_au else ""
        page.say(f"{self.system} from the north. Bearings are true, and distances squeezed.{you}")
        columns = (
            Column(""),
            Column("Body", wraps=True),
            Column("AU", right=True),
            Column("Flight", right=True),
            Column("", folds=True),
        )
        rows = (
            (
                body.key,
                body.name,
                f"{math.hypot(*body.position_au):.3g}",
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
    context: Context,
    name: Annotated[str | None, system_argument("by default, where you are")] = None,
) -> Orbits:
    """Draw a system's planets and belts where they are now.

    Flight is the game time to reach each from where your ship is, at the speed it has.
    """
    system = system_or_here(context, name)
    ship = ProjectedShip(context.ship, context.now)
    bodies = bodies_of(system)
    motions = ephemeris(atlas.system(system.id))
    present = system.id == ship.system_id
    rows = []
    planets = (body for body in bodies if body.kind is not BodyKind.MOON)
    for key, body in zip(ascii_uppercase, planets, strict=False):
        icy = [moon.name for moon in bodies if moon.parent == body.name and moon.wilderness_fuel]
        notes = {
            "port": body.is_primary,
            words(body.kind): body.kind in (BodyKind.GAS_GIANT, BodyKind.BELT),
            "water or ice": body.wilderness_fuel,
            f"ice on {icy[0] if icy else ''}": icy,
        }
        seconds, station = None, Station(body=station_body_name(body))
        with suppress(Refusal):
            there = ship.is_at(station) or (ship.docked and station == PORT)
            seconds = (0 if there else ship.seconds_to(station)) if present else None
        position = _in_au(motions.motion(body.name, context.now).position)
        noted = [note for note, holds in notes.items() if holds]
        rows.append(
            Orbiter(
                key=key,
                name=body.name,
                kind=body.kind,
                position_au=position,
                notes=noted,
                flight_seconds=seconds,
            )
        )
    return Orbits(system.name, _in_au(ship.motion.position) if present else None, rows)
