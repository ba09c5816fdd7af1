"""A line editor that needs no escapes, for terminals without cursor control.

Every prompt starts here, on any terminal, because it costs next to nothing. Secrets stay here,
out of reach of the full editor's undo and kill ring.
"""

from collections.abc import Sequence

from prompt_toolkit.keys import Keys

from shell.console.completion import Candidate, Menu, complete
from shell.console.strokes import BACKSPACE, MAX_LINE, Stroke
from shell.console.terminal import Terminal
from shell.console.text import fold, shared_length, width_of


class PlainEditor:
    choosing = False

    def __init__(self, terminal: Terminal, prompt: str, *, secret: bool = False) -> None:
        self.prompt = prompt
        self.secret = secret
        self.text = ""
        self.shown_rows: list[str] = []
        self.shown_status = ""
        self._terminal = terminal

    @property
    def before_cursor(self) -> str:
        return self.text

    def press(self, stroke: Stroke) -> None:
        if stroke.text:
            self.text = (self.text + stroke.text)[: MAX_LINE + 1]
        elif stroke == BACKSPACE or stroke.keys == (Keys.Delete,):
            self.text = self.text[:-1]
        elif stroke.keys == (Keys.ControlU,):
            self.text = ""
        elif stroke.keys == (Keys.ControlW,):
            self.text = self.text[: self.text.rstrip().rfind(" ") + 1]

    def offer(self, candidates: Sequence[Candidate]) -> None:
        text, choices = complete(self.text, candidates)
        self.text = text[: MAX_LINE + 1]
        if choices:
            display = self._terminal.display
            menu = Menu(choices, display.width, display.rows - 3)
            rows = [
                "".join(f"  {entry.name}{entry.description}" for entry in row).rstrip()
                for row in menu.page(selected=None)
            ]
            self.finish()
            self._terminal.write_lines([row for row in (*rows, menu.footer(selected=None)) if row])

    def paint(self, status: str) -> None:
        if status != self.shown_status:
            self.hide()
        rows = self._rows()
        if status and not self.shown_rows:
            # The status goes first, so that the output ends with the prompt, as scripts expect.
            self._terminal.write("\r\n" * len(rows) + f"{status}\x1b[{len(rows)}A\r")
            self.shown_status = status
        self._show(rows)

    def hide(self) -> None:
        if not self.shown_rows:
            return
        above = len(self.shown_rows) - 1
        if self._terminal.display.cursor:
            self._terminal.write(f"\x1b[{above}A\r\x1b[J" if above else "\r\x1b[J")
        elif above:
            self._terminal.write("\r\n")
        else:
            self._terminal.blank_row(width_of(self.shown_rows[0]))
        self.shown_rows, self.shown_status = [], ""

    def finish(self, mark: str = "") -> None:
        """Leave the line in the scrollback with `mark` after it, and move to a new row."""
        if self.shown_status:
            self._terminal.write("\x1b[J")
        self._show(self._rows(mark))
        self._terminal.write("\r\n")
        self.shown_rows, self.shown_status = [], ""

    def _rows(self, mark: str = "") -> list[str]:
        echo = "" if self.secret else self.text
        return fold(self._terminal.clean(self.prompt) + echo + mark, self._terminal.display.width)

    def _show(self, rows: list[str]) -> None:
        """Turn what is on the screen into these rows, without ever moving up."""
        shown, self.shown_rows = self.shown_rows, rows
        old, new = "\r\n".join(shown), "\r\n".join(rows)
        if new.startswith(old):
            self._terminal.write(new[len(old) :])
            return
        kept = shared_length([old, new])
        if "\n" in old[kept:]:
            self._terminal.blank_row(width_of(shown[-1]))
            self._terminal.write(new[new.rfind("\n", 0, kept) + 1 :])
        else:
            self._terminal.write("\b \b" * width_of(old[kept:]) + new[kept:])
