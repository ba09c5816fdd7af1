"""`cepheus door rlogin`: a listener for boards that hand callers on by RLogin."""

import asyncio
import contextlib
import hmac
import os
import socket
from pathlib import Path

from server.door import client, config, relay
from server.door.dropfiles import DropFileFacts
from server.door.line import LOOPBACK, CallerLine, HungUp, without_delay
from server.door.options import Profile
from server.door.protocol import LONGEST_FIELD
from server.door.run import until_signalled, visitor_of
from server.errors import Failure

GREETING_SECONDS = 10
LONGEST_GREETING = 1024
MOST_CALLERS = 250
_PLAIN_TERMINALS = ("dumb", "ascii", "tty", "petscii")


class Listener:
    def __init__(
        self, folder: Path, alias_is_second: bool, secret: bytes | None, profile: Profile
    ) -> None:
        """Check the door's settings and key. The alias is one of RLogin's two names."""
        self._folder = folder
        self._alias_is_second = alias_is_second
        self._secret = secret
        self._profile = profile
        self._tag = config.load(folder).tag
        client.private_key(folder / config.DOOR_KEY)  # so that a bad key fails now, not on a call

    async def listen(self, port: int) -> None:
        try:
            listening = socket.create_server((LOOPBACK, port))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            message = f"Cannot listen on {LOOPBACK}:{port}: {reason}. Choose another --port."
            raise Failure("cannot_listen", message) from None
        listening.setblocking(False)
        print(f"Ready for RLogin on {LOOPBACK}:{listening.getsockname()[1]}", flush=True)
        free_slots, calls = asyncio.Semaphore(MOST_CALLERS), set[asyncio.Task[None]]()
        with listening:
            while await free_slots.acquire():
                connection, _ = await asyncio.get_running_loop().sock_accept(listening)
                calls.add(call := asyncio.create_task(self._answer(connection)))
                call.add_done_callback(calls.discard)
                call.add_done_callback(lambda _: free_slots.release())

    async def _answer(self, connection: socket.socket) -> None:
        with connection, contextlib.suppress(Failure, HungUp, OSError):
            descriptor = without_delay(connection).fileno()
            line = CallerLine(incoming=descriptor, outgoing=descriptor)
            async with asyncio.timeout(GREETING_SECONDS):
                fields = await _greeting(line)
            await line.write(b"\0")
            try:
                drop = self._drop_from_greeting(*fields)
            except Failure as failure:
                return await relay.turn_away(self._folder, line, failure)
            await relay.carry(self._folder, line, visitor_of(drop, self._profile))
        return None

    def _drop_from_greeting(self, first: bytes, second: bytes, terminal: bytes) -> DropFileFacts:
        # The name that is not the alias may be the caller's password, and goes no further.
        name, other = (second, first) if self._alias_is_second else (first, second)
        if self._secret is not None and not hmac.compare_digest(other, self._secret):
            raise Failure("wrong_secret", "An RLogin call did not carry the --secret-file's text.")
        alias = name.decode("utf-8" if self._profile.charset == "utf-8" else "cp437", "replace")
        # A board set up for another game server sends its own tag, which ours would double.
        if alias.upper().startswith(tag := f"[{self._tag.upper()}]"):
            alias = alias[len(tag) :]
        if not 0 < len(alias := alias.strip()) <= LONGEST_FIELD:
            raise Failure("unusable_alias", "An RLogin call had no usable alias. Check --alias.")
        kind = terminal.decode("ascii", "replace").partition("/")[0].lower()
        ansi = kind not in _PLAIN_TERMINALS
        return DropFileFacts(
            format="RLogin",
            handle=alias,
            user_number=None,
            seconds_left=None,
            ansi=ansi,
            comm="socket",
            syncterm=kind == "syncterm",
        )


async def _greeting(line: CallerLine) -> list[bytes]:
    """Read RLogin's greeting, and return its two names and its terminal type."""
    received = b""
    while received.count(0, 0, LONGEST_GREETING) < 4:
        if received[:1].strip(b"\0") or len(received) >= LONGEST_GREETING:
            raise HungUp
        if not (data := await line.read()):
            raise HungUp
        received += data
    lead, *fields, typed = received.split(b"\0", 4)
    if lead:
        raise HungUp
    line.put_back(typed)
    return fields


def run(
    folder: Path, port: int, *, alias_is_second: bool, secret_file: Path | None, profile: Profile
) -> None:
    secret = secret_file.read_bytes().removeprefix(b"\xef\xbb\xbf").strip() if secret_file else None
    if secret == b"":
        raise Failure("bad_settings", f"{secret_file} is empty. Put the secret in it.")
    asyncio.run(until_signalled(Listener(folder, alias_is_second, secret, profile).listen(port)))
