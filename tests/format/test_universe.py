"""A universe that a released version saved opens, shows the same, and plays on."""

import json
import logging
from contextlib import closing

import pytest

from tests.format import pins
from tests.format.pins import every_release
from tests.support import format_internals as internals
from tests.support.live import Server, cepheus, need

DAY = 86_400
LETTER = "Meet me at Ross 154"
BROKEN = "A universe saved by a released version no longer works."

pytestmark = every_release


@pytest.fixture
def saved(release, tmp_path, caplog):
    with closing(internals.open_saved_game(pins.unpack_universe(release, tmp_path))) as game:
        yield game
    # A letter whose signature or seal fails is dropped with only a warning.
    complaints = [
        r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.WARNING
    ]
    assert not complaints, pins.explain(BROKEN, complaints)


def run(game, line, who):
    envelope = game.envelope(line, internals.caller_for(game, who))
    assert envelope["ok"], pins.explain(BROKEN, [f"{who}: {line}: {envelope['error']}"])
    return envelope["data"]


def faults(game):
    """Return every parked event and everything that the audit finds."""
    audit = game.envelope("audit", None)
    found = audit["data"]["faults"] if audit["ok"] else [audit["error"]]
    return [str(fault) for fault in found + run(game, "parked", "admin")["events"]]


def letters_to_ada(game):
    messages = run(game, "mail list --preview", "ada")["messages"]
    return [message for message in messages if message["sender"] == "writer"]


def test_it_holds_each_state_that_it_was_made_for(saved):
    assert run(saved, "status", "jumper")["phase"] == "jump"
    assert run(saved, "status", "fighter")["peril"] == "combat"
    assert run(saved, "combat log", "fighter")["entries"]
    assert run(saved, "warrants", "arrested")["detained_until_at"] > saved.now
    assert run(saved, "status", "miner")["belt_stage"] == "mining"
    assert run(saved, "status", "hailed")["peril"] == "encounter"
    assert run(saved, "status", "loser")["peril"] == "lost"
    assert run(saved, "status", "ada")["phase"] == "docked"
    assert run(saved, "tasks", "ada")["tasks"]
    assert run(saved, "accounts", "idler")["laid_up"]
    assert run(saved, "accounts", "debtor")["arrears_credits"] > 0
    assert run(saved, "status", "owner")["work"] == "refit"
    assert run(saved, "prizes", "captor")["prizes"]
    assert run(saved, "career", "officer")["commissions"]
    assert run(saved, "surveys", "explorer")["surveys"][0]["claim"] == "awarded"
    assert run(saved, "boards", "admin")["boards"][0]["polity"] == "The EMBER"

    sent = run(saved, "mail sent --all", "writer")["messages"]
    (letter,) = (message for message in sent if message["kind"] == "letter")
    document = json.loads(run(saved, f"export {letter['id']}", "writer")["document"])
    assert document["sealed"] and "body" not in document
    assert letters_to_ada(saved) == []


def test_it_passes_the_audit(saved):
    assert not (found := faults(saved)), pins.explain(BROKEN, found)


def test_it_shows_the_same_balances_journals_and_charts(saved, release):
    differences = [
        difference
        for who, lines in pins.read(release, "shown.json.gz").items()
        for line, shown in lines.items()
        for difference in pins.value_differences(shown, run(saved, line, who), f"{who}: {line}: ")
    ]
    assert not differences, pins.explain("A saved universe shows something else.", differences)


def test_a_resend_gets_the_first_answer_and_does_nothing(saved, release):
    for who, lines in pins.read(release, "resends.json").items():
        before = run(saved, "journal --all", who)
        for line, first in lines.items():
            envelope = saved.envelope(line, who)
            differences = list(pins.value_differences(first, envelope, f"{who}: {line}: "))
            assert not differences, pins.explain(
                "A stored --once result is read back as its command's result, so a new field "
                f"there needs a default. The error, if any: {envelope.get('error')}",
                differences,
            )
            assert first["time"] < saved.now
        assert run(saved, "journal --all", who) == before


def test_a_stored_password_still_logs_in(saved):
    assert internals.password_matches("ada", "only for tests"), pins.explain(BROKEN)
    assert not internals.password_matches("ada", "something else")


def test_the_sealed_letter_opens_once_it_arrives(saved):
    saved.advance(14 * DAY)
    arrived = letters_to_ada(saved)
    assert len(arrived) == 1, pins.explain("A letter that was on its way never arrived.")
    body = run(saved, f"mail read {arrived[0]['id']}", "ada")["body"]
    assert body == LETTER, pins.explain("A letter that was on its way cannot be read.")


def test_it_plays_on_for_sixty_days(saved, release):
    run(saved, "loss accept --yes", "loser")
    for _ in range(6):
        saved.advance(10 * DAY)
        assert not (found := faults(saved)), pins.explain(BROKEN, found)

    def since_the_save(who):
        stored = len(shown[who]["events --since 0"]["events"])
        return {event["code"] for event in run(saved, f"events --since {stored}", who)["events"]}

    shown = pins.read(release, "shown.json.gz")
    endings = {
        "jumper": "delivered",
        "fighter": "combat_ended",
        "arrested": "released",
        "miner": "cycle_ended",
        "owner": "refitted",
        "loser": "came_home",
    }
    stuck = [
        f"{who}: no {code}" for who, code in endings.items() if code not in since_the_save(who)
    ]
    assert not stuck, pins.explain("What was under way in a saved universe never ended.", stuck)

    # A rule may now refuse one of these, but none may fail.
    envelopes = [
        saved.envelope(line, internals.caller_for(saved, who))
        for who, lines in shown.items()
        for line in lines
    ]
    errors = [envelope["error"] for envelope in envelopes if not envelope["ok"]]
    failures = [str(error) for error in errors if error["code"] == "internal"]
    assert not failures, pins.explain(BROKEN, failures)


def test_a_real_server_restores_and_serves_it(release, tmp_path):
    need("ssh", "ssh-keygen")
    restored = cepheus("restore", release / "universe.zip", "--data", tmp_path / "data")
    assert restored.returncode == 0, pins.explain(BROKEN, [restored.stderr])
    server = Server(tmp_path, "--clock", "manual")
    try:
        assert server.admin("advance", "14d")[0] == 0
        status, audit = server.admin("audit")
        assert status == 0, pins.explain(BROKEN, [str(audit)])
        # Its logins are made-up fingerprints, so the operator lets a real key in.
        key = server.key("ada").with_suffix(".pub").read_text().split()[:2]
        assert server.admin("recover", "key", "ada", *key, "--yes")[0] == 0
        messages = server.run("ada", "mail list")["messages"]
        (letter,) = (message for message in messages if message["sender"] == "writer")
        assert server.run("ada", f"mail read {letter['id']}")["body"] == LETTER
    finally:
        stopped = server.stop()
    assert stopped == 0
