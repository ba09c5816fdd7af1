"""Reading a long list a part at a time, so that it holds up nobody and is never all in memory."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from msgspec.structs import replace

from shell.dispatch import Answer
from shell.screen import rows
from shell.session.replies import Position, Reply
from shell.syntax.declaration import PART_ROWS, ListPart
from shell.syntax.parser import Invocation
from sim.core.scheduler import Outcome

type ReadNext = Callable[[ListPart[Any]], Awaitable[Outcome]]


async def with_rest(first: Reply, call: Invocation, read_next: ReadNext) -> Reply:
    """Return the reply that begins a long list. Its `rest` yields the others as they are read."""
    replies = _in_parts(first, call, read_next)
    opening = await anext(replies)
    return opening if opening.position is Position.WHOLE else replace(opening, rest=replies)


async def _in_parts(first: Reply, call: Invocation, read_next: ReadNext) -> AsyncIterator[Reply]:
    """Gather rows that pass the filter until there are enough to show.

    The last reply is kept back until the list ends, so that it is never empty.
    """
    assert first.answer and first.answer.part
    answer, part, begun = first.answer, first.answer.part, False
    field = answer.result.rows_field
    held = list(getattr(answer.result, field))

    def reply(position: Position) -> Reply:
        result = replace(part.result, **{field: held})
        return replace(first, answer=Answer(result, answer.time), position=position)

    while part.read_next:
        outcome = await read_next(part)
        if not isinstance(following := outcome.answer, ListPart):
            position = Position.LAST if begun else Position.WHOLE
            yield Reply(outcome.time, refusal=outcome.refusal, json=call.json, position=position)
            return
        found = getattr(rows.filtered(following.result, call.where), field)
        if found and len(held) >= PART_ROWS:
            yield reply(Position.MIDDLE if begun else Position.FIRST)
            held, begun = [], True
        held += found
        part = following
    yield reply(Position.LAST if begun else Position.WHOLE)
