"""What one player can make the server store."""

import pytest

from models.players import Retry
from sim.core.units import DAY
from sim.players import allowance, retries

REPAY = "accounts repay 1 --yes"


@pytest.fixture
def small_allowance(monkeypatch):
    monkeypatch.setattr(allowance, "MOST_AT_ONCE_BYTES", 20_000)


def spend_it_all(game, line=REPAY):
    for done in range(1000):
        if not (envelope := game.envelope(line))["ok"]:
            return done, envelope["error"]
    raise AssertionError("never refused")


@pytest.mark.parametrize("line", [REPAY, f"mail send ada {'x' * 2000} --yes"])
def test_changes_are_refused_past_the_allowance_until_it_comes_back(game, small_allowance, line):
    game.enlist("bo")
    done, error = spend_it_all(game, line)
    assert done > 1 and error["code"] == "storage_limit"
    entries = len(game.journal())

    game.restart()
    game.run(f"{line} --preview")
    game.run(REPAY, "bo")
    game.advance_to(error["ready_at"] - 60)
    assert game.refused(line)["code"] == "storage_limit"
    assert len(game.journal()) == entries
    game.advance_to(error["ready_at"] + 1)
    game.run(line)


def test_the_allowance_comes_back_at_its_daily_rate(game, monkeypatch, small_allowance):
    monkeypatch.setattr(allowance, "DAILY_BYTES", 10_000)
    spend_it_all(game)
    game.advance(DAY)
    # A repayment is two journal entries, which take about 143 bytes on disk.
    assert spend_it_all(game)[0] == pytest.approx(10_000 / 143, rel=0.25)


def test_a_change_that_adds_nothing_costs_nothing(game, small_allowance):
    for number in range(300):
        game.run(f"ship rename Ship {number} --once k{number}")
    assert game.run(REPAY)


def test_old_long_answers_are_dropped_and_their_keys_still_stop_a_resend(game, monkeypatch):
    monkeypatch.setattr(retries, "MOST_ANSWER_BYTES", 10_000)
    short = game.envelope(f"{REPAY} --once short")
    game.run("plan import Barnard's Star / Sol")
    lines = [f"plan set 1 --authority {('hold', 'through')[n % 2]} --once k{n}" for n in range(20)]
    answers = [game.envelope(line) for line in lines]
    assert all(answer["ok"] for answer in answers)

    assert sum(len(row["result"]) for _, row, _ in Retry.scan()) < 10_000 + 200
    assert game.envelope(lines[-1]) == answers[-1]
    assert game.envelope(f"{REPAY} --once short") == short
    draft = game.run("plan")
    assert game.run(lines[0])["already_done"]
    assert game.run("plan") == draft


def test_past_the_allowance_a_player_can_still_protect_themselves(game, small_allowance):
    game.enlist("bo")
    spend_it_all(game)
    for line in ["mail block bo", "password set 12345678", "set colour off"]:
        assert game.envelope(f"{line} --yes")["ok"], line
    assert game.refused(REPAY)["code"] == "storage_limit"
