"""Star systems. Stars and bodies follow from the seed and profile, so they have no rows."""

from peewee import BigIntegerField, DoubleField, Query, SmallIntegerField, TextField

from models.rows import Row, select_tuples


class System(Row):
    name = TextField()
    x_pc = DoubleField()
    y_pc = DoubleField()
    z_pc = DoubleField()
    seed = BigIntegerField()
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
    visited_at = BigIntegerField(null=True)


# Few systems are ever visited: listing them must not scan the frontier.
System.add_index(
    System.index(System.id, name="system_visited", where=System.visited_at.is_null(False))
)


@select_tuples
def visited_positions() -> Query:
    """The id, x, y and z of every visited system, by id."""
    return (
        System.select(System.id, System.x_pc, System.y_pc, System.z_pc)
        .where(System.visited_at.is_null(False))
        .order_by(System.id)
    )
