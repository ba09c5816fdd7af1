"""Preparation for asking a question. Nothing sent before a question appears may answer it."""

from time import monotonic

from wcwidth import wrap

from shell.console.keyboard import PASTE_SILENCE_SECONDS, Keyboard
from shell.console.strokes import CTRL_C, ENTER, IGNORED
from shell.console.terminal import Terminal
from shell.console.text import width_of

_ANSWER_COLUMNS = 4


async def discard_early_input(terminal: Terminal, keyboard: Keyboard) -> bool:
    """Read until the input falls silent, and tell the player how many lines were dropped.

    Return False if the player pressed Ctrl-C or the input has ended. An empty backlog proves
    nothing, since the rest of a paste may be in the next packet.
    """
    await terminal.give_way()
    lines, line_begun = 0, False
    while (stroke := keyboard.take_stroke()) != CTRL_C:
        if stroke is None:
            seconds = keyboard.silent_at - monotonic()
            if keyboard.ended or seconds <= 0:
                break
            await keyboard.wait(seconds)
        elif stroke != IGNORED:
            keyboard.expect_more(PASTE_SILENCE_SECONDS)
            lines += stroke == ENTER
            line_begun = stroke != ENTER and (line_begun or bool(stroke.text))
        if keyboard.turn_is_over():
            await terminal.give_way()
    keyboard.skip_paste()

    if lines := lines + line_begun:
        note = f"Ignored {lines:,} line{'s' if lines > 1 else ''} typed ahead."
        terminal.write_lines(wrap(note, terminal.display.width))
    return stroke != CTRL_C and not keyboard.ended


def question_rows(question: str, width: int) -> list[str]:
    """Wrap a question between words. The last row ends in a space, with room for an answer."""
    *paragraphs, last = question.rstrip().split("\n")
    rows = [row for paragraph in paragraphs for row in wrap(paragraph, width) or [""]]
    fits = width_of(last) <= width - _ANSWER_COLUMNS
    rows += [last] if fits else wrap(last, width - _ANSWER_COLUMNS)
    rows[-1] += " "
    return rows
