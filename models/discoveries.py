"""Charts that have been made public, and claims to have found a system."""

import enum

from peewee import BigIntegerField, Query, TextField

from models.rows import EnumField, Row, Select, refers_to, select_rows, select_tuples
from models.worlds import System, charted_columns


class Disclosure(Row):
    """The publication of a system's chart, which is known wherever its broadcast has arrived."""

    system_id = BigIntegerField(index=True, constraints=refers_to("system"))
    origin_id = BigIntegerField(constraints=refers_to("system"))
    """The system from which the chart was broadcast."""
    dispatched = BigIntegerField()
    """The game second at which the chart was broadcast."""
    captain_id = BigIntegerField(null=True, constraints=refers_to("captain"))
    """The captain who published the chart. None for the charts that a new polity publishes."""


# The progress of a claim to a discovery. Players see the docstring, in `help --json`.
class ClaimState(enum.StrEnum):
    """The state of a discovery claim, as far as the captain knows."""

    NONE = "none"
    FILED = "filed"
    AWARDED = "awarded"
    REFUSED = "refused"


class Observation(Row):
    """A captain's own survey of a frontier system."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    system_id = BigIntegerField(constraints=refers_to("system"))
    ship_name = TextField()
    time = BigIntegerField()
    """The game second at which the survey was made."""
    claim = EnumField(ClaimState, default=ClaimState.NONE)
    claimed_from_id = BigIntegerField(null=True, constraints=refers_to("system"))
    """The system whose beacon took the latest filing of the claim.

    None if no claim has been filed, or if the latest was written between systems.
    """
    shared = BigIntegerField(default=0)
    """The number of captains with whom the survey has been shared."""


class Discovery(Row):
    """Earth's award of a system's discovery to a captain. `id` is the system's."""

    captain_id = BigIntegerField(constraints=refers_to("captain"))
    judged = BigIntegerField()
    """The game second at which Earth made the award."""


@select_tuples
def all_disclosures() -> Query:
    """Return the system, origin and dispatch time of every disclosure, oldest first."""
    d = Disclosure
    return d.select(d.system_id, d.origin_id, d.dispatched).order_by(d.id)


@select_rows
def disclosures_of(system_id: int, /) -> Select[Disclosure]:
    return Disclosure.select().where(Disclosure.system_id == system_id).order_by(Disclosure.id)


@select_rows
def observations_by(captain_id: int, /) -> Select[Observation]:
    return Observation.select().where(Observation.captain_id == captain_id).order_by(Observation.id)


@select_rows
def observations_of(captain_id: int, system_id: int, /) -> Select[Observation]:
    o = Observation
    return o.select().where(o.captain_id == captain_id, o.system_id == system_id)


@select_tuples
def disclosed_systems() -> Query:
    """Return the `charted_columns` of every system whose chart has been disclosed."""
    disclosed = Disclosure.select(Disclosure.system_id)
    return System.select(*charted_columns()).where(System.id.in_(disclosed))
