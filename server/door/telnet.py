"""Telnet's framing, on a socket whose options the BBS has already agreed."""

import re
import struct
from collections.abc import Callable

LONGEST_SUBNEGOTIATION = 4096
_IAC = b"\xff"
_COMMAND = re.compile(
    rb"\xff(?:(?P<literal>\xff)|[\xfb-\xfe].|[^\xfa-\xff]"
    rb"|\xfa(?P<sub>(?:[^\xff]|\xff\xff)*+)\xff[^\xff]|(?P<unfinished>.*))",
    re.DOTALL,
)
_WINDOW_SIZE = b"\x1f"


def escape(data: bytes) -> bytes:
    return data.replace(_IAC, _IAC * 2)


class Unframer:
    """A filter that removes telnet's commands from input, and reports changes of window size."""

    def __init__(self, resized: Callable[[int, int], None]) -> None:
        self._resized = resized
        self._held = b""

    def feed(self, data: bytes) -> bytes:
        """Return the typed bytes in some input. Hold an unfinished command for the next call."""
        data, self._held = self._held + data, b""
        return _COMMAND.sub(self._take, data)

    def _take(self, command: re.Match[bytes]) -> bytes:
        if command["unfinished"] is not None and len(command[0]) <= LONGEST_SUBNEGOTIATION:
            self._held = command[0]
        option = (command["sub"] or b"").replace(_IAC * 2, _IAC)
        if option[:1] == _WINDOW_SIZE and len(option) == 5:
            self._resized(*struct.unpack(">HH", option[1:]))
        return command["literal"] or b""
