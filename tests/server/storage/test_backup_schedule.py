"""The backups that a server makes by itself."""

import asyncio
import shutil
import threading
from types import SimpleNamespace

import pytest

from models import files
from server.storage import backup, backup_schedule, disk, paths
from server.storage.backup_schedule import Made, Schedule, Stopping, worth_keeping
from server.storage.checks import ServedFolder
from server.storage.restore import restore
from server.storage.settings import Backups
from tests.support.folders import new_folder, run_sql
from tests.support.hosted import soon

HOUR, DAY = 3600, 86_400


@pytest.fixture
def folder(tmp_path):
    return new_folder(tmp_path / "data")


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1_700_000_000)
    monkeypatch.setattr(backup_schedule, "time", SimpleNamespace(time=lambda: clock.now))
    return clock


def schedule_for(data, **settings):
    return Schedule(ServedFolder(data), Backups(**settings))


def after(clock, seconds, schedule):
    clock.now += seconds
    schedule.back_up_if_due()
    return sorted(schedule.folder.glob("*"))


def test_seven_daily_and_four_weekly_are_kept():
    kept = set()
    for day in range(100):
        kept = worth_keeping([*kept, Made(day * DAY, None)], latest=7, weekly=4)
    days = sorted(each.at // DAY for each in kept)
    assert days == [67, 74, 81, 88, *range(93, 100)]


def test_a_backup_is_made_when_none_is_newer_than_a_day(folder, clock, tmp_path):
    (first,) = after(clock, 0, schedule_for(folder))
    restore(first, tmp_path / "restored")
    restarted = schedule_for(folder)
    assert after(clock, 23 * HOUR, restarted) == [first]
    assert (restarted.state().newest, restarted.state().stale) == (str(first), False)
    clock.now += 3 * HOUR
    assert restarted.state().stale
    assert len(after(clock, 0, restarted)) == 2 and not restarted.state().stale
    assert len(after(clock, -365 * DAY, restarted)) == 3
    assert len(after(clock, 999 * DAY, schedule_for(folder, automatic=False))) == 3


def test_it_deletes_only_its_own(folder, clock, tmp_path):
    settings = {"folder": str(tmp_path / "shared"), "keep_latest": 1, "keep_weekly": 0}
    ours = schedule_for(folder, **settings)
    (first,) = after(clock, 0, ours)
    shutil.copy(first, first.with_name(first.name.replace("-2023", "-2022")))
    backup.write(folder, first.with_name(first.name.replace("-2023", "-2021")))
    (ours.folder / "notes.txt").touch()
    others = set(after(clock, 0, schedule_for(new_folder(tmp_path / "clone"), **settings)))
    others.remove(first)
    assert len(others) == 4

    left = set(after(clock, DAY, ours))

    assert first not in left and others < left and len(left) == 5


def test_an_older_backup_stays_in_place_of_a_damaged_one(folder, clock):
    schedule = schedule_for(folder, keep_latest=2, keep_weekly=0)
    after(clock, 0, schedule)
    first, second = after(clock, DAY, schedule)
    with second.open("r+b") as file:
        file.seek(20_000)
        file.write(bytes(100))
    assert first in after(clock, DAY, schedule)
    assert first not in after(clock, DAY, schedule)


@pytest.mark.parametrize("fault", ["free", paths.MASTER_KEY])
def test_a_failure_is_reported_once_and_drops_nothing(folder, clock, monkeypatch, caplog, fault):
    schedule, key = schedule_for(folder, keep_latest=1, keep_weekly=0), folder / paths.MASTER_KEY
    before, good = after(clock, 0, schedule), key.read_bytes()
    with monkeypatch.context() as patch:
        if fault == "free":
            patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=100 * 1024**2))
        else:
            key.write_bytes(bytes(32))
        assert after(clock, DAY, schedule) == after(clock, HOUR, schedule) == before
    assert fault in schedule.state().failure
    assert [record.levelname for record in caplog.records].count("WARNING") == 1
    key.write_bytes(good)
    assert after(clock, HOUR, schedule) != before and schedule.state().failure is None


def test_a_database_swapped_under_the_server_is_not_backed_up(folder, clock, tmp_path):
    schedule = schedule_for(folder)
    (new_folder(tmp_path / "older") / paths.DATABASE).replace(folder / paths.DATABASE)
    assert after(clock, 0, schedule) == []
    assert "deleted or replaced" in schedule.state().failure


def test_a_backup_can_be_abandoned_at_every_step(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "STEPS_AT_ONCE", 2000)
    (target := tmp_path / "target").mkdir()
    for allowed in range(1000):
        steps = iter(range(allowed))

        def pause(steps=steps):
            if next(steps, None) is None:
                raise Stopping

        try:
            backup.write(folder, target / "b.zip", pause=pause)
            break
        except Stopping:
            assert not any(target.iterdir())
    assert allowed > 5 and backup.is_intact(target / "b.zip")


def test_writes_during_a_copy_neither_restart_it_nor_reach_it(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "PAGES_AT_ONCE", 100)
    counts = iter(range(1, 50))
    files.copy(
        folder / paths.DATABASE,
        tmp_path / paths.DATABASE,
        lambda: run_sql(folder, f"PRAGMA user_version = {next(counts)}"),
    )
    assert (tmp_path / paths.DATABASE).read_bytes()[60:64] == bytes(4)


async def test_a_start_clears_dead_scratch_and_a_stop_ends_the_backup(folder, monkeypatch):
    schedule, copying, stopped = schedule_for(folder), threading.Event(), threading.Event()
    (dead := schedule.folder / f"{disk.SCRATCH_PREFIX}killed").mkdir(parents=True)
    (dead / paths.DATABASE).touch()

    def slow_copy(source, target, pause):
        copying.set()
        stopped.wait()
        pause()

    monkeypatch.setattr(backup_schedule, "FIRST_SECONDS", 0)
    monkeypatch.setattr(files, "copy", slow_copy)
    with disk.scratch_in(folder) as in_use:
        running = asyncio.create_task(schedule.run())
        await soon(copying.is_set)
        running.cancel()
        await asyncio.wait([running])
        stopped.set()
        assert in_use.exists()
    await soon(lambda: not any(schedule.folder.iterdir()))
    assert schedule.state().failure is None
