"""Bulletin boards, the coordinators of their leagues, and the callers they vouch for."""

from peewee import BigIntegerField, TextField

from models.rows import NamedRow, Row, Select, refers_to, select_row, select_rows


class Coordinator(NamedRow):
    """The login that acts for a league. `id` is the league's tag, in capitals."""

    league_id = BigIntegerField(unique=True, constraints=refers_to("league"))
    key = TextField(null=True)
    """The fingerprint of the coordinator's SSH key. None if there is no key to log in with."""


class Board(NamedRow):
    """A BBS whose callers may play. `id` is its tag, in capitals. Its name is `Polity.board`."""

    polity_id = BigIntegerField(unique=True, constraints=refers_to("polity"))
    door_key = TextField()
    """The fingerprint of the SSH key that its door logs in with."""
    sysop_key = TextField()
    """The fingerprint of the SSH key that its sysop logs in with."""
    nodes = BigIntegerField()
    """The number of callers who may play at once."""
    disabled_by = TextField(null=True)
    """The name of whoever disabled the board. None while it is enabled."""
    disabled_why = TextField(default="")
    """The reason given for disabling the board. Empty while it is enabled."""


class BbsUser(Row):
    """A player's account on their BBS. `id` is the player's. A retired player has no row."""

    board_id = TextField()
    """The board's tag."""
    user = TextField(null=True)
    """The board's number or key for the caller. None if the alias alone identifies them."""
    handle = TextField()
    """The caller's alias. The column cannot be named `alias`, which peewee uses."""
    folded_handle = TextField()
    """The alias in the folded form by which aliases are compared."""

    class Meta:
        table_name = "seat"
        indexes = ((("board_id", "folded_handle"), True), (("board_id", "user"), True))


@select_rows
def all_boards() -> Select[Board]:
    return Board.select().order_by(Board.id)


@select_rows
def all_coordinators() -> Select[Coordinator]:
    return Coordinator.select().order_by(Coordinator.id)


@select_rows
def users_of(tag: str, /) -> Select[BbsUser]:
    return BbsUser.select().where(BbsUser.board_id == tag).order_by(BbsUser.folded_handle)


@select_row
def user_numbered(tag: str, user: str, /) -> Select[BbsUser]:
    return BbsUser.select().where(BbsUser.board_id == tag, BbsUser.user == user)


@select_row
def user_with_handle(tag: str, folded_handle: str, /) -> Select[BbsUser]:
    return BbsUser.select().where(BbsUser.board_id == tag, BbsUser.folded_handle == folded_handle)
