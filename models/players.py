"""The people at the terminals, as distinct from their captains."""

import enum
from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from peewee import BigIntegerField, BooleanField, Query, TextField, fn

from models.rows import (
    EnumField,
    NamedRow,
    PackedField,
    Row,
    Select,
    refers_to,
    select_row,
    select_rows,
    select_tuples,
)


class Preferences(Struct, frozen=True, omit_defaults=True):
    """None leaves a choice to what the terminal reports."""

    timezone: str = "UTC"
    charset: str | None = None
    colour: bool | None = None
    cursor: bool | None = None
    columns: int | None = None
    pager: bool = True
    status_line: bool = True
    hold_routes: bool = False
    hold_task_routes: bool = False
    """Whether new plans of each type get Hold checkpoints in place of Through."""
    aliases: Mapping[str, str] = {}


class Sanction(Struct, frozen=True):
    by: str
    why: str


class Sanctions(Struct, frozen=True, omit_defaults=True):
    mute: Sanction | None = None
    suspension: Sanction | None = None


class Player(Row):
    name = TextField()
    folded_name = TextField(unique=True)
    signing_name = TextField(null=True, unique=True)
    """In signed mail, for a board's caller, whose name may change."""
    preferences = PackedField(Preferences, default=Preferences())
    sanctions = PackedField(Sanctions, default=Sanctions())
    notices = BigIntegerField(default=0)
    """The cursor of the latest notice."""
    notices_seen = BigIntegerField(default=0)
    retries = BigIntegerField(default=0)
    """The number of the latest retry record."""
    home_polity_id = BigIntegerField(null=True, constraints=refers_to("polity"))
    """A direct player has none, and begins at Sol."""


class History(Row):
    """Lines typed at the prompt, oldest first. `id` is the player's."""

    lines = PackedField(tuple[str, ...], default=())


class CredentialKind(enum.StrEnum):
    KEY = "key"
    PASSWORD = "password"
    BOARD = "board"
    """A BBS vouches for the player."""


class Credential(NamedRow):
    """`id` is the player's folded name, a space, and the fingerprint."""

    player_id = BigIntegerField(index=True, constraints=refers_to("player"))
    kind = EnumField(CredentialKind)
    fingerprint = TextField()
    password_hash = TextField(default="")
    label = TextField(default="")
    read_only = BooleanField(default=False)


class Invitation(NamedRow):
    """`id` is the digest of an unused code."""

    note = TextField(default="")


class Action(Row):
    """Something that the operator or a sysop did."""

    time = BigIntegerField()
    unix_time = BigIntegerField()
    actor = TextField()
    action = TextField()
    subject = TextField()
    note = TextField()


class NoticeRow(Row):
    player_id = BigIntegerField(constraints=refers_to("player"))
    cursor = BigIntegerField()
    time = BigIntegerField()
    code = TextField()
    facts = PackedField(Mapping[str, Any])

    class Meta:
        table_name = "notice"
        indexes = ((("player_id", "cursor"), True),)


class Listing(Row):
    """The rows that a player last saw numbered. `id` is the player's."""

    kind = TextField()
    entries = PackedField(tuple[tuple[str, ...], ...])


class Retry(NamedRow):
    """The first success under a `--once` key. `id` is the folded name, a space, and the key."""

    player_id = BigIntegerField(constraints=refers_to("player"))
    number = BigIntegerField()
    request_digest = TextField()
    time = BigIntegerField()
    result = TextField()
    """Empty once it has been dropped to save room."""

    class Meta:
        indexes = ((("player_id", "number"), True),)


class StorageUse(NamedRow):
    """What a player or a sysop has made the server store. `id` is the folded login name."""

    added_bytes = BigIntegerField(default=0)
    """How much of the allowance was in use at `counted_at`."""
    counted_at = BigIntegerField(default=0)
    answer_bytes = BigIntegerField(default=0)
    """The size of the long answers in the player's retry records."""
    answers_dropped_through = BigIntegerField(default=0)
    """The number of the latest retry record whose answer has been dropped."""


class RollRow(Row):
    """A roll that its player may know."""

    player_id = BigIntegerField(index=True, constraints=refers_to("player"))
    time = BigIntegerField()
    rule = TextField()
    actor = TextField()
    faces = PackedField(tuple[int, ...])
    modifiers = PackedField(tuple[tuple[str, int], ...])
    target = BigIntegerField()
    outcome = TextField()

    class Meta:
        table_name = "roll"


@select_row
def player_named(folded_name: str, /) -> Select[Player]:
    return Player.select().where(Player.folded_name == folded_name)


@select_row
def player_signing_as(name: str, /) -> Select[Player]:
    return Player.select().where(Player.signing_name == name)


@select_rows
def all_players() -> Select[Player]:
    return Player.select().order_by(Player.folded_name)


@select_rows
def all_invitations() -> Select[Invitation]:
    return Invitation.select().order_by(Invitation.note, Invitation.id)


@select_tuples
def count_of_actions() -> Query:
    """None is ever deleted, so the last id is their number."""
    return Action.select(fn.COALESCE(fn.MAX(Action.id), 0))


@select_rows
def actions_between(first_id: int, last_id: int, /) -> Select[Action]:
    return Action.select().where(Action.id.between(first_id, last_id)).order_by(Action.id)


@select_rows
def credentials_of(player_id: int, /) -> Select[Credential]:
    return Credential.select().where(Credential.player_id == player_id).order_by(Credential.id)


@select_rows
def retries_through(player_id: int, number: int, /) -> Select[Retry]:
    return Retry.select().where(Retry.player_id == player_id, Retry.number <= number)


@select_row
def next_long_answer(player_id: int, after_number: int, longer_than: int, /) -> Select[Retry]:
    later = Retry.select().where(Retry.player_id == player_id, Retry.number > after_number)
    return later.where(fn.LENGTH(Retry.result) > longer_than).order_by(Retry.number).limit(1)


@select_rows
def notices_after(player_id: int, cursor: int, most: int, /) -> Select[NoticeRow]:
    mine = NoticeRow.select().where(NoticeRow.player_id == player_id, NoticeRow.cursor > cursor)
    return mine.order_by(NoticeRow.cursor).limit(most)


@select_rows
def latest_rolls(player_id: int, most: int, /) -> Select[RollRow]:
    mine = RollRow.select().where(RollRow.player_id == player_id)
    return mine.order_by(RollRow.id.desc()).limit(most)
