"""The write-ahead log behind a reader that stays open."""

import sqlite3
from contextlib import closing

from models.database import KEPT_LOG_BYTES
from server.admin.health import Monitor
from server.storage import wal
from server.storage.backup_schedule import Schedule
from server.storage.checks import ServedFolder
from server.storage.settings import Backups
from shell.commands.admin.operator_health import LONG_WAL_BYTES
from tests.support.folders import run_sql
from tests.support.hosted import ask, hosting


async def test_a_long_log_is_counted_and_is_cut_back_once_its_reader_goes(tmp_path):
    async with hosting(tmp_path) as host, host.connect("ada") as ada:
        served, scheduler_client = ServedFolder(tmp_path), host.state.scheduler_client
        monitor = Monitor(served, Schedule(served, Backups()), scheduler_client, [])

        async def after_a_poll():
            await wal.cut_back(served, scheduler_client)
            return (await scheduler_client.read_on_snapshot(monitor.vitals)).answer

        with closing(sqlite3.connect(served.database)) as reader:
            reader.executescript("BEGIN; SELECT * FROM epoch")
            run_sql(tmp_path, f"CREATE TABLE filler AS SELECT zeroblob({LONG_WAL_BYTES})")
            held = await after_a_poll()
            assert held.wal_bytes > LONG_WAL_BYTES
            assert (await ask(ada, "register"))["ok"]
        freed = await after_a_poll()
        assert freed.wal_bytes <= KEPT_LOG_BYTES and freed.grown_bytes < held.grown_bytes
        assert not freed.storage_failing
