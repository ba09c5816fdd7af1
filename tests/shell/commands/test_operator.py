"""Parked events, and what `health` warns of."""

import msgspec
import pytest

from shell.commands.admin.operator_health import BackupState, Vitals, health
from sim.core.events import on_event
from sim.core.units import DAY
from sim.flight_plans.pilot import StepEnds

GIB = 1024**3
WELL = Vitals(
    uptime_seconds=3600,
    clock_rate=28,
    clock_lag_seconds=0,
    queue_depth=0,
    latency_p50_ms=1,
    latency_p99_ms=9,
    connections=1,
    players_online=1,
    storage_failing=False,
    database_bytes=GIB,
    grown_bytes=0,
    growth_bytes_a_day=0,
    free_bytes=10 * GIB,
    wal_bytes=0,
    damage_reference=None,
    file_fault=None,
    backup=BackupState(automatic=True, newest=None, age_seconds=None, stale=False, failure=None),
)


def warnings(game, **changes):
    class Host:
        def vitals(self):
            return msgspec.structs.replace(WELL, **changes)

    return game.do(lambda _: health(None, _host=Host())).warnings


@pytest.mark.parametrize("days_flown", [0, 3, 7.3])
def test_a_voyage_parked_by_a_bug_finishes_when_retried(game, monkeypatch, days_flown):
    game.run("go Barnard's Star --yes")
    game.advance(int(days_flown * DAY))
    with monkeypatch.context() as patch:
        patch.setitem(on_event._by_kind, StepEnds.kind(), (StepEnds, lambda *_: 1 / 0))
        game.advance(9 * DAY)
        (first,) = game.run("parked", None)["events"]
        assert warnings(game) == ["1 event failed. See: parked"]
        game.run("retry", None)
        (again,) = game.run("parked", None)["events"]
        assert again["reference"] != first["reference"]
    assert game.refused(f"retry {again['id'] + 99}", None)["code"] == "not_parked"

    game.run(f"retry {again['id']}", None)

    assert game.run("parked", None)["events"] == []
    assert game.faults() == []
    game.advance(15 * DAY)
    status = game.run("status")
    assert (status["system"], status["phase"]) == ("Barnard's Star", "docked")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"free_bytes": GIB // 2}, "only 512.0 MiB free"),
        ({"growth_bytes_a_day": 4 * GIB}, "full in 2.5 days"),
        ({"clock_lag_seconds": 120}, "2m late"),
        ({"latency_p99_ms": 2000}, "waited"),
        ({"wal_bytes": GIB}, "write-ahead log has grown to 1.0 GiB"),
        ({"backup": msgspec.structs.replace(WELL.backup, failure="No room.")}, "No room."),
        ({"backup": msgspec.structs.replace(WELL.backup, stale=True, age_seconds=3 * DAY)}, "3d"),
    ],
)
def test_health_warns(game, changes, words):
    assert warnings(game) == []
    (warning,) = warnings(game, **changes)
    assert words in warning


def test_health_warns_of_a_damaged_page(game):
    (warning,) = warnings(game, damage_reference="0a1b2c3d")
    assert "damaged page" in warning and "0a1b2c3d" in warning
