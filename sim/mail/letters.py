"""Private correspondence between captains. Rulebook: Light and carriage."""

from msgspec import Struct

from models.mail import (
    RECEIPT,
    Block,
    Letter,
    blocks_by,
    letters_aboard,
    letters_coded,
    letters_sent,
)
from models.money import TransactionKind
from models.ships import Ship
from sim.core.facts import Notice, Refusal
from sim.core.units import DAY, WEEK, Credits, Seconds, ceil_div
from sim.core.universe import Universe
from sim.mail import background, knowledge, post
from sim.mail.envelopes import Envelope, Message, Party, Role, on_mail
from sim.money import journal
from sim.money.journal import Charge
from sim.players.moderation import check_voice
from sim.players.notices import notify
from sim.traffic import carriage
from sim.traffic.carriage import Timetable
from sim.worlds import atlas

KIB = 1024
USUAL_WEEKS, MOST_WEEKS = 8, 52
MOST_A_DAY = 100
"""The most letters of any kind that one captain can send in a game day."""
MOST_BLOCKED = 200


class NoPostalRoute(Refusal):
    system: str


class BeyondThePost(Refusal):
    system: str
    weeks: int
    most: int


class ExpiresOnTheWay(Refusal):
    system: str
    weeks: int


class TooMuchMail(Refusal):
    most: int


class TooManyBlocked(Refusal):
    most: int


class LetterArrived(Notice):
    sender: str
    id: str


class Personal(Message, frozen=True, tag="letter"):
    sealed = True

    text: str
    replying_to: str | None = None


class Acknowledgment(Message, frozen=True, tag=RECEIPT):
    letter: str


class Postage(Struct, frozen=True):
    kibibytes: int
    hops: int
    weeks: int
    held_at_id: int | None
    reaches: tuple[tuple[int, Seconds], ...]
    """Each system that the letter would reach before it expires, and when, soonest first."""

    @property
    def price(self) -> Credits:
        return self.kibibytes * self.hops * self.weeks


def quote(
    ship: Ship,
    now: Seconds,
    *,
    posted: tuple[int, Seconds],
    known: Timetable,
    size: int,
    weeks: int,
    held_at_id: int | None,
) -> Postage:
    """Work out a letter's postage, or refuse to send it.

    `posted` is where and when it will reach a beacon, and `size` is in bytes. If `held_at_id` is
    given, it can be collected only in that system.
    """
    check_voice(ship.captain_id)
    me = Party(Role.CAPTAIN, ship.captain_id).address
    origin_id, dispatched = posted
    if len(letters_sent(me, now - DAY + 1, MOST_A_DAY)) + len(letters_aboard(me)) >= MOST_A_DAY:
        raise TooMuchMail(MOST_A_DAY)
    expires = dispatched + weeks * WEEK
    if held_at_id is None:
        among = known.systems if origin_id in known.systems else ()
        hops = sum(background.hops_from(origin_id, weeks, among).values())
        reaches = []
        for time, system_id, _ in carriage.spread(origin_id, dispatched, known):
            if time > expires:
                break
            reaches.append((system_id, time))
    else:
        name = atlas.system(held_at_id).name
        if (route := carriage.quickest(origin_id, held_at_id, dispatched, known)) is None:
            raise NoPostalRoute(name)
        hops, reaches = len(route), [(held_at_id, route[-1].arrives if route else dispatched)]
        if (needed := ceil_div(reaches[0][1] - dispatched, WEEK)) > MOST_WEEKS:
            raise BeyondThePost(name, needed, MOST_WEEKS)
        if needed > weeks:
            raise ExpiresOnTheWay(name, needed)
    postage = Postage(ceil_div(size, KIB), max(1, hops), weeks, held_at_id, tuple(reaches))
    journal.funds_for(ship).after(Charge(TransactionKind.POSTAGE, postage.price))
    return postage


def send(
    universe: Universe,
    ship: Ship,
    to_id: int,
    message: Message,
    postage: Postage,
    *,
    event_at: Seconds | None = None,
) -> Letter:
    sender, addressee = Party(Role.CAPTAIN, ship.captain_id), Party(Role.CAPTAIN, to_id)
    journal.pay(universe, ship, Charge(TransactionKind.POSTAGE, postage.price), addressee.name)
    return post.send(
        universe,
        sender,
        addressee,
        origin_id=ship.system_id,
        message=message,
        event_at=event_at,
        life=postage.weeks * WEEK,
        held_at_id=postage.held_at_id,
    )


def acknowledge(universe: Universe, envelope: Envelope) -> None:
    """Send a free receipt, which tells the sender when their letter arrived."""
    reader, receipt = envelope.addressee, Acknowledgment(envelope.code)
    here = knowledge.whereabouts(reader.id)
    post.send(universe, reader, envelope.sender, here, receipt, life=MOST_WEEKS * WEEK)


@on_mail(Personal)
def _announce(universe: Universe, envelope: Envelope, letter: Personal) -> None:
    notify(universe, envelope.addressee.id, LetterArrived(envelope.sender.name, envelope.code))
    acknowledge(universe, envelope)


@on_mail(Acknowledgment)
def _note_receipt(universe: Universe, envelope: Envelope, receipt: Acknowledgment) -> None:
    """Mark the original letter as received, and keep the receipt itself out of the inbox."""
    envelope.letter.received_at_id = None
    parties = envelope.addressee.address, envelope.sender.address
    for letter in letters_coded(receipt.letter):
        if letter.is_sound and (letter.sender, letter.addressee) == parties:
            letter.receipted = envelope.dispatched


def blocked_by(captain_id: int) -> list[int]:
    return [each.player_id for each in blocks_by(captain_id)]


def check_blocking(captain_id: int, player_id: int) -> None:
    if len({*blocked_by(captain_id), player_id}) > MOST_BLOCKED:
        raise TooManyBlocked(MOST_BLOCKED)


def block(captain_id: int, player_id: int) -> None:
    if player_id not in blocked_by(captain_id):
        Block.create(captain_id=captain_id, player_id=player_id)


def unblock(captain_id: int, player_id: int) -> None:
    for each in blocks_by(captain_id):
        if each.player_id == player_id:
            each.delete_instance()
