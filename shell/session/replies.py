"""A reply as JSON, as text and as an exit status."""

import enum
from collections.abc import AsyncIterator
from typing import Any

import msgspec
from msgspec import Struct

from shell.dispatch import Answer, Confirm, State
from shell.screen import rows
from shell.screen.figures import Calendar
from shell.screen.page import Page, Style
from shell.screen.result import Change, Result
from shell.syntax.declaration import Command
from shell.syntax.misuse import Misuse
from shell.syntax.parser import Invocation
from shell.wording.sentences import TEMPLATES, sentence
from sim.core.facts import Report
from sim.core.scheduler import Internal, Outcome
from sim.core.units import Seconds

DONE, REFUSED, NOT_UNDERSTOOD, OUR_FAULT = 0, 1, 2, 70

_encode = msgspec.json.Encoder().encode


class Position(enum.Enum):
    """Where a reply stands among those that make up a long list."""

    WHOLE = enum.auto()
    FIRST = enum.auto()
    MIDDLE = enum.auto()
    LAST = enum.auto()


class Reply(Struct, frozen=True):
    """A command's answer or refusal, with the form in which the player asked for it."""

    time: Seconds | None
    """The game time, or None where there is no clock."""
    answer: Answer | None = None
    refusal: Report | None = None
    json: bool = False
    csv: bool = False
    previewed: bool = True
    """Whether the player needs no sight of the preview along with the result."""
    filtered: bool = False
    position: Position = Position.WHOLE
    rest: AsyncIterator[Reply] | None = None
    """The replies that follow the first of a long list. The last may be a refusal."""

    @property
    def begins(self) -> bool:
        return self.position in (Position.WHOLE, Position.FIRST)

    @property
    def ends(self) -> bool:
        return self.position in (Position.WHOLE, Position.LAST)

    @property
    def status(self) -> int:
        if self.refusal is None:
            return DONE
        if self.refusal.code == Internal.code:
            return OUR_FAULT
        return NOT_UNDERSTOOD if issubclass(TEMPLATES[self.refusal.code][0], Misuse) else REFUSED

    @property
    def unconfirmed(self) -> Result | None:
        if self.refusal and self.refusal.code == Confirm.code:
            preview: Result = self.refusal.facts["preview"]
            return preview
        return None

    def envelope(self, calendar: Calendar, **where: int) -> bytes:
        """Return the line of JSON, or this reply's piece of it, without a line end.

        `where` places a failure within its batch.
        """
        if self.position is not Position.WHOLE and self.answer:
            return self._piece(self.answer.result)
        body: dict[str, Any] = {"ok": self.refusal is None}
        if self.time is not None:
            body["time"] = self.time
        if self.refusal:
            code, message = self.refusal.code, sentence(self.refusal, calendar)
            body["error"] = {"code": code, "message": message, **self.refusal.facts, **where}
        elif self.answer:
            body["data"] = self.answer.result
            if self.answer.state is State.PREVIEW:
                body["preview"], body["revision"] = True, self.answer.revision
        # A list that breaks off is left unclosed, so that it cannot pass for the whole.
        return _encode(body) if self.begins else b"\n" + _encode(body)

    def _piece(self, result: Result) -> bytes:
        fields = msgspec.structs.asdict(result)
        listed = _encode(fields.pop(result.rows_field))[1:-1]
        if self.begins:
            empty = _encode({"ok": True, "time": self.time, "data": {result.rows_field: ()}})
            return empty.removesuffix(b"]}}") + listed
        if not self.ends:
            return b"," + listed
        return b"," + listed + _encode({"": [], **fields}).removeprefix(b'{"":[') + b"}"

    def show_result(self, page: Page) -> None:
        if preview := self.unconfirmed:
            preview.show(page)
        if self.answer is None:
            return
        result, state = self.answer.result, self.answer.state
        if self.csv:
            page.lines += rows.as_csv(result, header=self.begins)
        elif not self.ends:
            result.show_rows(page)
        elif self.filtered and not getattr(result, result.rows_field):
            # The list's own words for being empty would be untrue.
            page.say("No rows match.")
        elif state is State.COMMITTED:
            if not (self.previewed or isinstance(result, Change)):  # which would say it twice
                result.show(page)
                page.blank()
            result.done(page)
        else:
            result.show(page)
        if state is State.PREVIEW:
            page.say(f"Preview only, of revision {self.answer.revision}.")

    def show_refusal(self, page: Page, lead: str = "") -> None:
        """Show what belongs on standard error: a refusal, or that a list was cut short."""
        if self.refusal:
            page.say(lead + sentence(self.refusal, page.calendar), Style.WARNING)
        elif warning := self.cut_short:
            page.say(lead + warning, Style.WARNING)

    @property
    def cut_short(self) -> str | None:
        """A warning of the rows that an export or a filter did not reach, if there are any."""
        if self.answer and self.ends and (self.csv or self.filtered):
            return self.answer.result.cut_short()
        return None


def reply_to(command: Command, call: Invocation, outcome: Outcome) -> Reply:
    answer = outcome.answer
    if not isinstance(answer, Answer):
        return Reply(outcome.time, refusal=outcome.refusal, json=call.json)
    if call.where:
        answer = msgspec.structs.replace(answer, result=rows.filtered(answer.result, call.where))
    return Reply(
        time=answer.time,
        answer=answer,
        json=call.json,
        csv=call.csv,
        previewed=not command.confirm,
        filtered=bool(call.where),
    )
