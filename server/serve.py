"""`cepheus serve`."""

import asyncio
import gc
import logging
import resource
import signal
import sys
from pathlib import Path

import uvloop

from server import logs, systemd
from server.admin import listener
from server.admin.health import Monitor
from server.errors import OUR_FAULT, Failure
from server.ssh.connection import ServerState
from server.ssh.idle import end_idle_sessions
from server.storage import disk, folder, host_keys, paths, settings, wal
from server.storage.backup_schedule import Schedule
from server.storage.checks import ServedFolder
from shell.context import ServerOptions
from shell.session.scheduler_client import SchedulerClient
from sim.core.scheduler import fault
from sim.core.universe import Rules

SWITCH_INTERVAL = 0.0005
"""Seconds. At Python's 5 ms, a busy scheduler thread makes typing lag."""
YOUNG_OBJECTS = 10_000
"""More than a planner holds at once. With Python's default, its scratch work looks long-lived,
and sets off full collections that stop every session for 150 ms when 1,000 are connected."""
_WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}

log = logging.getLogger(__name__)


def run(data: Path, listen: str | None, seed: int | None, clock: str | None) -> None:
    # Options are checked first, so that a mistake in one makes no folder.
    address = None if listen is None else settings.read_address(listen, "--listen")
    rate = None if clock is None else settings.read_rate(clock, "--clock")
    with folder.claimed(data):
        stored = settings.read_settings(data / paths.SETTINGS)
        address = address or settings.read_address(stored.listen, "listen")
        rate = settings.read_rate(stored.clock, "clock") if clock is None else rate
        # Before any file is made, so that a refusal leaves the folder as it was.
        folder.examine(data)
        disk.kept(data / paths.SETTINGS, settings.TEMPLATE.read_bytes)
        logs.start(data)
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))
        sys.setswitchinterval(SWITCH_INTERVAL)
        gc.set_threshold(YOUNG_OBJECTS)
        try:
            uvloop.run(
                _serve(data, address, seed, ServerOptions(rate, stored.registration), stored)
            )
        except Failure, OSError:
            raise
        except Exception:
            # Python's own status would be 1, which tells systemd that no restart can help.
            reference = fault("the server").facts["reference"]
            message = f"The server stopped on a fault. Find {reference} in {data / paths.LOG}."
            raise Failure("internal", message, OUR_FAULT) from None


async def _serve(
    data: Path,
    address: tuple[str, int],
    seed: int | None,
    options: ServerOptions,
    stored: settings.Settings,
) -> None:
    loop = asyncio.get_running_loop()
    stopping: asyncio.Future[None] = loop.create_future()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stopping.cancel)
    keys = host_keys.load(data)
    rules = Rules(stored.house_rules, stored.wounds, stored.encounters)
    opened = folder.open_folder(data, seed, options.rate, rules)
    served = ServedFolder(data)
    schedule = Schedule(served, stored.backups)
    scheduler_client = SchedulerClient(*opened, options)
    state, (host, port) = ServerState(scheduler_client, stored.limits), address
    try:
        try:
            acceptor = await state.listen(host, port, keys)
        except OSError as error:
            message = f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --listen."
            raise Failure("cannot_listen", message) from None
        operator = await listener.listen(
            Monitor(served, schedule, scheduler_client, state.connections)
        )
        tasks = [
            asyncio.create_task(end_idle_sessions(state, stored.limits.idle_minutes * 60)),
            asyncio.create_task(schedule.run()),
            asyncio.create_task(wal.keep_short(served, scheduler_client)),
        ]
        # What start-up built lasts for good; the collector need not keep walking it.
        gc.freeze()
        fingerprints = [f"Host key {key.get_algorithm()} {key.get_fingerprint()}" for key in keys]
        ready = f"Ready. Play with: ssh -p {acceptor.get_port()} NAME@{_WILDCARDS.get(host, host)}"
        print(f"Universe in {data}", *fingerprints, ready, sep="\n", flush=True)
        log.info(
            "started",
            extra={"host": host, "port": acceptor.get_port(), "time": scheduler_client.now},
        )
        systemd.notify("READY=1")
        await asyncio.wait([stopping, scheduler_client.ended], return_when=asyncio.FIRST_COMPLETED)
        systemd.notify("STOPPING=1")
        acceptor.close()
        operator.close()
        (data / paths.ADMIN_SOCKET).unlink(missing_ok=True)
        for task in tasks:
            task.cancel()
        await state.close()
    finally:
        await scheduler_client.stop()
    log.info("stopped", extra={"time": scheduler_client.now})
