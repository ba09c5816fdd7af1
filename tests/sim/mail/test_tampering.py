"""Each field of each kind of signed record is altered in turn, and none is shown or acted on."""

import ast
import json
import sqlite3
from contextlib import closing
from pathlib import Path

from models import database
from models.mail import Letter
from shell.wording.mail import MESSAGES
from sim.audit import signatures
from sim.core.units import WEEK
from sim.legal_orders.messages import Warrant, WarrantTerms
from sim.mail import envelopes, post, verification
from sim.mail.envelopes import Message, Party, Role
from sim.news import standings
from sim.worlds import atlas
from tests.format import pins
from tests.support.carrying import depart, emerge, system_id
from tests.support.fighting import accuse
from tests.support.format_internals import open_saved_game

ROOT = Path(__file__).parents[3]
ADA, BO = Party(Role.CAPTAIN, 1), Party(Role.CAPTAIN, 2)
FAR_OFFICE = Party(Role.OFFICE, 5)
SECRET = "Meet me at Ross 154"
COLUMNS = {
    "code": ["AAAAAAAA", 7],
    "kind": ["remittance", "no-such-kind"],
    "sender": [
        "captain:1",
        "office:1",
        "captain:99",
        f"captain:{2**70}",
        "captain:02",
        "nobody",
        b"captain:2",
    ],
    "addressee": ["captain:2", "public:0", "nobody", b"captain:1"],
    "written": [-1, 10**9, "soon"],
    "origin_id": [2, None],
    "dispatched": [-1, None],
    "life": [1],
    "held_at_id": [2],
    "envelope": [b"{}", b"\xff", "text", 7],
    "signature": [b"", b"x" * 200, "text"],
}
"""Wrong values for each column of a letter that its signature covers."""
UNSET_ABOARD = "origin_id", "dispatched"


def kinds(base=Message):
    for kind in base.__subclasses__():
        if kind.__module__.startswith("sim.") and kind.__struct_config__.tag:
            yield kind
        yield from kinds(kind)


def other(value):
    """Return a different value of the same type."""
    match value:
        case bool() | None:
            return not value
        case int() | float():
            return value + 1
        case str():
            return ("B" if value.startswith("A") else "A") + value[1:]
        case list():
            return [*value, 1]
    return value | {"extra": 1}


def altered_documents(signed):
    """Yield the signed bytes with each field of the document, and of its body, changed in turn."""
    document = json.loads(signed)
    changes = [{name: other(document.get(name))} for name in envelopes.Document.__struct_fields__]
    body = document.get("body", {})
    changes += [{"body": body | {name: other(value)}} for name, value in body.items()]
    for change in changes:
        yield json.dumps(document | change, separators=(",", ":")).encode() + b"\n"


def test_no_field_of_any_kind_of_message_can_be_altered(game):
    def alter_each(universe):
        believed = []
        for kind in kinds():
            message = kind(*(f"a {name}" for name in kind.__struct_fields__))
            letter = envelopes.write(universe, ADA, FAR_OFFICE, message, life=WEEK)
            envelopes.sign(universe, letter, atlas.SOL, universe.now)
            assert verification.verify(letter), kind
            signed = letter.envelope
            for letter.envelope in altered_documents(signed):
                if verification.verify(letter):
                    believed.append(letter.envelope)
            letter.envelope = signed
        return believed

    assert {kind.kind() for kind in kinds()} >= MESSAGES.keys()
    assert game.do(alter_each) == []


def alterations(letter):
    for column, values in COLUMNS.items():
        yield from ((column, value) for value in values if value != letter[column])
    yield from (("envelope", each) for each in altered_documents(letter["envelope"]))


def store(game, letter_id, column, value):
    """Change a column behind the game's back, as someone with the database could."""

    def change(_):
        database.database.execute_sql(
            f'UPDATE letter SET "{column}" = ? WHERE id = ?', (value, letter_id)
        )
        database.forget()

    game.do(change)


def latest_letter(game, kind):
    return [values for _, values, _ in Letter.scan() if values["kind"] == kind][-1]


def audit_names(game, letter):
    faults = game.do(lambda _: list(signatures.signature_faults()))
    return any(fault.facts.get("record") == letter["id"] for fault in faults)


def each_alteration(game, letter):
    """Alter each field in turn, check that the audit names the letter, and put it back."""
    for column, value in alterations(letter):
        store(game, letter["id"], column, value)
        yield column
        is_damaged = not game.do(lambda _: Letter.get_by_id(letter["id"]).is_sound)
        assert is_damaged or audit_names(game, letter), (column, value)
        store(game, letter["id"], column, letter[column])


def shown(game, lines, player="ada"):
    envelopes = [game.envelope(line, player) for line in lines]
    assert all(each.get("error", {}).get("code") != "internal" for each in envelopes), envelopes
    return json.dumps([each.get("data") for each in envelopes])


def test_an_altered_letter_is_never_shown_as_genuine(game):
    game.enlist("bo")
    game.run(f"mail send ada {SECRET} --yes", "bo")
    letter = latest_letter(game, "letter")
    code = letter["code"]
    lines = ["mail list", "mail sent", f"mail reply {code} Yes --preview"]
    lines += [f"{verb} {code}" for verb in ("mail read", "trace", "export")]
    assert SECRET in shown(game, lines)

    for column in each_alteration(game, letter):
        seen = shown(game, lines)
        assert not any(word in seen for word in (SECRET, '"bo', '"verifies": true')), (column, seen)
    assert game.run(f"mail read {code}")["body"] == SECRET


def test_a_letter_that_fails_its_check_is_marked_and_refused(game):
    game.enlist("bo")
    game.run(f"mail send ada {SECRET} --yes", "bo")
    letter = latest_letter(game, "letter")
    store(game, letter["id"], "signature", b"")

    (row,) = game.run("mail list")["messages"]
    assert (row["sender"], row["kind"], row["unread"]) == ("unverified", "unverified", False)
    assert game.run("mail sent", "bo")["messages"][0]["state"] == "unverified"
    assert game.refused(f"mail read {row['id']}")["code"] == "not_genuine"
    assert game.run(f"trace {row['id']}")["verifies"] is False
    (fault,) = game.refused("audit", None)["faults"]
    assert row["id"] in fault


def test_a_senders_copy_that_does_not_open_is_refused_and_audited(game):
    game.enlist("bo")
    game.run(f"mail send ada {SECRET} --yes", "bo")
    letter = latest_letter(game, "letter")
    store(game, letter["id"], "copy", bytes(len(letter["copy"])))

    assert game.refused(f"mail read {letter['code']}", "bo")["code"] == "not_genuine"
    assert game.run(f"mail read {letter['code']}")["body"] == SECRET
    assert "seal" in game.refused("audit", None)["faults"][0]


def test_an_altered_broadcast_is_not_news(game):
    game.do(lambda u: standings.announce(u, atlas.SOL, standings.Bankrupted("kim", "Petrel")))
    letter = latest_letter(game, "bankruptcy")
    lines = ["news events", f"trace {letter['code']}", f"export {letter['code']}"]
    assert "Petrel" in shown(game, lines)

    for column in each_alteration(game, letter):
        assert "bankrupt" not in shown(game, lines), column


def test_an_altered_warrant_is_not_posted_or_listed(game):
    game.enlist("bo")
    game.teach("captain", stealth=20)
    code = accuse(game)
    letter = latest_letter(game, "warrant")
    own = ["warrants", "warrants reach", "warrants pay --preview", f"mail read {letter['code']}"]
    assert code in shown(game, own) and code in shown(game, ["wanted"], "bo")

    for column in each_alteration(game, letter):
        assert code not in shown(game, own) + shown(game, ["wanted", f"export {code}"], "bo"), (
            column
        )


def test_an_altered_letter_on_its_way_stops_no_voyage(game, caplog):
    game.enlist("bo")
    origin = system_id("Barnard's Star")
    for column, values in COLUMNS.items():
        for value in values:
            notice = Warrant("CODE", "a test", 1, 1)
            terms = WarrantTerms("a test", 100, 1)
            sent = game.do(lambda u: post.send(u, BO, ADA, origin, notice, enclosure=terms).id)  # noqa: B023
            store(game, sent, column, value)
    game.run("go Barnard's Star --yes")
    game.run("wait docked")

    assert game.run("parked", None)["events"] == []
    assert "internal" not in caplog.text


def test_a_letter_that_is_altered_aboard_is_never_signed(game):
    game.enlist("bo")
    depart(game, "bo")
    changes = {name: values[0] for name, values in COLUMNS.items() if name not in UNSET_ABOARD}
    for column, value in changes.items():
        game.run(f"mail send ada {SECRET} --yes", "bo")
        store(game, latest_letter(game, "letter")["id"], column, value)
    game.run(f"mail send ada {SECRET} --yes", "bo")
    emerge(game, atlas.SOL, "bo")

    assert [row["sender"] for row in game.run("mail list")["messages"]] == ["bo"]
    faults = game.do(lambda _: list(signatures.signature_faults()))
    assert len(faults) == len(changes)


def test_a_letter_that_waited_aboard_in_the_first_release_is_still_sent(tmp_path):
    folder = pins.unpack_universe(pins.RELEASES[0], tmp_path)
    with closing(sqlite3.connect(folder / "universe.db")) as connection, connection:
        query = "SELECT id, envelope FROM letter WHERE kind = 'letter' AND closed IS NULL"
        letter_id, signed = connection.execute(query).fetchone()
        routing = "origin", "dispatched_at", "expires_at", "held_at"
        unsigned = {name: v for name, v in json.loads(signed).items() if name not in routing}
        connection.execute(
            "UPDATE letter SET origin_id = NULL, dispatched = NULL, signature = x'', envelope = ?"
            " WHERE id = ?",
            (json.dumps(unsigned).encode(), letter_id),
        )
    with closing(open_saved_game(folder)) as game:
        writer = Party.at(Letter.get_by_id(letter_id).sender)
        game.do(lambda universe: post.collect(universe, writer.id))
        assert game.do(lambda _: verification.verify(Letter.get_by_id(letter_id)))


def test_only_the_mail_package_reads_a_letters_stored_bytes():
    readers = set()
    for path in (*(ROOT / "sim").rglob("*.py"), *(ROOT / "shell").rglob("*.py")):
        text = path.read_text(encoding="utf-8")
        if "Letter" not in text and "letter" not in text:
            continue
        for node in ast.walk(ast.parse(text)):
            match node:
                case ast.Attribute(value=owner, attr="envelope" | "copy"):
                    if "letter" in ast.unparse(owner).lower():
                        readers.add(path.name)
                case ast.Call(func=ast.Name(id="Envelope")):
                    readers.add(path.name)
    assert readers == {"envelopes.py", "verification.py", "post.py"}


def test_the_check_is_made_once_for_the_same_bytes(game, monkeypatch):
    game.enlist("bo")
    game.run(f"mail send ada {SECRET} --yes", "bo")
    game.restart()
    checks, verifies = [], verification.signing.verifies
    monkeypatch.setattr(
        verification.signing, "verifies", lambda *a: checks.append(a) or verifies(*a)
    )
    for _ in range(3):
        game.run("mail list")
    assert len(checks) == 1
