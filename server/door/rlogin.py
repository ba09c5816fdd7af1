"""`cepheus door rlogin`: a listener for boards that hand callers on by RLogin."""

import asyncio
import contextlib
import hmac
import os
import socket
from pathlib import Path

from server.door import client, config, relay
from server.door.dropfiles import Drop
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
    def __init__(self, folder: Path, second: bool, secret: bytes | None, profile: Profile) -> None:
        """The alias is the first of RLogin's two names, or the `second`."""
        self._folder, self._second, self._secret, self._profile = folder, second, secret, profile
        self._tag = config.load(folder).tag
        client.private_key(folder / config.DOOR_KEY)  # now, and not at the first call

    async def listen(self, port: int) -> None:
        try:
            listening = socket.create_server((LOOPBACK, port))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            message = f"Cannot listen on {LOOPBACK}:{port}: {reason}. Choose another --port."
            raise Failure("cannot_listen", message) from None
        listening.setblocking(False)
        print(f"Ready for RLogin on {LOOPBACK}:{listening.getsockname()[1]}", flush=True)
        room, calls = asyncio.Semaphore(MOST_CALLERS), set[asyncio.Task[None]]()
        with listening:
            while await room.acquire():
                connection, _ = await asyncio.get_running_loop().sock_accept(listening)
                calls.add(call := asyncio.create_task(self._answer(connection)))
                call.add_done_callback(calls.discard)
                call.add_done_callback(lambda _: room.release())

    async def _answer(self, connection: socket.socket) -> None:
        with connection, contextlib.suppress(Failure, HungUp, OSError):
            line = CallerLine(*(without_delay(connection).fileno(),) * 2)
            async with asyncio.timeout(GREETING_SECONDS):
                fields = await _greeting(line)
            await line.write(b"\0")
            try:
                drop = self._described(*fields)
            except Failure as failure:
                return await relay.turn_away(self._folder, line, failure)
            await relay.carry(self._folder, line, visitor_of(drop, self._profile))
        return None

    def _described(self, first: bytes, second: bytes, terminal: bytes) -> Drop:
        # The name that is not the alias may be the caller's password, and goes no further.
        name, other = (second, first) if self._second else (first, second)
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
        return Drop("RLogin", alias, None, None, ansi, "socket", syncterm=kind == "syncterm")


async def _greeting(line: CallerLine) -> list[bytes]:
    """Two names and a terminal, each between NULs."""
    heard = b""
    while heard.count(0, 0, LONGEST_GREETING) < 4:
        if heard[:1].strip(b"\0") or len(heard) >= LONGEST_GREETING:
            raise HungUp
        if not (data := await line.read()):
            raise HungUp
        heard += data
    lead, *fields, typed = heard.split(b"\0", 4)
    if lead:
        raise HungUp
    line.put_back(typed)
    return fields


def run(folder: Path, port: int, second: bool, secret_file: Path | None, profile: Profile) -> None:
    secret = secret_file.read_bytes().removeprefix(b"\xef\xbb\xbf").strip() if secret_file else None
    if secret == b"":
        raise Failure("bad_settings", f"{secret_file} is empty. Put the secret in it.")
    asyncio.run(until_signalled(Listener(folder, second, secret, profile).listen(port)))
