"""Rulebook: Light and carriage."""

import msgspec
import pytest

from models.mail import Letter
from sim.core.units import DAY
from sim.mail import envelopes, post
from sim.mail.envelopes import Message, Party, Role, on_mail
from sim.traffic import carriage
from sim.worlds import atlas

ADA = Party(Role.CAPTAIN, 1)
heard = []


class Note(Message, frozen=True, tag="test-note"):
    amount: int


@on_mail(Note)
def _hear(universe, envelope, note):
    heard.append((universe.now, note.amount))


@pytest.fixture
def afar(game):
    """The office of a system that is one Jump from Sol."""
    heard.clear()
    return Party(Role.OFFICE, atlas.neighbours(atlas.SOL, 2)[0][0])


def test_a_letter_acts_when_its_carrier_arrives_and_no_sooner(game, afar):
    game.do(lambda universe: post.send(universe, afar, ADA, afar.id, Note(1)))
    game.do(lambda universe: post.send(universe, ADA, afar, atlas.SOL, Note(2)))
    game.advance(7 * DAY - 1)
    assert heard == []
    game.advance(20 * DAY)
    inward, outward = carriage.arrival(afar.id, atlas.SOL, 0), carriage.arrival(1, afar.id, 0)
    assert sorted(heard) == sorted([(inward, 1), (outward, 2)])


def test_nothing_reaches_a_ship_in_jump(game, afar):
    game.run("go barnard --yes")
    game.advance(2 * DAY)
    there = game.run("status")["destination"]
    office = next(i for i in atlas.visited_ids() if atlas.system(i).name == there)
    game.do(lambda universe: post.send(universe, Party(Role.OFFICE, office), ADA, office, Note(1)))
    emerges = game.run("plan")["step_ends_at"]
    game.advance(10 * DAY)
    assert heard == [(emerges, 1)]


def altered(letter, **changes):
    envelope = msgspec.json.decode(letter.envelope) | changes
    letter.envelope = msgspec.json.encode(envelope)


@pytest.mark.parametrize(
    "tamper",
    [
        lambda letter: altered(letter, body={"type": "test-note", "amount": 900}),
        lambda letter: altered(letter, sender={"role": "office", "id": 1}),
        lambda letter: setattr(letter, "signature", letter.signature[:-1] + b"?"),
        lambda letter: setattr(letter, "envelope", b"\xff"),
        lambda letter: setattr(letter, "origin_id", atlas.SOL),
    ],
)
def test_an_altered_letter_is_never_acted_on(game, afar, tamper, caplog):
    def send(universe):
        tamper(envelopes.write(universe, afar, ADA, afar.id, Note(1)))
        post.collect(universe, ADA.id)

    game.do(send)
    game.advance(29 * DAY)
    assert heard == []
    assert "rejected letter" in caplog.text


def test_a_copy_or_a_misdirected_letter_is_never_acted_on(game, afar):
    def deliver(universe):
        letter = envelopes.write(universe, afar, ADA, afar.id, Note(1))
        copy = Letter.create(**{k: v for k, v in letter.__data__.items() if k != "id"})
        envelopes.receive(universe, copy, Party(Role.CAPTAIN, 2))
        assert heard == []
        envelopes.receive(universe, letter, ADA)
        envelopes.receive(universe, copy, ADA)

    game.do(deliver)
    assert heard == [(0, 1)]


def test_horizons_agree_with_the_quickest_carriage(game):
    now, checked = 90 * DAY, 0
    for place in atlas.visited_ids()[::4]:
        for origin, mark in carriage.horizon(place, now).items():
            assert carriage.arrival(origin, place, mark) <= now
            assert carriage.arrival(origin, place, mark + 1) > now
            checked += 1
    assert checked > 100
