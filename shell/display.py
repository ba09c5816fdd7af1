"""What a player's terminal can show, and the byte stream that reaches it."""

import enum
from typing import Protocol

from msgspec import Struct


class Charset(enum.StrEnum):
    """A terminal's character set. The value is also the name of its codec."""

    UTF8 = "utf-8"
    CP437 = "cp437"
    ASCII = "ascii"


class Display(Struct, frozen=True):
    columns: int = 80
    rows: int = 24
    charset: Charset = Charset.UTF8
    colour: bool = False
    cursor: bool = False
    """Whether the terminal obeys cursor controls. Without them it gets no escapes at all."""
    bbs_keys: bool = False
    """Whether keys are SyncTERM's: 0x7F is Delete, ESC[K is End, ESC[V and ESC[U turn pages."""
    status_line: bool = True
    pager: bool = True

    @property
    def width(self) -> int:
        """The columns to write in. Some terminals wrap as soon as the last one is used."""
        return self.columns - 1


class Wire(Protocol):
    """One channel to a player: an SSH session, or the local terminal."""

    def write(self, data: bytes) -> None:
        """Queue output. Never blocks, and does nothing once the channel has closed."""

    async def drain(self) -> None:
        """Wait until the other end has taken enough output for more to be queued."""

    async def take_turn(self) -> None:
        """Wait behind the player's other channels, so that many get no more time than one."""

    def pause_input(self) -> None:
        """Stop delivering input, so that a flood waits at the sender."""

    def resume_input(self) -> None: ...
