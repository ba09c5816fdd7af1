"""Carrying one caller to the game and back."""

import asyncio
import contextlib
import re
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from server.door import config, protocol
from server.door.line import CallerLine, HungUp
from server.door.probe import Probe
from server.door.protocol import Call, CharsetName
from server.errors import Failure

if TYPE_CHECKING:
    from asyncssh import SSHClientProcess

OVERSTAY_SECONDS = 15
"""The server ends a call on time. If it has not by this much later, the door does."""
LAST_OUTPUT_SECONDS = 1
READING_SECONDS = 10
"""A BBS clears the screen when a door exits, so the last words stay this long or until a key."""
NARROWEST = 39
_NOT_YET_A_KEY = re.compile(rb"(?:\x1b(?:\[[0-?]{0,64})?)?")
_SHUT = "This door is not set up correctly. Please tell the sysop."
_DOWN = "The game's server cannot be reached just now. Please try again later."


class Refused(Failure):
    """A failure whose own words are meant for the caller."""


class Visitor(Struct, frozen=True):
    """What is known of a caller before the terminal is asked."""

    call: Call
    columns: int | None = None
    rows: int | None = None
    charset: CharsetName | None = None
    probe: bool = True


async def carry(folder: Path, line: CallerLine, visitor: Visitor) -> None:
    """Return when the caller quits or hangs up. They are told of a Failure before it is raised."""
    who = {"alias": visitor.call.alias, "user": visitor.call.user}
    config.log(folder, event="called", **who)
    probe = Probe()
    try:
        await _visit(folder, line, visitor, probe)
    except HungUp:
        pass
    except Failure as failure:
        await turn_away(folder, line, failure, probe, **who)
        raise


async def turn_away(
    folder: Path, line: CallerLine, failure: Failure, probe: Probe | None = None, **who: object
) -> None:
    config.log(folder, event=failure.code, message=failure.message, **who)
    general = _DOWN if failure.code == "unreachable" else _SHUT
    await _last_words(line, failure.message if isinstance(failure, Refused) else general, probe)


async def _last_words(line: CallerLine, text: str, probe: Probe | None) -> None:
    rows = [*textwrap.wrap(text, NARROWEST), "Press a key to go back to the board."]
    with contextlib.suppress(HungUp, TimeoutError):
        async with asyncio.timeout(READING_SECONDS):
            await line.write("\r\n".join(["", *filter(None, rows), ""]).encode("ascii", "replace"))
            # An answer to the probe is not a key, and nor is the end of an Enter.
            typed = b""
            while _NOT_YET_A_KEY.fullmatch(typed) and (data := await line.read()):
                typed = (probe.sift(typed + data) if probe else typed + data).lstrip(b"\n\0")


async def _visit(folder: Path, line: CallerLine, visitor: Visitor, probe: Probe) -> None:
    call = visitor.call
    if call.seconds == 0:
        raise Refused("no_time_left", "You have no time left on this call.")
    settings = config.load(folder)
    if call.ansi and visitor.probe and not (visitor.columns and visitor.rows and visitor.charset):
        await probe.ask(line)
    # The terminal answers while the SSH library loads, which is most of the door's start.
    from server.door import client  # noqa: PLC0415

    async with client.logged_in(settings, "door", folder / config.DOOR_KEY) as connection:
        await probe.listen(line)
        charset = visitor.charset or probe.charset or ("cp437" if call.ansi else "ascii")
        call = replace(call, charset=charset, syncterm=call.syncterm or probe.syncterm)
        process = await connection.create_process(
            f"{protocol.PLAY} {protocol.pack(call)}",
            term_type="ansi" if call.ansi else "dumb",
            term_size=_size(visitor, probe),
            encoding=None,
        )
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(call.seconds and call.seconds + OVERSTAY_SECONDS):
                await _relay(line, process, visitor, probe)
                await process.wait_closed()
        status, errors = process.exit_status, process.collect_output()[1]
    if errors or status is None:
        failure = client.refusal(errors)
        raise Refused(failure.code, failure.message)
    if status:  # the game ended the call, and has said why
        await _last_words(line, "", probe)


def _size(visitor: Visitor, probe: Probe) -> tuple[int, int]:
    """The smaller of what was stated and what was measured, since some boards state constants."""
    pairs = zip((visitor.columns, visitor.rows), probe.size or (None, None), strict=True)
    columns, rows = (min(min(filter(None, pair), default=0), 0xFFFF) for pair in pairs)
    return columns, rows


async def _relay(
    line: CallerLine, process: SSHClientProcess[bytes], visitor: Visitor, probe: Probe
) -> None:
    """Until the game's output ends."""

    def resize(columns: int, rows: int) -> None:
        with contextlib.suppress(OSError):
            process.change_terminal_size(columns, rows)

    async def send_keys() -> None:
        with contextlib.suppress(Exception):  # the other direction reports a lost connection
            while data := await line.read():
                measured = probe.size
                process.stdin.write(probe.sift(data))
                if probe.size != measured:
                    resize(*_size(visitor, probe))
                await process.stdin.drain()
            process.stdin.write_eof()
        hang_up.reschedule(asyncio.get_running_loop().time() + LAST_OUTPUT_SECONDS)

    line.on_resize = resize
    try:
        async with asyncio.timeout(None) as hang_up:
            keys = asyncio.create_task(send_keys())
            try:
                while data := await process.stdout.read(16 * 1024):
                    await line.write(data)
            finally:
                keys.cancel()
                await asyncio.wait([keys])
    except TimeoutError:
        raise HungUp from None
