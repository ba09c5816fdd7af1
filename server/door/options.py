"""Groups of options that the door's commands take."""

from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Parameter, validators

Port = Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))]
_Whole = Annotated[int | None, Parameter(validator=validators.Number(gte=0, lte=1_000_000))]


@Parameter(name="*")
@dataclass(frozen=True)
class Channel:
    socket: bool = False
    """Talk over the socket that the drop file names, and not stdio."""
    handle: int | None = None
    """Talk over this inherited socket."""
    dial: Port | None = None
    """Talk to the BBS on this port of 127.0.0.1."""
    telnet: bool = False
    """The channel carries telnet's commands."""


@Parameter(name="*")
@dataclass(frozen=True)
class Profile:
    columns: _Whole = None
    """The width of the caller's screen."""
    rows: _Whole = None
    """Its height."""
    charset: Literal["cp437", "utf-8", "ascii"] | None = None
    """Its character set."""
    plain: bool = False
    """Send no colour or cursor controls."""
    no_probe: bool = False
    """Do not ask the terminal for its size and character set."""
    minutes: _Whole = None
    """End a call after this long at most."""


_Leaning = Annotated[int | None, Parameter(validator=validators.Number(gte=0, lte=100))]


@Parameter(name="*")
@dataclass(frozen=True)
class Polity:
    polity: str | None = None
    """The name of your callers' home polity; by default, the board's."""
    trade: _Leaning = None
    """Its leaning from trade, 0, to combat, 100; by default 50."""
    order: _Leaning = None
    """Its leaning from chaos, 0, to order, 100; by default 50."""
