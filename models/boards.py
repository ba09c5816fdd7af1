"""Bulletin boards, the coordinators of their leagues, and the callers they vouch for."""

from peewee import BigIntegerField, TextField

from models.rows import NamedRow, Row, Select, refers_to, select_row, select_rows


class Coordinator(NamedRow):
    """The login that acts for a league. `id` is its tag, in capitals."""

    league_id = BigIntegerField(unique=True, constraints=refers_to("league"))
    key = TextField(null=True)


class Board(NamedRow):
    """`id` is its tag, in capitals. Keys are fingerprints. Its name is kept with its polity."""

    polity_id = BigIntegerField(unique=True, constraints=refers_to("polity"))
    door_key = TextField()
    sysop_key = TextField()
    nodes = BigIntegerField()
    """How many callers may play at once."""
    disabled_by = TextField(null=True)
    disabled_why = TextField(default="")


class BbsUser(Row):
    """Who a player is on their board. `id` is the player's. A retired player has none."""

    board_id = TextField()
    user = TextField(null=True)
    """The board's number or key for them. With none, the alias is the key."""
    handle = TextField()
    """Their alias. peewee has a use for that name."""
    folded_handle = TextField()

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
def seat_named(tag: str, folded_handle: str, /) -> Select[BbsUser]:
    return BbsUser.select().where(BbsUser.board_id == tag, BbsUser.folded_handle == folded_handle)
