"""The relay of one caller's bytes to the game and back."""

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
"""The time that the door allows past a call's limit, in case the server does not end the call."""
LAST_OUTPUT_SECONDS = 1
READING_SECONDS = 10
"""The longest that a closing message waits for a key. A BBS clears the screen after a door."""
NARROWEST_COLUMNS = 39
_NOT_YET_A_KEY = re.compile(rb"(?:\x1b(?:\[[0-?]{0,64})?)?")
_MISCONFIGURED = "This door is not set up correctly. Please tell the sysop."
_SERVER_DOWN = "The game's server cannot be reached just now. Please try again later."


class Refused(Failure):
    """A failure whose message is meant for the caller."""


class Visitor(Struct, frozen=True):
    """The facts that are known of a caller before their terminal is probed."""

    call: Call
    columns: int | None = None
    rows: int | None = None
    charset: CharsetName | None = None
    probe: bool = True


async def carry(folder: Path, line: CallerLine, visitor: Visitor) -> None:
    """Relay a caller until they quit or hang up. Tell them of a `Failure` before raising it."""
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
    """Log a failure and tell the caller, in general words unless it is a `Refused`."""
    config.log(folder, event=failure.code, message=failure.message, **who)
    general = _SERVER_DOWN if failure.code == "unreachable" else _MISCONFIGURED
    await _show_closing_message(
        line, failure.message if isinstance(failure, Refused) else general, probe
    )


async def _show_closing_message(line: CallerLine, text: str, probe: Probe | None) -> None:
    rows = [*textwrap.wrap(text, NARROWEST_COLUMNS), "Press a key to go back to the board."]
    with contextlib.suppress(HungUp, TimeoutError):
        async with asyncio.timeout(READING_SECONDS):
            await line.write("\r\n".join(["", *filter(None, rows), ""]).encode("ascii", "replace"))
            # An answer to the probe is not a key, and nor is the end of an Enter.
            typed = b""
            while _NOT_YET_A_KEY.fullmatch(typed) and (data := await line.read()):
                typed = (probe.take_answers(typed + data) if probe else typed + data).lstrip(
                    b"\n\0"
                )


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
        await _show_closing_message(line, "", probe)


def _size(visitor: Visitor, probe: Probe) -> tuple[int, int]:
    """Return the smaller of the stated and the measured size, since some boards state constants.

    A dimension that is neither stated nor measured is 0.
    """
    pairs = zip((visitor.columns, visitor.rows), probe.size or (None, None), strict=True)
    columns, rows = (min(min(filter(None, pair), default=0), 0xFFFF) for pair in pairs)
    return columns, rows


async def _relay(
    line: CallerLine, process: SSHClientProcess[bytes], visitor: Visitor, probe: Probe
) -> None:
    """Copy bytes both ways until the game's output ends.

    Raise `HungUp` if the caller goes first.
    """

    def resize(columns: int, rows: int) -> None:
        with contextlib.suppress(OSError):
            process.change_terminal_size(columns, rows)

    async def send_keys() -> None:
        with contextlib.suppress(Exception):  # the other direction reports a lost connection
            while data := await line.read():
                measured = probe.size
                process.stdin.write(probe.take_answers(data))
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
