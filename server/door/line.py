"""The byte stream between the door and its caller."""

import asyncio
import contextlib
import os
import socket
import termios
import tty
from collections.abc import Callable, Iterator

from server.door import telnet
from server.errors import Failure

LOOPBACK = "127.0.0.1"
_CHUNK = 16 * 1024


class HungUp(Exception):
    """The caller has gone."""


class CallerLine:
    def __init__(self, incoming: int, outgoing: int, framed: bool = False) -> None:
        """Wrap two descriptors, which must not block. With `framed`, they carry telnet."""
        self.on_resize: Callable[[int, int], None] = lambda columns, rows: None
        self._incoming, self._outgoing = incoming, outgoing
        self._telnet = telnet.Unframer(lambda *size: self.on_resize(*size)) if framed else None
        self._unread = b""

    def put_back(self, data: bytes) -> None:
        self._unread = data + self._unread

    async def read(self) -> bytes:
        """Wait for the caller's next bytes and return them, or b"" once the caller has gone."""
        loop = asyncio.get_running_loop()
        data, self._unread = self._unread, b""
        while not data:
            await asyncio.sleep(0)  # a flood must not hold the loop
            try:
                data = os.read(self._incoming, _CHUNK)
            except BlockingIOError:
                await _ready(self._incoming, loop.add_reader, loop.remove_reader)
                continue
            except OSError:  # a pty that has lost its master gives EIO
                return b""
            if not data:
                break
            data = self._telnet.feed(data) if self._telnet else data
        return data

    async def write(self, data: bytes) -> None:
        loop = asyncio.get_running_loop()
        data = telnet.escape(data) if self._telnet else data
        while data:
            try:
                data = data[os.write(self._outgoing, data) :]
            except BlockingIOError:
                await _ready(self._outgoing, loop.add_writer, loop.remove_writer)
            except OSError:
                raise HungUp from None


async def _ready(
    descriptor: int, add: Callable[[int, Callable[[], None]], None], remove: Callable[[int], bool]
) -> None:
    ready = asyncio.Event()
    add(descriptor, ready.set)
    try:
        await ready.wait()
    finally:
        remove(descriptor)


@contextlib.contextmanager
def borrowed(incoming: int, outgoing: int, framed: bool) -> Iterator[CallerLine]:
    """Make the descriptors raw and non-blocking, and restore them afterwards for the BBS."""
    blocking = {each: os.get_blocking(each) for each in (incoming, outgoing)}
    modes = termios.tcgetattr(incoming) if os.isatty(incoming) else None
    try:
        for each in blocking:
            os.set_blocking(each, False)
        if modes:
            tty.setraw(incoming, termios.TCSANOW)
        yield CallerLine(incoming, outgoing, framed)
    finally:
        for each, was in blocking.items():
            os.set_blocking(each, was)
        if modes:
            with contextlib.suppress(termios.error):  # after a hang-up
                termios.tcsetattr(incoming, termios.TCSANOW, modes)


def inherited(handle: int) -> int:
    """Return an inherited handle, after checking that it is a socket.

    Call this before the door opens anything, which might be given the same number.
    """
    try:
        return socket.socket(fileno=handle).detach()
    except OSError, OverflowError, ValueError:
        message = f"The door was given no socket {handle}. Leave out --socket, to use stdio."
        raise Failure("no_socket", message) from None


def dialled(port: int) -> socket.socket:
    """Connect to the BBS on a port of the loopback address."""
    try:
        connection = socket.create_connection((LOOPBACK, port))
    except OSError as error:
        message = f"Cannot reach the BBS on {LOOPBACK}:{port}: {error.strerror}. Check --dial."
        raise Failure("no_socket", message) from None
    return without_delay(connection)


def without_delay(connection: socket.socket) -> socket.socket:
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection
