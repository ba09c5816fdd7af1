"""The charted systems, and the scheduled carriers between them."""

from collections.abc import Sequence
from itertools import islice
from typing import Annotated

from msgspec import Struct

from shell.arguments.systems import parsecs_to, system_argument, system_or_here
from shell.context import Context
from shell.screen.figures import span, words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import DOCKED, ListPart, command, in_parts
from shell.syntax.kinds import Flag, Unpaged
from shell.views.systems import Origin, SystemRow, system_row, system_table
from shell.wording.routes import coordinates
from shell.wording.sentences import worded
from sim.charting import known
from sim.charting.affiliations import Affiliations
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.ships import berth
from sim.traffic.network import LEG
from sim.traffic.services import departures, vessel_of
from sim.worlds import atlas
from sim.worlds.charts import ChartedSystem
from sim.worlds.codes import Description, describe, trade_codes
from sim.worlds.orbits import KM_PER_AU
from sim.worlds.planets import Body, BodyKind, Star, planetary_system
from sim.worlds.ports import Port
from sim.worlds.profiles import Profile

SYSTEMS_PAGE = 20
MOST_LISTED, MOST_SURVEYED = 1000, 200
"""The most systems, and surveyed systems, in the JSON without `--all`.

A surveyed system's row takes many times as long to build as a contact's.
"""


@worded
class OnlyCharted(Refusal):
    """{system} is a contact {parsecs} pc away, at {position}. Only a visit will tell more."""

    system: str
    parsecs: float
    position: str


class Systems(Result, frozen=True):
    rows_field = "systems"
    systems: list[SystemRow]
    charted: int
    all_wanted: bool

    def show(self, page: Page) -> None:
        system_table(page, self.systems[: None if self.all_wanted else SYSTEMS_PAGE])
        if not self.all_wanted and (more := self.charted - SYSTEMS_PAGE) > 0:
            page.say(f"{more:,} more are farther off. See: systems --all")


@command("systems", topic="Flying", example="systems --where jump_number<=2")
def systems(
    context: Context, *, all_: Annotated[bool, Unpaged("show more than the nearest")] = False
) -> ListPart[Systems]:
    """List the systems on your chart, nearest first.

    Jump is the drive rating that would reach each in one Jump. Fuel is the best grade that
    its port sells, or wild if it must be scooped. Pop is a power of ten: 6 is millions. A ?
    marks a contact, of which you know nothing more until you visit. Without --all, the JSON
    stops at the nearest 1,000, or at the 200th that is surveyed.
    """
    chart = known.chart_of(context.captain.id, context.now)
    heard = Affiliations(context.captain.id, context.now)
    nearest = chart.by_distance(context.ship.position)
    if all_:
        listed = [system for system, _ in nearest]
    else:
        listed, surveyed = [], 0
        for system, _ in islice(nearest, MOST_LISTED):
            listed.append(system)
            if (surveyed := surveyed + system.surveyed) == MOST_SURVEYED:
                break
    origin = Origin.of(context.ship)

    def read(some: Sequence[ChartedSystem]) -> Systems:
        rows = [system_row(origin, heard, system) for system in some]
        return Systems(rows, len(chart.entries), all_)

    return in_parts(listed, read, uses_caches=True) if all_ else ListPart(read(listed))


class Dossier(Result, frozen=True):
    summary: SystemRow
    polity: str | None
    """The system's polity, which is known only once its chart is public."""
    board: str | None
    world: str
    profile: Profile
    inhabitants: int
    description: Description
    trade_classes: list[str]
    port: Port
    stars: tuple[Star, ...]
    bodies: tuple[Body, ...]
    moons_wanted: bool
    has_depot: bool = False
    """Whether the captain knows of a polity's fuel depot here."""

    def show(self, page: Page) -> None:
        summary, profile, about = self.summary, self.profile, self.description
        away = f"{summary.distance_pc:.2f} pc away, Jump-{summary.jump_number}"
        page.heading(f"{summary.name}: {away if summary.jump_number else 'you are here'}")
        page.field("At", f"{coordinates(summary.position_pc)} pc from Sol")
        board = f", home of {self.board}" if self.board else ""
        page.field("Polity", (self.polity or "not known while its chart is private") + board)
        page.field("Stars", ", ".join(star.spectral_type for star in self.stars))
        page.field(
            "World",
            f"{self.world}, {summary.uwp}. Size {profile.size}: {about.diameter_km:,} km, "
            f"{about.gravity_g:g} g",
        )
        air = about.atmosphere.lower() + (", tainted" if about.tainted else "")
        needs = f" (needs {' and '.join(map(words, about.protection))})" if about.protection else ""
        low, high = about.hydrographics_percent
        page.field(
            "",
            f"Atmosphere {profile.atmosphere}: {air}{needs}. "
            f"Hydrographics {profile.hydrographics}: {low}-{high}% liquid",
        )
        if self.inhabitants:
            page.field("People", f"Population {profile.population}: about {self.inhabitants:,}")
            page.field("", f"Government {profile.government}: {about.government.lower()}")
            page.field(
                "",
                f"Law {profile.law}: {about.law_band.lower()}. "
                f"TL{profile.tech_level}: {about.tech_level}",
            )
        else:
            page.field("People", "none")
        page.field("Trade", ", ".join(self.trade_classes) or "no trade codes")
        page.field("Port", f"Class {profile.starport}, {self.port.quality.lower()}{self._services}")
        if self.has_depot:
            page.field("Depot", "unrefined fuel, kept for a polity's route to Sol")
        page.blank()
        self._show_bodies(page)

    @property
    def _services(self) -> str:
        port = self.port
        offered = {
            "refined fuel": port.refined_fuel,
            "unrefined fuel": port.unrefined_fuel,
            "provisions": port.chandlery,
            "tapes": port.sells_tapes,
            f"repair shop to TL{self.profile.tech_level}": port.repair_shop,
            f"yard to {port.yard_max_tons:,} t": port.yard_max_tons,
            f"Medical-{port.medical}": port.medical,
            "ordnance": port.ordnance,
            "hiring hall": port.personnel,
            "bank": port.banking,
            "authority office": port.authority,
        }
        names = [name for name, present in offered.items() if present]
        return ": " + ", ".join(names) if names else ""

    def _show_bodies(self, page: Page) -> None:
        columns = (
            Column("Body", wraps=True),
            Column("Kind"),
            Column("AU", right=True),
            Column("Notes", optional=True),
            Column("Km across", right=True, optional=True),
        )
        rows = []
        for body in self.bodies:
            moon = body.kind is BodyKind.MOON
            notes = {
                "primary": body.is_primary,
                f"Pop {body.population}": body.population and not body.is_primary,
                "water or ice": body.wilderness_fuel,
                f"moons: {(moons := sum(b.parent == body.name for b in self.bodies))}": moons,
            }
            if self.moons_wanted or not moon:
                orbit = "" if moon else f"{body.orbit_km / KM_PER_AU:.3g}"
                noted = ", ".join(note for note, holds in notes.items() if holds)
                rows.append((body.name, words(body.kind), orbit, noted, f"{body.diameter_km:,.0f}"))
        page.table(columns, rows)


@command("system", topic="Flying", example="system Barnard's Star")
def system(
    context: Context,
    name: Annotated[str | None, system_argument("by default, where you are")] = None,
    *,
    moons: Annotated[bool, Flag("list the moons too")] = False,
) -> Dossier:
    """Describe a system: its world, port and bodies."""
    entry = system_or_here(context, name)
    if not entry.surveyed:
        raise OnlyCharted(
            entry.name, round(parsecs_to(context, entry), 2), coordinates(entry.position_pc)
        )
    found = atlas.system(entry.id)
    contents = planetary_system(found)
    heard = Affiliations(context.captain.id, context.now)
    profile, polity = found.profile, heard.of(found.id)
    return Dossier(
        summary=system_row(Origin.of(context.ship), heard, entry),
        polity=heard.title_of(found.id),
        board=polity.board if polity else None,
        world=contents.primary_world.name,
        profile=profile,
        inhabitants=found.profile.inhabitants,
        description=describe(profile),
        trade_classes=[code.name for code in trade_codes(found.profile)],
        port=atlas.port(found.id),
        stars=contents.stars,
        bodies=contents.bodies,
        moons_wanted=moons,
        has_depot=entry.sells_fuel and not atlas.port(found.id).sells_fuel,
    )


class Sailing(Struct, frozen=True):
    destination: str
    vessel: str
    departs_at: Seconds
    arrives_at: Seconds
    period_seconds: Seconds


class Sailings(Result, frozen=True):
    rows_field = "sailings"
    sailings: list[Sailing]

    def show(self, page: Page) -> None:
        columns = (
            Column("To"),
            Column("Leaves"),
            Column("Vessel", optional=True),
            Column("Every", optional=True),
        )
        rows = (
            (s.destination, page.calendar.moment(s.departs_at), s.vessel, span(s.period_seconds))
            for s in self.sailings
        )
        page.table(columns, rows)
        page.say(f"Each carries the mail, and takes {span(LEG)} of game time.")


@command("services", topic="Flying", when=DOCKED, example="services")
def services(context: Context) -> Sailings:
    """Show the next scheduled carrier to each neighbour.

    No news outruns the ships that carry it. Your filings and your pay ride on these.
    """
    sailings = []
    surveyed, gaps = known.timetable_of(context.captain.id, context.now)
    for line in departures(berth.docked_at(context.ship).id):
        # Listing a service before it opens would reveal another captain's visit to its far end.
        posted = line.opens <= context.now or line.destination_id in surveyed
        if not (posted and known.is_charted(context.captain.id, line.destination_id, context.now)):
            continue
        leaves = line.next_departure(context.now, gaps)
        name = atlas.system(line.destination_id).name
        vessel = vessel_of(context.universe, line, leaves)
        sailings.append(Sailing(name, vessel, leaves, leaves + LEG, line.period))
    return Sailings(sorted(sailings, key=lambda sailing: sailing.departs_at))
