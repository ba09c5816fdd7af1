"""Star systems, the space that has been resolved, and each captain's chart of both.

Stars and bodies follow from a system's seed and profile, so they have no rows.
"""

from typing import Any

from peewee import (
    BigIntegerField,
    BooleanField,
    DoubleField,
    Query,
    SmallIntegerField,
    TextField,
    fn,
)

from models.rows import Row, Select, refers_to, select_row, select_tuples


class System(Row):
    """A star system, with the profile of its primary world."""

    name = TextField()
    x_pc = DoubleField()
    """The parsecs coreward of Sol. `y_pc` is spinward, and `z_pc` is north."""
    y_pc = DoubleField()
    z_pc = DoubleField()
    cell = BigIntegerField(index=True)
    """The number of the cube of space that holds it, for finding its neighbours."""
    seed = BigIntegerField()
    """The seed from which its stars and bodies are generated."""
    # The accepted profile is stored, so that no change to the generator can reroll it.
    starport = TextField()
    size = SmallIntegerField()
    atmosphere = SmallIntegerField()
    hydrographics = SmallIntegerField()
    population = SmallIntegerField()
    government = SmallIntegerField()
    law = SmallIntegerField()
    tech_level = SmallIntegerField()
    population_multiplier = SmallIntegerField()
    published_at = BigIntegerField(null=True)
    """The game second at which it entered the public charts. None if it was not created public.

    A later publication is a `Disclosure`.
    """
    visited_at = BigIntegerField(null=True)
    """The game second of its first visit. None if it has not been visited."""
    # These two are stored at the first visit, so that a route search need not lay out any planets.
    locus_km = BigIntegerField(null=True)
    """The kilometres from the primary world to space that is clear to Jump. None until measured."""
    source_km = BigIntegerField(null=True)
    """The kilometres from the best source of frontier fuel to space that is clear to Jump.

    None until measured, or if the system has no such source.
    """


# Few systems are ever visited or published: listing them must not scan the frontier.
for _name, _column in (("visited", System.visited_at), ("published", System.published_at)):
    System.add_index(System.index(System.id, name=f"system_{_name}", where=_column.is_null(False)))


class ResolvedSphere(Row):
    """A sphere whose stars have all been generated. No cube that touches it ever gains a star."""

    x_pc = DoubleField()
    y_pc = DoubleField()
    z_pc = DoubleField()
    radius_pc = DoubleField()


class ChartEntry(Row):
    """A system on a captain's own chart, beyond what the public charts show."""

    captain_id = BigIntegerField(constraints=refers_to("captain"))
    system_id = BigIntegerField(constraints=refers_to("system"))
    surveyed = BooleanField()
    """Whether the captain has its survey, and not only its position."""
    time = BigIntegerField()
    """The game second at which it was charted."""

    class Meta:
        indexes = ((("captain_id", "system_id"), True),)


class SurveyPoint(Row):
    """A point from which a captain has surveyed the space around."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    x_pc = DoubleField()
    y_pc = DoubleField()
    z_pc = DoubleField()

    class Meta:
        table_name = "sounding"


def charted_columns() -> tuple[Any, ...]:
    """Return the columns of `System` that a chart needs, in the order in which it reads them."""
    s = System
    return s.id, s.name, s.x_pc, s.y_pc, s.z_pc, s.starport, s.population, s.locus_km, s.source_km


@select_tuples
def visited_positions() -> Query:
    """Return the id, x, y, z and time of first visit of every visited system, by id."""
    return (
        System.select(System.id, System.x_pc, System.y_pc, System.z_pc, System.visited_at)
        .where(System.visited_at.is_null(False))
        .order_by(System.id)
    )


@select_tuples
def positions_in(first_cell: int, last_cell: int, /) -> Query:
    """Return the id, x, y and z of every system in a range of cells, both ends included."""
    s = System
    return s.select(s.id, s.x_pc, s.y_pc, s.z_pc).where(s.cell.between(first_cell, last_cell))


@select_tuples
def last_system_id() -> Query:
    return System.select(System.id).order_by(System.id.desc()).limit(1)


@select_tuples
def spheres_reaching(x_pc: float, y_pc: float, z_pc: float, parsecs: float, /) -> Query:
    """Return the x, y, z and radius of each resolved sphere within `parsecs` of a point."""
    s = ResolvedSphere
    x, y, z, reach = s.x_pc - x_pc, s.y_pc - y_pc, s.z_pc - z_pc, s.radius_pc + parsecs
    return s.select(s.x_pc, s.y_pc, s.z_pc, s.radius_pc).where(
        x * x + y * y + z * z <= reach * reach
    )


@select_tuples
def spheres_after(sphere_id: int, /) -> Query:
    s = ResolvedSphere
    return s.select(s.x_pc, s.y_pc, s.z_pc, s.radius_pc).where(s.id > sphere_id)


@select_tuples
def last_sphere_id() -> Query:
    return ResolvedSphere.select(ResolvedSphere.id).order_by(ResolvedSphere.id.desc()).limit(1)


@select_tuples
def every_system() -> Query:
    """Return every system's id, x, y, z, whether it is visited, Population and TL, by id."""
    s = System
    facts = s.visited_at.is_null(False), s.population, s.tech_level
    return s.select(s.id, s.x_pc, s.y_pc, s.z_pc, *facts).order_by(s.id)


@select_tuples
def published_systems() -> Query:
    """Return the `charted_columns` of every system that was created public, by id."""
    return (
        System.select(*charted_columns())
        .where(System.published_at.is_null(False))
        .order_by(System.id)
    )


@select_tuples
def systems_charted_by(captain_id: int, /) -> Query:
    """Return the `charted_columns` of each system on a captain's chart, then its `surveyed`."""
    entry = ChartEntry
    joined = System.select(*charted_columns(), entry.surveyed).join(
        entry, on=entry.system_id == System.id
    )
    return joined.where(entry.captain_id == captain_id).order_by(entry.system_id)


@select_tuples
def largest_charts(fewest_entries: int, most: int, /) -> Query:
    """Return up to `most` captains' ids, largest chart first, down to `fewest_entries`."""
    captains, size = ChartEntry.select(ChartEntry.captain_id), fn.COUNT(ChartEntry.id)
    large = captains.group_by(ChartEntry.captain_id).having(size >= fewest_entries)
    return large.order_by(size.desc()).limit(most)


@select_row
def chart_entry(captain_id: int, system_id: int, /) -> Select[ChartEntry]:
    entry = ChartEntry
    return entry.select().where(entry.captain_id == captain_id, entry.system_id == system_id)


@select_tuples
def survey_points_of(captain_id: int, /) -> Query:
    s = SurveyPoint
    return s.select(s.x_pc, s.y_pc, s.z_pc).where(s.captain_id == captain_id)
