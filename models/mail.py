"""Letters and broadcasts, what each captain has had from the beacons, and radio."""

from msgspec import Struct
from peewee import BigIntegerField, BlobField, BooleanField, IntegerField, Query, TextField

from models.people import Captain
from models.rows import NamedRow, PackedField, Row, Select, refers_to, select_rows, select_tuples
from models.ships import Ship

RECEIPT = "receipt"


class Letter(Row):
    """The columns route it; only the signed envelope is believed."""

    code = TextField(index=True)
    kind = TextField()
    sender = TextField()
    addressee = TextField()
    written = BigIntegerField()
    origin_id = BigIntegerField(null=True, constraints=refers_to("system"))
    dispatched = BigIntegerField(null=True)
    """None while it waits aboard for a beacon. Its envelope is then unsigned."""
    life = BigIntegerField(null=True)
    """Seconds from dispatch. An obligation has none."""
    held_at_id = BigIntegerField(null=True, constraints=refers_to("system"))
    """The only system where it can be collected, if it is sent to one."""
    envelope = BlobField()
    signature = BlobField(default=b"")
    copy = BlobField(null=True)
    """A sealed body, sealed again for its sender."""

    awaited_at_id = BigIntegerField(null=True, index=True, constraints=refers_to("system"))
    """Where its addressee is, until it arrives there."""
    closed = BigIntegerField(null=True)
    """When it was received, refused or expired."""
    received_at_id = BigIntegerField(null=True, constraints=refers_to("system"))
    """Set only if it was accepted."""
    read = BooleanField(default=False)
    receipted = BigIntegerField(null=True)
    """When it was received, once its sender has been told."""

    class Meta:
        indexes = (
            (("addressee", "closed"), False),
            (("addressee", "dispatched"), False),
            (("sender", "dispatched"), False),
        )


class Receipt(NamedRow):
    """An envelope that has been acted on. `id` is its serial."""


class Parting(Struct, frozen=True):
    """Where and when a captain last set out, and what they then held from the beacons."""

    system_id: int | None
    position: tuple[float, float, float]
    time: int
    beacons: tuple[tuple[int, int], ...] = ()
    set_down: int = 0
    """When someone else landed them at a port."""


class Mailbox(Row):
    """`id` is the captain's."""

    beacons = PackedField(tuple[tuple[int, int], ...], default=())
    """Systems left, and when, that hold something which later ones did not."""
    left = PackedField(tuple[Parting, ...], default=())
    """One, from setting out until the next beacon."""
    following = PackedField(tuple[Parting, ...], default=())
    """Records that are coming after the captain by mail."""
    takes_bags = BooleanField(default=True)


class Mailbag(Row):
    """`id` is the ship's."""

    origin_id = BigIntegerField(constraints=refers_to("system"))
    departed = BigIntegerField()
    envelopes = IntegerField()


class StandingFiling(Row):
    """A captain's public return, which spreads as news does."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    origin_id = BigIntegerField(constraints=refers_to("system"))
    dispatched = BigIntegerField(index=True)
    ship_name = TextField()
    worth = BigIntegerField()
    discoveries = IntegerField()


class Transmission(Row):
    system_id = BigIntegerField(constraints=refers_to("system"))
    captain_id = BigIntegerField(constraints=refers_to("captain"))
    ship_name = TextField()
    time = BigIntegerField()
    text = TextField()

    class Meta:
        indexes = ((("captain_id", "time"), False),)


class Reception(Row):
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    transmission_id = BigIntegerField(index=True, constraints=refers_to("transmission"))
    time = BigIntegerField()


class Block(Row):
    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    player_id = BigIntegerField(index=True, constraints=refers_to("player"))


@select_rows
def letters_awaiting(addressee: str, /) -> Select[Letter]:
    mine = Letter.select().where(Letter.addressee == addressee, Letter.closed.is_null())
    return mine.order_by(Letter.id)


@select_rows
def letters_awaited_at(system_id: int, /) -> Select[Letter]:
    return Letter.select().where(Letter.awaited_at_id == system_id).order_by(Letter.id)


@select_rows
def letters_aboard(sender: str, /) -> Select[Letter]:
    unsent = Letter.select().where(Letter.sender == sender, Letter.dispatched.is_null())
    return unsent.order_by(Letter.id)


@select_rows
def letters_received(addressee: str, most: int, /) -> Select[Letter]:
    mine = Letter.select().where(Letter.addressee == addressee, Letter.closed.is_null(False))
    accepted = mine.where(Letter.received_at_id.is_null(False))
    return accepted.order_by(Letter.closed.desc(), Letter.id.desc()).limit(most)


@select_rows
def letters_sent(sender: str, since: int, most: int, /) -> Select[Letter]:
    """Receipts go by themselves, and are left out."""
    own = Letter.select().where(Letter.sender == sender, Letter.kind != RECEIPT)
    mine = own.where(Letter.dispatched >= since)
    return mine.order_by(Letter.dispatched.desc(), Letter.id.desc()).limit(most)


@select_tuples
def received_before(addressee: str, time: int, letter_id: int, most: int, /) -> Query:
    """The time, id and code of each accepted letter before this one, latest first."""
    mine = Letter.select(Letter.closed, Letter.id, Letter.code).where(
        Letter.addressee == addressee, Letter.received_at_id.is_null(False)
    )
    earlier = mine.where(Letter.closed <= time, (Letter.closed < time) | (Letter.id < letter_id))
    return earlier.order_by(Letter.closed.desc(), Letter.id.desc()).limit(most)


@select_tuples
def sent_before(sender: str, time: int, letter_id: int, most: int, /) -> Query:
    """The time, id and code of each letter dispatched before this one, latest first."""
    sent = Letter.dispatched
    own = Letter.select(sent, Letter.id, Letter.code).where(
        Letter.sender == sender, Letter.kind != RECEIPT
    )
    earlier = own.where(sent <= time, (sent < time) | (Letter.id < letter_id))
    return earlier.order_by(sent.desc(), Letter.id.desc()).limit(most)


@select_rows
def letters_coded(code: str, /) -> Select[Letter]:
    return Letter.select().where(Letter.code == code).order_by(Letter.id)


@select_tuples
def dispatches_to(addressee: str, since: int, /) -> Query:
    """The id, origin and dispatch of each, latest first."""
    mine = Letter.select(Letter.id, Letter.origin_id, Letter.dispatched)
    recent = mine.where(Letter.addressee == addressee, Letter.dispatched >= since)
    return recent.order_by(Letter.dispatched.desc(), Letter.id.desc())


@select_tuples
def standings_since(since: int, /) -> Query:
    """The id, captain, origin, dispatch and worth of each, oldest first."""
    s = StandingFiling
    columns = s.id, s.captain_id, s.origin_id, s.dispatched, s.worth
    return s.select(*columns).where(s.dispatched >= since).order_by(s.dispatched, s.id)


@select_tuples
def newest_standing() -> Query:
    return StandingFiling.select(StandingFiling.id).order_by(StandingFiling.id.desc()).limit(1)


@select_tuples
def last_standing(captain_id: int, /) -> Query:
    s = StandingFiling
    return s.select(s.dispatched).where(s.captain_id == captain_id).order_by(s.id.desc()).limit(1)


@select_tuples
def transmissions_since(captain_id: int, since: int, /) -> Query:
    t = Transmission
    return t.select(t.id).where(t.captain_id == captain_id, t.time > since)


@select_tuples
def player_ships_in(system_id: int, /) -> Query:
    """The captain, ship and phase of each ship there that has its captain aboard."""
    ships = Ship.select(Ship.captain_id, Ship.id, Ship.phase)
    commanded = ships.join(
        Captain, on=(Captain.id == Ship.captain_id) & (Captain.ship_id == Ship.id)
    )
    return commanded.where(Ship.system_id == system_id).order_by(Ship.captain_id)


@select_tuples
def receptions_of(captain_id: int, most: int, /) -> Query:
    mine = Reception.select(Reception.transmission_id, Reception.time)
    return mine.where(Reception.captain_id == captain_id).order_by(Reception.id.desc()).limit(most)


@select_tuples
def forget_receptions(transmission_id: int, /) -> Query:
    """Receptions are only ever read as tuples, so no shared row is left stale."""
    query: Query = Reception.delete().where(Reception.transmission_id == transmission_id)
    return query


@select_rows
def blocks_by(captain_id: int, /) -> Select[Block]:
    return Block.select().where(Block.captain_id == captain_id).order_by(Block.id)


@select_rows
def blocks_of(player_id: int, /) -> Select[Block]:
    return Block.select().where(Block.player_id == player_id).order_by(Block.id)
