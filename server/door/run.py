"""`cepheus door run` and `cepheus door inspect`."""

import asyncio
import contextlib
import json
import os
import signal
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

import msgspec

from server.door import config, dropfiles, line, relay
from server.door.dropfiles import DropFileFacts
from server.door.options import Channel, Profile
from server.door.protocol import LONGEST_CALL_SECONDS, LONGEST_FIELD, Call
from server.door.relay import Refused, Visitor
from server.errors import NOT_UNDERSTOOD, REFUSED, Failure

STDIN, STDOUT = 0, 1


def inspect(path: Path | None, as_json: bool) -> None:
    drop = read_drop(path)
    facts = msgspec.structs.asdict(drop) | {"minutes_left": drop.minutes_left}
    if as_json:
        print(json.dumps({"ok": True, "data": facts}))
        return
    for name, value in facts.items():
        if_missing = "no limit" if name.endswith("_left") else "not given"
        print(f"{name:14} {if_missing if value is None else json.dumps(value, ensure_ascii=False)}")


def read_drop(path: Path | None) -> DropFileFacts:
    """Read the drop file at a path or, with None, the one that BBSDEV_DRP names."""
    if not (named := path or os.environ.get("BBSDEV_DRP")):
        raise Failure("usage", "Give the drop file's path, or set BBSDEV_DRP.", NOT_UNDERSTOOD)
    return dropfiles.read(Path(named))


def visitor_of(drop: DropFileFacts, profile: Profile, user: str | None = None) -> Visitor:
    """Combine a drop file with the door's options. The options win, but cannot extend the time."""
    if user is None and drop.user_number is not None:
        user = str(drop.user_number)
    if user is not None and not 0 < len(user) <= LONGEST_FIELD:
        raise Failure("usage", f"--user takes 1 to {LONGEST_FIELD} characters.", NOT_UNDERSTOOD)
    allowed = None if profile.minutes is None else profile.minutes * 60
    limits = [min(s, LONGEST_CALL_SECONDS) for s in (drop.seconds_left, allowed) if s is not None]
    ansi = drop.ansi and not profile.plain
    return Visitor(
        Call(drop.handle, user, min(limits, default=None), ansi=ansi, syncterm=drop.syncterm),
        profile.columns or drop.columns,
        profile.rows or drop.rows,
        profile.charset or drop.charset,
        probe=not profile.no_probe,
    )


def run(
    folder: Path, path: Path | None, channel: Channel, profile: Profile, user: str | None
) -> int:
    """Serve one caller, and return the door's exit status."""
    found: Visitor | Failure
    handle = channel.handle
    try:
        drop = read_drop(path)
        handle = drop.socket_handle if handle is None else handle
        found = visitor_of(drop, profile, user)
    except Failure as failure:
        found = failure
    except OSError as error:
        found = config.unreadable(Path(error.filename), error)
    with contextlib.ExitStack() as stack:
        try:
            ends = _descriptors(stack, channel, handle)
        except Failure as failure:
            cause = found if isinstance(found, Failure) else failure
            config.log(folder, event=cause.code, message=cause.message)
            raise cause from None
        caller = stack.enter_context(line.borrowed(*ends, channel.telnet))
        try:
            asyncio.run(until_signalled(_serve(folder, caller, found)))
        except Refused:  # the caller has been told, and on a pty would see it twice
            return REFUSED
    return 0


def _descriptors(
    stack: contextlib.ExitStack, channel: Channel, handle: int | None
) -> tuple[int, int]:
    """Return the descriptors from which to read the caller, and to which to write."""
    inherits = channel.socket or channel.handle is not None
    if inherits and channel.dial is not None:
        raise Failure("usage", "Give --dial or a socket, but not both.", NOT_UNDERSTOOD)
    if channel.dial is not None:
        return (stack.enter_context(line.dialled(channel.dial)).fileno(),) * 2
    if not inherits:
        return STDIN, STDOUT
    if handle is None:
        message = "The drop file names no socket. Give --handle, or leave out --socket for stdio."
        raise Failure("no_socket", message)
    return (line.inherited(handle),) * 2


async def _serve(folder: Path, caller: line.CallerLine, found: Visitor | Failure) -> None:
    if isinstance(found, Failure):
        await relay.turn_away(folder, caller, found)
        raise found
    await relay.carry(folder, caller, found)


async def until_signalled(work: Coroutine[Any, Any, None]) -> None:
    """Run a coroutine until it ends, or until SIGHUP, SIGINT or SIGTERM cancels it."""
    task = asyncio.create_task(work)
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    with contextlib.suppress(asyncio.CancelledError):
        await task
