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
    """A player's settings. None leaves a choice to what the terminal reports."""

    timezone: str = "UTC"
    charset: str | None = None
    colour: bool | None = None
    cursor: bool | None = None
    columns: int | None = None
    pager: bool = True
    status_line: bool = True
    hold_routes: bool = False
    """Whether a new route gets Hold checkpoints in place of Through."""
    hold_task_routes: bool = False
    """Whether a new route for Tasks gets Hold checkpoints in place of Through."""
    aliases: Mapping[str, str] = {}


class Sanction(Struct, frozen=True):
    """The name of whoever muted or suspended a player, and their reason."""

    by: str
    why: str


class Sanctions(Struct, frozen=True, omit_defaults=True):
    """The sanctions on a player. Each is None unless it is in force."""

    mute: Sanction | None = None
    suspension: Sanction | None = None


class Player(Row):
    name = TextField()
    folded_name = TextField(unique=True)
    """The name in the folded form by which names are compared."""
    signing_name = TextField(null=True, unique=True)
    """The fixed name in the signed mail of a BBS caller, whose `name` may change.

    None for a direct player, who signs with `name`.
    """
    preferences = PackedField(Preferences, default=Preferences())
    sanctions = PackedField(Sanctions, default=Sanctions())
    notices = BigIntegerField(default=0)
    """The cursor of the player's latest notice."""
    notices_seen = BigIntegerField(default=0)
    """The cursor of the latest notice that the player has seen."""
    retries = BigIntegerField(default=0)
    """The number of the latest retry record."""
    home_polity_id = BigIntegerField(null=True, constraints=refers_to("polity"))
    """The polity of the player's BBS. None for a direct player, who begins at Sol."""


class History(Row):
    """The lines that a player has typed at the prompt, oldest first. `id` is the player's."""

    lines = PackedField(tuple[str, ...], default=())


class CredentialKind(enum.StrEnum):
    KEY = "key"
    PASSWORD = "password"
    BOARD = "board"
    """A BBS vouches for the player."""


class Credential(NamedRow):
    """A way for a player to log in. `id` is their folded name, a space, and the fingerprint."""

    player_id = BigIntegerField(index=True, constraints=refers_to("player"))
    kind = EnumField(CredentialKind)
    fingerprint = TextField()
    password_hash = TextField(default="")
    """The salted hash of a password. Empty for any other kind of credential."""
    label = TextField(default="")
    read_only = BooleanField(default=False)
    """Whether a login with it is barred from changing anything."""


class Invitation(NamedRow):
    """An invitation that has not been used. `id` is the digest of its code."""

    note = TextField(default="")


class Action(Row):
    """An entry in the log of what the operator and the sysops have done."""

    time = BigIntegerField()
    """The game second at which it was done."""
    unix_time = BigIntegerField()
    """The real time at which it was done, in seconds since 1970."""
    actor = TextField()
    action = TextField()
    subject = TextField()
    note = TextField()


class NoticeRow(Row):
    """A notice that was sent to a player."""

    player_id = BigIntegerField(constraints=refers_to("player"))
    cursor = BigIntegerField()
    """Its position among the player's notices, counted from 1."""
    time = BigIntegerField()
    """The game second at which it was sent."""
    code = TextField()
    """The code of the notice's class. `facts` holds its fields."""
    facts = PackedField(Mapping[str, Any])

    class Meta:
        table_name = "notice"
        indexes = ((("player_id", "cursor"), True),)


class Listing(Row):
    """The rows that a player last saw numbered. `id` is the player's."""

    kind = TextField()
    """The name of the listing, such as `work`."""
    entries = PackedField(tuple[tuple[str, ...], ...])
    """The identifiers that each numbered row stands for."""


class Retry(NamedRow):
    """The first success under a `--once` key. `id` is the folded name, a space, and the key."""

    player_id = BigIntegerField(constraints=refers_to("player"))
    number = BigIntegerField()
    """Its position among the player's retry records, counted from 1."""
    request_digest = TextField()
    """A digest of the command and its arguments, which a resend must match."""
    time = BigIntegerField()
    """The game second at which the command succeeded."""
    result = TextField()
    """The command's answer, in JSON. Empty once it has been dropped to save room."""

    class Meta:
        indexes = ((("player_id", "number"), True),)


class StorageUse(NamedRow):
    """The storage that a player or a sysop has used. `id` is the folded login name."""

    added_bytes = BigIntegerField(default=0)
    """The bytes of the allowance that were in use at `counted_at`."""
    counted_at = BigIntegerField(default=0)
    """The game second at which `added_bytes` was last brought up to date."""
    answer_bytes = BigIntegerField(default=0)
    """The size of the long answers in the player's retry records."""
    answers_dropped_through = BigIntegerField(default=0)
    """The number of the latest retry record whose answer has been dropped."""


class RollRow(Row):
    """A dice roll that its player is allowed to see."""

    player_id = BigIntegerField(index=True, constraints=refers_to("player"))
    time = BigIntegerField()
    """The game second at which it was rolled."""
    rule = TextField()
    """The name of what was rolled for, such as `mining`."""
    actor = TextField()
    """The name of whoever made the roll."""
    faces = PackedField(tuple[int, ...])
    modifiers = PackedField(tuple[tuple[str, int], ...])
    """The name and value of each DM."""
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
    """Count the logged actions. No action is ever deleted, so the last id is the count."""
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
    """Return the first retry record after a number whose answer exceeds a length, or None."""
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
