"""The request that a door sends the gateway, as the command of an SSH channel."""

import base64
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

PLAY, CHECK = "play", "check"
LONGEST_FIELD = 100
LONGEST_CALL_SECONDS = 7 * 86_400

CharsetName = Literal["cp437", "utf-8", "ascii"]
_Field = Annotated[str, Meta(min_length=1, max_length=LONGEST_FIELD)]


class Call(Struct, frozen=True, forbid_unknown_fields=True):
    """A description of one caller. It names no board, since the door's login identifies that."""

    alias: _Field
    user: _Field | None = None
    """The board's number or key for the caller. None if its drop file has none."""
    seconds: Annotated[int, Meta(ge=0, le=LONGEST_CALL_SECONDS)] | None = None
    """The real seconds that the call may last. None means no limit."""
    charset: CharsetName = "cp437"
    ansi: bool = True
    syncterm: bool = False


def pack(call: Call) -> str:
    return base64.urlsafe_b64encode(msgspec.json.encode(call)).decode()


def unpack(text: str) -> Call:
    """Decode a call from `pack`, or raise ValueError."""
    return msgspec.json.decode(base64.urlsafe_b64decode(text + "=="), type=Call)
