"""Cutting back the write-ahead log, which grows for as long as a reader stays open."""

import asyncio
import contextlib

from peewee import DatabaseError

from models import files
from models.database import KEPT_LOG_BYTES
from server.errors import BadFile
from server.storage.checks import ServedFolder
from shell.context import Context
from shell.session.requests import Request
from shell.session.scheduler_client import SchedulerClient

POLL_SECONDS = 5


class _WritePage(Request, frozen=True):
    def serve(self, context: Context) -> None:
        files.rewrite_header()


async def keep_short(served: ServedFolder, scheduler_client: SchedulerClient) -> None:
    """Cut back a long log once its reader has gone, whether or not anyone is playing."""
    while True:
        await asyncio.sleep(POLL_SECONDS)
        # `health` reports these faults, and the next poll tries again.
        with contextlib.suppress(BadFile, DatabaseError, OSError):
            await cut_back(served, scheduler_client)


async def cut_back(served: ServedFolder, scheduler_client: SchedulerClient) -> None:
    """Cut back the log if it is long and no reader needs it. Wait for no reader."""
    if files.size_on_disk(files.wal_of(served.database)) <= KEPT_LOG_BYTES:
        return
    await asyncio.to_thread(served.check_database)
    if await asyncio.to_thread(files.checkpoint, served.database):
        await scheduler_client.ask(_WritePage(None))
