"""Reading the file in which a BBS describes its caller.

DOOR.SYS holds the caller's password. No error quotes a line, and only named lines are kept.
"""

import codecs
import re
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from server.door.protocol import LONGEST_FIELD, CharsetName
from server.errors import NOT_UNDERSTOOD, Failure

LARGEST_FILE = 16 * 1024
_CHARSETS: dict[str, CharsetName] = {"cp437": "cp437", "utf-8": "utf-8", "ascii": "ascii"}


class DropFileFacts(Struct, frozen=True):
    """The facts that a drop file gives about a caller. A field is None if the file lacks it."""

    format: str
    handle: str
    """The caller's alias."""
    user_number: int | str | None
    seconds_left: int | None
    """The real seconds left on the call. None means no limit."""
    ansi: bool
    comm: str
    """The channel that the file declares, which need not be the one that the door is given."""
    socket_handle: int | None = None
    columns: int | None = None
    rows: int | None = None
    charset: CharsetName | None = None
    syncterm: bool = False

    @property
    def minutes_left(self) -> int | None:
        return None if self.seconds_left is None else self.seconds_left // 60


def _bad(message: str) -> Failure:
    return Failure("bad_drop_file", message, NOT_UNDERSTOOD)


class _Lines:
    """A drop file's lines, numbered from 1. Those past the end are blank."""

    def __init__(self, path: Path, text: str, now: datetime) -> None:
        self.now, self._path = now, path
        # DOS ends a file with Ctrl-Z.
        self._lines = [line.strip() for line in re.split(r"\r*\n|\r", text.rstrip("\x1a"))]

    def __getitem__(self, number: int) -> str:
        return self._lines[number - 1] if number <= len(self._lines) else ""

    def wrong(self, number: int, what: str) -> Failure:
        absent = "" if any(self._lines[number - 1 :]) else ", but the file ends before it"
        advice = "Check that the BBS writes the format that the file is named for."
        return _bad(f"{self._path}: line {number} should be {what}{absent}. {advice}")

    def match(self, number: int, pattern: str, what: str) -> str:
        if not (found := re.fullmatch(pattern, self[number], re.IGNORECASE | re.ASCII)):
            raise self.wrong(number, what)
        return found[1].upper()

    def number(self, number: int, what: str) -> int:
        return int(self.match(number, r"([+-]?\d{1,20})", what))

    def time(self, number: int, unit: str) -> int:
        """Return the time left that a line gives. A negative time, after an overstay, becomes 0."""
        return max(0, int(self.match(number, r"(-?\d{1,20})(?:\.\d*)?", f"the {unit} left")))

    def optional(self, number: int, what: str) -> int | None:
        return self.number(number, what) if self[number] else None

    def positive(self, number: int, what: str) -> int | None:
        found = self.optional(number, what)
        return found if found and found > 0 else None

    def name(self, *numbers: int, what: str = "the caller's name") -> str:
        """Return the first of these lines that is not blank, or raise if it is no usable name."""
        number = next((number for number in numbers if self[number]), numbers[-1])
        if not 0 < len(self[number]) <= LONGEST_FIELD:
            raise self.wrong(number, f"{what}, in 1 to {LONGEST_FIELD} characters")
        return self[number]

    def port(self, number: int) -> str:
        port = self.match(number, r"(?:COM)?(\d{1,5})(?::.*)?", "a port, such as COM1")
        return "serial" if int(port) else "local"


def _door32(lines: _Lines) -> DropFileFacts:
    comm = ("local", "serial", "socket")[int(lines.match(1, "([012])", "0, 1 or 2"))]
    socket_handle = lines.positive(2, "a socket's number")
    return DropFileFacts(
        "DOOR32.SYS",
        user_number=lines.optional(5, "the user number"),
        handle=lines.name(7, 6),
        # WWIV writes seconds where the format has minutes.
        seconds_left=lines.time(9, "minutes") * (1 if lines[4].upper().startswith("WWIV") else 60),
        ansi=lines.number(10, "the emulation, 0 for ASCII") != 0,
        comm=comm,
        socket_handle=socket_handle if comm == "socket" else None,
    )


def _door_sys(lines: _Lines) -> DropFileFacts:
    return DropFileFacts(
        "DOOR.SYS",
        comm=lines.port(1),
        seconds_left=min(lines.time(18, "seconds"), lines.time(19, "minutes") * 60),
        ansi=lines.match(20, "(GR|RIP|NG|7E)", "GR, NG or 7E") in ("GR", "RIP"),
        rows=lines.positive(21, "the number of rows"),
        user_number=lines.optional(26, "the user number"),
        handle=lines.name(36, 10),
    )


def _dorinfo(lines: _Lines) -> DropFileFacts:
    comm, first, last = lines.port(4), lines.name(7), lines[8]
    return DropFileFacts(
        "DORINFO",
        comm=comm,
        handle=first if last in ("", first) else f"{first} {last}"[:LONGEST_FIELD],
        user_number=None,
        ansi=lines.number(10, "the graphics mode, 0 for none") != 0,
        seconds_left=lines.time(12, "minutes") * 60,
    )


def _chain(lines: _Lines) -> DropFileFacts:
    return DropFileFacts(
        "CHAIN.TXT",
        user_number=lines.number(1, "the user number"),
        handle=lines.name(2, 3),
        columns=lines.positive(9, "the number of columns"),
        rows=lines.positive(10, "the number of rows"),
        ansi=lines.match(14, "([01])", "1 for ANSI, or 0") == "1",
        comm="serial" if lines.match(15, "([01])", "1 for remote, or 0") == "1" else "local",
        seconds_left=lines.time(16, "seconds"),
    )


def _bbsdev(lines: _Lines) -> DropFileFacts:
    lines.match(1, r"(1)\.\d+", "a version from 1.0 up to, but not including, 2.0")
    comm = lines.match(2, r"([a-z][\w-]{0,30})", "the channel, such as stdio").lower()
    return DropFileFacts(
        "BBSDEV.DRP",
        comm=comm if comm in ("stdio", "socket", "local") else "serial",
        socket_handle=lines.positive(3, "a socket's number") if comm == "socket" else None,
        handle=lines.name(4),
        user_number=lines.name(5, what="the user's key"),
        columns=lines.positive(6, "the number of columns"),
        rows=lines.positive(7, "the number of rows"),
        ansi=lines.match(8, "([YN])", "Y for ANSI, or N") == "Y",
        syncterm=bool(lines[10]),
        seconds_left=_seconds_until(lines, 11) if lines[11] else None,
        charset=_charset(lines, 12),
    )


def _seconds_until(lines: _Lines, number: int) -> int:
    try:
        end = datetime.fromisoformat(lines[number].upper())
    except ValueError:
        raise lines.wrong(number, "a time, such as 2030-01-31T20:15:00Z") from None
    return max(0, int((end.replace(tzinfo=end.tzinfo or UTC) - lines.now).total_seconds()))


def _charset(lines: _Lines, number: int) -> CharsetName:
    """Return the character set that a line names, or ASCII if the shell lacks that set."""
    name = lines.name(number, what="an encoding, such as IBM437")
    try:
        return _CHARSETS.get(codecs.lookup(name).name, "ascii")
    except LookupError, ValueError:
        return "ascii"


_READERS: dict[str, Callable[[_Lines], DropFileFacts]] = {
    r"door32\.sys": _door32,
    r"door\.sys": _door_sys,
    r"dorinfo\w{0,3}\.def": _dorinfo,
    r"chain\.txt": _chain,
    r"bbsdev\.drp": _bbsdev,
}


def read(path: Path, now: datetime | None = None) -> DropFileFacts:
    """Read a drop file, in the format that its name indicates."""
    reader = next((r for name, r in _READERS.items() if re.fullmatch(name, path.name, re.I)), None)
    if reader is None:
        names = "DOOR32.SYS, DOOR.SYS, DORINFOx.DEF, CHAIN.TXT or BBSDEV.DRP"
        raise _bad(f"{path} is not named as a drop file is. Give the path of {names}.")
    path = _in_any_case(path)
    with path.open("rb") as file:
        raw = file.read(LARGEST_FILE + 1)
    if len(raw) > LARGEST_FILE:
        raise _bad(f"{path} is over {LARGEST_FILE // 1024} KB, so it is not a drop file.")
    utf8 = reader is _bbsdev or raw.startswith(codecs.BOM_UTF8)
    try:
        text = raw.decode("utf-8-sig" if utf8 else "cp437")
    except UnicodeDecodeError:
        raise _bad(f"{path} is not UTF-8. Have the BBS write it so.") from None
    return reader(_Lines(path, text, now or datetime.now(UTC)))


def _in_any_case(path: Path) -> Path:
    if path.is_file():
        return path
    beside = path.parent.iterdir() if path.parent.is_dir() else ()
    found = [each for each in beside if each.name.lower() == path.name.lower() and each.is_file()]
    if len(found) != 1:
        message = f"There is no file {path}. Check where the BBS writes its drop file."
        raise Failure("no_drop_file", message)
    return found[0]
