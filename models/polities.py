"""The home polities of boards, their member systems, and leagues. The Federation has no row."""

from typing import NamedTuple

from peewee import BigIntegerField, Query, SmallIntegerField, TextField

from models.rows import PackedField, Row, Select, refers_to, select_rows, select_tuples


class League(Row):
    """A named group of boards."""

    name = TextField()


class Policy(NamedTuple):
    """A capital's order: the two orientations, each from 0 to 100."""

    ordered: int
    trade_combat: int
    chaos_order: int


class Polity(Row):
    name = TextField()
    board = TextField()
    """The name of the BBS whose home it is, as charts show it."""
    league_id = BigIntegerField(null=True, constraints=refers_to("league"))
    capital_id = BigIntegerField(constraints=refers_to("system"))
    policies = PackedField(tuple[Policy, ...])
    """Oldest first, from the founding."""
    route = PackedField(tuple[int, ...])
    """The contact route: from the first system outside it, to Sol."""
    headline_id = BigIntegerField(null=True, constraints=refers_to("letter"))
    """The news of its founding."""


class Membership(Row):
    """`id` is the system's."""

    polity_id = BigIntegerField(index=True, constraints=refers_to("polity"))
    rolled_law = SmallIntegerField()
    """Before any policy shifted it."""
    policy = BigIntegerField(default=0)
    """Which of the polity's policies has arrived, counted from 0."""


@select_rows
def all_leagues() -> Select[League]:
    return League.select().order_by(League.id)


@select_rows
def all_polities() -> Select[Polity]:
    return Polity.select().order_by(Polity.id)


@select_tuples
def all_memberships() -> Query:
    """The system, polity and policy of each, by system."""
    m = Membership
    return m.select(m.id, m.polity_id, m.policy).order_by(m.id)


@select_tuples
def all_capitals() -> Query:
    """The system and league of each polity."""
    return Polity.select(Polity.capital_id, Polity.league_id).order_by(Polity.id)
