"""Letters and broadcasts, what each captain has had from the beacons, and radio."""

from msgspec import Struct
from peewee import BigIntegerField, BlobField, BooleanField, IntegerField, Query, TextField

from models.people import Captain
from models.rows import NamedRow, PackedField, Row, Select, refers_to, select_rows, select_tuples
from models.ships import Ship

RECEIPT = "receipt"


class Letter(Row):
    """A letter or a broadcast. The columns only route it: read it by `verification.verify`."""

    code = TextField(index=True)
    """The start of the envelope's serial, which players type. It need not be unique."""
    kind = TextField()
    """The tag of the message's class."""
    sender = TextField()
    """The sender's `Party.address`."""
    addressee = TextField()
    """The addressee's `Party.address`."""
    written = BigIntegerField()
    """The game second at which it was written."""
    origin_id = BigIntegerField(null=True, constraints=refers_to("system"))
    """The system from which it was dispatched. None until then."""
    dispatched = BigIntegerField(null=True)
    """The game second at which it was signed and sent. None while it waits aboard for a beacon."""
    life = BigIntegerField(null=True)
    """The seconds from its dispatch until it expires. None for an obligation, which never does."""
    held_at_id = BigIntegerField(null=True, constraints=refers_to("system"))
    """The only system where it can be collected. None if it is not held at one system."""
    envelope = BlobField()
    """The document, in the canonical form that is signed."""
    signature = BlobField(default=b"")
    """The signature of the envelope or, while the letter waits aboard, its `envelopes.stamp`."""
    copy = BlobField(null=True)
    """A second sealed copy, or None.

    A sealed letter has one of its body, for its sender. A notice has one of its enclosure, for its
    addressee, once it has been served.
    """

    awaited_at_id = BigIntegerField(null=True, index=True, constraints=refers_to("system"))
    """The system where its addressee is, until it arrives there. None if it is awaited nowhere."""
    closed = BigIntegerField(null=True)
    """The game second at which it was received, refused or found expired. None until then."""
    received_at_id = BigIntegerField(null=True, constraints=refers_to("system"))
    """The system where it was accepted. None if it has not been."""
    read = BooleanField(default=False)
    receipted = BigIntegerField(null=True)
    """The game second at which it was received. None until a receipt has told its sender so."""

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
    """The system that the captain left. None for empty space."""
    position: tuple[float, float, float]
    """The place that the captain left, in parsecs from Sol."""
    time: int
    """The game second at which the captain left."""
    beacons: tuple[tuple[int, int], ...] = ()
    """The captain's `Mailbox.beacons`, once the records have been left behind."""
    set_down: int = 0
    """The game second at which someone else landed the captain at a port, or 0."""


class Mailbox(Row):
    """The state of a captain's mail. `id` is the captain's."""

    beacons = PackedField(tuple[tuple[int, int], ...], default=())
    """The id of each system that the captain has left, with the game second of leaving.

    A system is dropped once all that its beacon then held has reached a later one.
    """
    left = PackedField(tuple[Parting, ...], default=())
    """The captain's latest parting, from setting out until the next beacon. Otherwise empty."""
    following = PackedField(tuple[Parting, ...], default=())
    """The partings whose records were left behind, and are following the captain by mail."""
    takes_bags = BooleanField(default=True)
    """Whether the captain carries the mailbag at each Jump."""


class Mailbag(Row):
    """The mailbag that a ship is carrying. `id` is the ship's."""

    origin_id = BigIntegerField(constraints=refers_to("system"))
    departed = BigIntegerField()
    """The game second at which the bag left its origin."""
    envelopes = IntegerField()
    """The number of envelopes in the bag."""


class StandingFiling(Row):
    """A captain's public statement of their worth, which spreads as news does."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    origin_id = BigIntegerField(constraints=refers_to("system"))
    dispatched = BigIntegerField(index=True)
    """The game second at which it was sent from its origin."""
    ship_name = TextField()
    worth = BigIntegerField()
    """The captain's net worth, in credits."""
    discoveries = IntegerField()
    """The number of discoveries credited to the captain."""


class Transmission(Row):
    """A radio message that a captain has sent within a system."""

    system_id = BigIntegerField(constraints=refers_to("system"))
    captain_id = BigIntegerField(constraints=refers_to("captain"))
    ship_name = TextField()
    time = BigIntegerField()
    """The game second at which it was sent."""
    text = TextField()

    class Meta:
        indexes = ((("captain_id", "time"), False),)


class Reception(Row):
    """The record that a captain heard a transmission."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    transmission_id = BigIntegerField(index=True, constraints=refers_to("transmission"))
    time = BigIntegerField()
    """The game second at which it was heard."""


class Block(Row):
    """The record that a captain has blocked a player."""

    captain_id = BigIntegerField(index=True, constraints=refers_to("captain"))
    player_id = BigIntegerField(index=True, constraints=refers_to("player"))


@select_rows
def letters_awaiting(addressee: str, /) -> Select[Letter]:
    """Return the letters to an address that have not been received, refused or expired."""
    mine = Letter.select().where(Letter.addressee == addressee, Letter.closed.is_null())
    return mine.order_by(Letter.id)


@select_rows
def letters_awaited_at(system_id: int, /) -> Select[Letter]:
    return Letter.select().where(Letter.awaited_at_id == system_id).order_by(Letter.id)


@select_rows
def letters_aboard(sender: str, /) -> Select[Letter]:
    """Return a sender's letters that are still waiting for a beacon."""
    unsent = Letter.select().where(Letter.sender == sender, Letter.dispatched.is_null())
    return unsent.order_by(Letter.id)


@select_rows
def letters_received(addressee: str, most: int, /) -> Select[Letter]:
    """Return up to `most` of the letters that an addressee has accepted, latest first."""
    mine = Letter.select().where(Letter.addressee == addressee, Letter.closed.is_null(False))
    accepted = mine.where(Letter.received_at_id.is_null(False))
    return accepted.order_by(Letter.closed.desc(), Letter.id.desc()).limit(most)


@select_rows
def letters_sent(sender: str, since: int, most: int, /) -> Select[Letter]:
    """Return up to `most` of a sender's letters, latest first, without the automatic receipts."""
    own = Letter.select().where(Letter.sender == sender, Letter.kind != RECEIPT)
    mine = own.where(Letter.dispatched >= since)
    return mine.order_by(Letter.dispatched.desc(), Letter.id.desc()).limit(most)


@select_tuples
def received_before(addressee: str, time: int, letter_id: int, most: int, /) -> Query:
    """Return the time, id and code of each letter accepted before this one, latest first."""
    mine = Letter.select(Letter.closed, Letter.id, Letter.code).where(
        Letter.addressee == addressee, Letter.received_at_id.is_null(False)
    )
    earlier = mine.where(Letter.closed <= time, (Letter.closed < time) | (Letter.id < letter_id))
    return earlier.order_by(Letter.closed.desc(), Letter.id.desc()).limit(most)


@select_tuples
def sent_before(sender: str, time: int, letter_id: int, most: int, /) -> Query:
    """Return the time, id and code of each letter dispatched before this one, latest first."""
    sent = Letter.dispatched
    own = Letter.select(sent, Letter.id, Letter.code).where(
        Letter.sender == sender, Letter.kind != RECEIPT
    )
    earlier = own.where(sent <= time, (sent < time) | (Letter.id < letter_id))
    return earlier.order_by(sent.desc(), Letter.id.desc()).limit(most)


@select_rows
def letters_coded(code: str, /) -> Select[Letter]:
    return Letter.select().where(Letter.code == code).order_by(Letter.id)


@select_rows
def letters_dispatched(addressee: str, origin_id: int, time: int, /) -> Select[Letter]:
    """Return the letters to an address that left one system in one game second."""
    then = Letter.select().where(Letter.addressee == addressee, Letter.dispatched == time)
    return then.where(Letter.origin_id == origin_id).order_by(Letter.id)


@select_tuples
def dispatches_to(addressee: str, since: int, /) -> Query:
    """Return the id, origin and dispatch time of each recent letter to an address, latest first."""
    mine = Letter.select(Letter.id, Letter.origin_id, Letter.dispatched)
    recent = mine.where(Letter.addressee == addressee, Letter.dispatched >= since)
    return recent.order_by(Letter.dispatched.desc(), Letter.id.desc())


@select_tuples
def standings_since(since: int, /) -> Query:
    """Return the id, captain, origin, dispatch time and worth of recent filings, oldest first."""
    s = StandingFiling
    columns = s.id, s.captain_id, s.origin_id, s.dispatched, s.worth
    return s.select(*columns).where(s.dispatched >= since).order_by(s.dispatched, s.id)


@select_tuples
def newest_standing() -> Query:
    """Return the id of the latest filing, as a list of at most one tuple."""
    return StandingFiling.select(StandingFiling.id).order_by(StandingFiling.id.desc()).limit(1)


@select_tuples
def last_standing(captain_id: int, /) -> Query:
    """Return the dispatch time of a captain's latest filing, as a list of at most one tuple."""
    s = StandingFiling
    return s.select(s.dispatched).where(s.captain_id == captain_id).order_by(s.id.desc()).limit(1)


@select_tuples
def transmissions_since(captain_id: int, since: int, /) -> Query:
    """Return the id of each transmission that a captain has sent after a game second."""
    t = Transmission
    return t.select(t.id).where(t.captain_id == captain_id, t.time > since)


@select_tuples
def player_ships_in(system_id: int, /) -> Query:
    """Return the captain, id and phase of each ship in a system that has its captain aboard."""
    ships = Ship.select(Ship.captain_id, Ship.id, Ship.phase)
    commanded = ships.join(
        Captain, on=(Captain.id == Ship.captain_id) & (Captain.ship_id == Ship.id)
    )
    return commanded.where(Ship.system_id == system_id).order_by(Ship.captain_id)


@select_tuples
def receptions_of(captain_id: int, most: int, /) -> Query:
    """Return the transmission and time of up to `most` of a captain's receptions, latest first."""
    mine = Reception.select(Reception.transmission_id, Reception.time)
    return mine.where(Reception.captain_id == captain_id).order_by(Reception.id.desc()).limit(most)


@select_tuples
def forget_receptions(transmission_id: int, /) -> Query:
    """Delete a transmission's receptions. They are read only as tuples, so no row goes stale."""
    query: Query = Reception.delete().where(Reception.transmission_id == transmission_id)
    return query


@select_rows
def blocks_by(captain_id: int, /) -> Select[Block]:
    """Return the blocks that a captain has made."""
    return Block.select().where(Block.captain_id == captain_id).order_by(Block.id)


@select_rows
def blocks_of(player_id: int, /) -> Select[Block]:
    """Return the blocks that have been made against a player."""
    return Block.select().where(Block.player_id == player_id).order_by(Block.id)
