"""The home polities of boards, their member systems, and leagues. The Federation has no row."""

from typing import NamedTuple

from peewee import BigIntegerField, Query, TextField

from models.rows import PackedField, Row, Select, refers_to, select_rows, select_tuples


class League(Row):
    """A named group of boards."""

    name = TextField()


class Policy(NamedTuple):
    """A capital's order that sets its polity's two orientations."""

    ordered: int
    """The game second at which the order was given."""
    trade_combat: int
    """The leaning from trade, 0, to combat, 100."""
    chaos_order: int
    """The leaning from chaos, 0, to order, 100."""


class Polity(Row):
    """The group of systems that is home to the callers of one BBS."""

    name = TextField()
    board = TextField()
    """The name of the BBS whose home it is, as charts show it."""
    league_id = BigIntegerField(null=True, constraints=refers_to("league"))
    """The league that its board belongs to. None if it is in no league."""
    capital_id = BigIntegerField(constraints=refers_to("system"))
    policies = PackedField(tuple[Policy, ...])
    """Every policy since the founding, oldest first."""
    route = PackedField(tuple[int, ...])
    """The ids of the systems on the contact route, from the first outside the polity to Sol."""
    headline_id = BigIntegerField(null=True, constraints=refers_to("letter"))
    """The letter that announced its founding. None until that is sent."""


class Membership(Row):
    """A system's membership of a polity. `id` is the system's."""

    polity_id = BigIntegerField(index=True, constraints=refers_to("polity"))
    policy = BigIntegerField(default=0)
    """The index in `Polity.policies` of the latest policy that has reached the system."""


@select_rows
def all_leagues() -> Select[League]:
    return League.select().order_by(League.id)


@select_rows
def all_polities() -> Select[Polity]:
    return Polity.select().order_by(Polity.id)


@select_tuples
def all_memberships() -> Query:
    """Return the system, polity and policy index of every membership, in order of system."""
    m = Membership
    return m.select(m.id, m.polity_id, m.policy).order_by(m.id)


@select_tuples
def all_capitals() -> Query:
    """Return the capital system and the league of every polity."""
    return Polity.select(Polity.capital_id, Polity.league_id).order_by(Polity.id)
