"""An office acts only on what its sender signed for it, and only once."""

import json

import msgspec
import pytest
from msgspec.structs import replace

from keys import signing
from models.mail import Letter
from sim.core.units import DAY, WEEK
from sim.mail import envelopes, post, verification
from sim.mail.envelopes import Document, Party, Role
from sim.worlds import atlas
from tests.sim.mail.notes import Note, SealedNote, heard
from tests.support.carrying import system_id

ADA, BO = Party(Role.CAPTAIN, 1), Party(Role.CAPTAIN, 2)
EARTH = Party(Role.OFFICE, atlas.SOL)


@pytest.fixture
def sent(game):
    """Sends a letter to Earth from a Jump away, changes it, and lets it arrive."""
    heard.clear()
    game.enlist("bo")

    def send(change, message=Note(1)):  # noqa: B008
        def tamper(universe):
            origin = system_id("Barnard's Star")
            change(universe, post.send(universe, ADA, EARTH, origin, message, life=9 * WEEK))

        game.do(tamper)
        game.advance(10 * DAY)

    return send


def rejections(caplog):
    return caplog.text.count("rejected letter")


def test_an_untouched_letter_is_acted_on(sent, caplog):
    sent(lambda *_: None)
    sent(lambda *_: None, SealedNote(2))
    assert [number for _, number in heard] == [1, 2] and not rejections(caplog)


def test_no_field_of_the_document_can_change(sent, caplog):
    others = {int: 7, str: "Sol", dict: {"number": 9}, type(None): "AAAA"}

    def altering(field):
        def alter(_, letter):
            document = json.loads(letter.envelope)
            document[field] = others[type(document.get(field))]
            letter.envelope = json.dumps(document, separators=(",", ":")).encode() + b"\n"

        return alter

    for field in Document.__struct_fields__:
        sent(altering(field))
    assert heard == [] and rejections(caplog) == len(Document.__struct_fields__)


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("code", "AAAAAAAA"),
        ("kind", SealedNote.kind()),
        ("sender", BO.address),
        ("addressee", "office:2"),
        ("origin_id", atlas.SOL),
        ("dispatched", -1),
        ("life", None),
        ("held_at_id", atlas.SOL),
        ("envelope", b"\xff"),
        ("signature", b""),
    ],
)
def test_no_column_that_routes_it_can_change(sent, caplog, column, value):
    sent(lambda _, letter: setattr(letter, column, value))
    assert heard == [] and rejections(caplog) == 1


@pytest.mark.parametrize(
    ("signer", "kind"), [(BO, Note.kind()), (EARTH, Note.kind()), (ADA, "remittance")]
)
def test_another_key_or_purpose_is_rejected(sent, caplog, signer, kind):
    def sign_again(universe, letter):
        letter.signature = envelopes.signature_of(universe.vault, signer, kind, letter.envelope)
        key = envelopes.public_key(universe.vault, signer)
        assert signing.verifies(key, envelopes.purpose(kind), letter.envelope, letter.signature)

    sent(sign_again)
    assert heard == [] and rejections(caplog) == 1


def test_a_seal_cannot_be_moved_to_another_senders_letter(game, sent, caplog):
    def steal(universe, letter):
        theirs = envelopes.write(universe, BO, EARTH, SealedNote(5))
        theirs = msgspec.json.decode(theirs.envelope, type=Document)
        own = verification.verify(letter).document
        letter.envelope = replace(own, sealed=theirs.sealed).canonical()
        envelopes.sign(universe, letter, letter.origin_id, letter.dispatched)
        assert verification.verify(letter)

    sent(steal, SealedNote(1))
    assert heard == [] and rejections(caplog) == 1


def test_a_replay_is_rejected_even_after_a_restart(game, sent, caplog):
    letters = []
    sent(lambda _, letter: letters.append(dict(letter.__data__, id=None)))
    game.restart()
    game.do(lambda u: post.receive(u, verification.verify(Letter.create(**letters[0])), atlas.SOL))
    assert len(heard) == 1 and rejections(caplog) == 1


def test_a_seal_opens_only_for_its_sender_and_addressee(game):
    def readers(universe):
        letter = post.send(universe, ADA, EARTH, atlas.SOL, SealedNote(4))
        parties = ADA, EARTH, BO, Party(Role.BEACON, atlas.SOL)
        return [verification.body_of(verification.verify(letter), party) for party in parties]

    assert game.do(readers) == [{"number": 4}, {"number": 4}, None, None]


def test_no_two_signers_share_a_principal(game):
    names = {Party(Role.OFFICE, id).principal for id in atlas.within((0, 0, 0), 20)}
    assert len(names) == len(atlas.within((0, 0, 0), 20))
    assert not set("".join(names)) & set(" *?!,\"'")
