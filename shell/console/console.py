"""One player's terminal, as a session sees it: lines in, screens and notices out."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import suppress

from shell.console.completion import Candidate, Completer
from shell.console.editor import FullEditor
from shell.console.history import History
from shell.console.keyboard import Keyboard
from shell.console.pager import Pager, pour
from shell.console.plain import PlainEditor
from shell.console.questions import discard_early_input, question_rows
from shell.console.screen import Live, Progress, Screen
from shell.console.strokes import CTRL_C, CTRL_D, ENTER, IGNORED, MAX_LINE, TAB
from shell.console.terminal import Terminal
from shell.display import Display, Wire

__all__ = ["MAX_LINE", "Candidate", "Completer", "Console", "Interrupted"]

COMPLETION_SECONDS = 2.0


class Interrupted(Exception):
    """The player pressed Ctrl-C, or can no longer answer."""


class Console:
    """One player's terminal. Use it from one event loop, with one task at a time awaiting it."""

    def __init__(self, wire: Wire, display: Display, completer: Completer) -> None:
        self._terminal = Terminal(wire, display)
        self._keyboard = Keyboard(wire, display)
        self._screen = Screen(self._terminal)
        self._history = History()
        self._completer: Completer | None = completer
        self._full_editor: FullEditor | None = None
        self._input_ended = False
        self._prompt: str | None = None

    @property
    def display(self) -> Display:
        return self._terminal.display

    @display.setter
    def display(self, display: Display) -> None:
        terminal = self._terminal
        if display == terminal.display:
            return
        live = self._screen.replace_live(None)
        if not display.cursor:
            terminal.mark_pastes(wanted=False)
            if isinstance(live, FullEditor):
                full, live = live, PlainEditor(terminal, live.prompt)
                live.text = full.text
        terminal.display = display
        self._keyboard.set_display(display)
        self._screen.restore_live(live)

    def feed(self, data: bytes) -> None:
        self._keyboard.feed(data)

    def feed_eof(self) -> None:
        self._keyboard.end()

    def end_input(self) -> None:
        """Forget what was typed ahead, and interrupt any wait. Output carries on."""
        self._input_ended = True
        self._keyboard.close()

    def close(self) -> None:
        """Send any held output and restore the terminal, so call it before the wire closes.

        Whatever is awaiting input finds that it has ended.
        """
        self.end_input()
        self._screen.close()
        self._terminal.close()
        self._history.clear()
        self._completer = self._full_editor = None

    def load_history(self, lines: Iterable[str]) -> None:
        """Replace the history with these lines, oldest first."""
        self._history.clear()
        for line in lines:
            self._history.add(line)

    def remember(self, line: str) -> None:
        """Add a line to the history."""
        self._history.add(line)

    def notice(self, lines: Sequence[str]) -> None:
        """Show lines above whatever is being typed. Only the latest are kept while they wait."""
        self._screen.notice(lines)

    @property
    def notices_waiting(self) -> bool:
        return self._screen.notices_waiting

    def set_status(self, text: str | Callable[[], str]) -> None:
        """Set the row under the prompt. A callable is read now and at each prompt, not polled."""
        self._screen.set_status(text)

    async def read_line(self, prompt: str) -> str | None:
        """Return the next line, or None once the input has ended.

        A line that lost characters to the limit comes back longer than MAX_LINE.
        """
        self._prompt = prompt
        try:
            while True:
                with suppress(Interrupted):
                    return await self._read(self._prompt, command=True)
        finally:
            self._prompt = None

    def set_prompt(self, prompt: str) -> None:
        """Change the prompt of a line that is being read, and keep what has been typed."""
        editor = self._screen.live
        if self._prompt not in (None, prompt) and isinstance(editor, PlainEditor | FullEditor):
            editor.hide()
            self._prompt = editor.prompt = prompt
            self._screen.refresh_soon()

    async def ask(self, question: str, *, secret: bool = False) -> str:
        """Return an answer given after the question appeared, and discard all earlier input.

        A bracketed paste may supply its text, but never its Enter.
        Raises Interrupted on Ctrl-C or at the end of input.
        """
        terminal = self._terminal
        outer = self._screen.replace_live(None)
        try:
            answer = None
            if await discard_early_input(terminal, self._keyboard):
                *rows, prompt = question_rows(terminal.clean(question), terminal.display.width)
                terminal.write_lines(rows)
                answer = await self._read(prompt, command=False, secret=secret)
        finally:
            self._screen.restore_live(outer)
            terminal.flush_soon()
        if answer is None:
            raise Interrupted
        return answer

    async def show(self, lines: Sequence[str], *, before_notices: bool = False) -> None:
        """Write lines already wrapped to the display's width, through the pager if need be."""
        terminal = self._terminal
        outer = self._begin_showing(before_notices)
        try:
            if len(lines) < terminal.display.rows:
                terminal.write_lines(lines)
            elif self._uses_pager:
                await Pager(terminal, self._keyboard, self._screen, len(lines)).show(lines)
            else:
                await pour(lines, terminal)
        finally:
            self._end_showing(outer)
        await terminal.drain()

    async def show_parts(self, parts: AsyncIterator[Sequence[str]], *, one_line: bool) -> None:
        """Show an answer as it is read, and read no more of it than is wanted.

        With `one_line`, the parts are the pieces of a single line. Ctrl-C raises Interrupted.
        """
        terminal = self._terminal
        pager = Pager(terminal, self._keyboard, self._screen) if self._uses_pager else None
        outer = self._begin_showing(before_notices=False)
        try:
            while (lines := await self.interruptible(anext(parts, None))) is not None:
                if one_line:
                    terminal.write("".join(lines).replace("\n", "\r\n"))
                elif pager is None:
                    await pour(lines, terminal)
                elif not await pager.show(lines):
                    break
                await terminal.give_way()
        finally:
            if one_line:
                terminal.write("\r\n")
            self._end_showing(outer)

    @property
    def _uses_pager(self) -> bool:
        return self.display.pager and not self._keyboard.typed_ahead

    def _begin_showing(self, before_notices: bool) -> Live | None:
        """Take the line being typed off the screen, return it, and hold back new notices."""
        screen = self._screen
        outer = screen.replace_live(None)
        if not before_notices:
            screen.write_notices()
        screen.paging = True
        return outer

    def _end_showing(self, outer: Live | None) -> None:
        self._screen.paging = False
        self._screen.restore_live(outer)
        self._terminal.flush_soon()

    async def interruptible[T](
        self, awaitable: Awaitable[T], progress: Callable[[], str] | None = None
    ) -> T:
        """Await something that Ctrl-C may cancel, in which case raise Interrupted."""
        terminal, screen = self._terminal, self._screen
        outer = screen.live
        if progress is not None and terminal.display.cursor:
            screen.replace_live(Progress(terminal, screen, progress))
            screen.refresh_soon()
        elif progress is not None:
            terminal.write_lines([terminal.one_row(progress())])
            terminal.flush_soon()
        try:
            seconds = 0 if self._keyboard.interrupt_waiting or self._input_ended else None
            return await self._until_interrupt(awaitable, seconds)
        except Interrupted:
            self._keyboard.drop_through_interrupt()
            raise
        finally:
            if screen.live is not outer:
                screen.restore_live(outer)
                terminal.flush_soon()

    async def _until_interrupt[T](self, awaitable: Awaitable[T], seconds: float | None) -> T:
        # Ctrl-C makes the timeout expire at once, which cancels the awaitable with no extra task.
        limit = asyncio.timeout(seconds)

        def interrupt() -> None:
            if not limit.expired():
                limit.reschedule(0)

        outer, self._keyboard.on_interrupt = self._keyboard.on_interrupt, interrupt
        try:
            async with limit:
                return await awaitable
        except TimeoutError:
            if limit.expired():
                raise Interrupted from None
            raise
        finally:
            self._keyboard.on_interrupt = outer

    async def _read(self, prompt: str, *, command: bool, secret: bool = False) -> str | None:
        terminal, screen = self._terminal, self._screen
        if terminal.closed:
            return None
        terminal.mark_pastes(terminal.display.cursor)
        outer = screen.replace_live(PlainEditor(terminal, prompt, secret=secret))
        screen.write_notices()
        try:
            if not command:
                screen.paint()
                terminal.flush()
            return await self._edit(command)
        finally:
            screen.restore_live(outer)
            terminal.flush_soon()

    async def _edit(self, command: bool) -> str | None:
        """Apply strokes to the live editor until the line ends. Paint only before waiting."""
        terminal, keyboard, screen = self._terminal, self._keyboard, self._screen
        untouched, overflowed = True, False
        while True:
            if keyboard.turn_is_over():
                await terminal.give_way()
            # While we waited, a new display may have changed the editor, or `close` removed it.
            editor = screen.live
            if not isinstance(editor, PlainEditor | FullEditor):
                return None
            if untouched and command and (line := keyboard.take_line()) is not None:
                assert isinstance(editor, PlainEditor)
                editor.text = line
                editor.finish()
                return line

            text = editor.text
            overflowed = len(text) > MAX_LINE or (overflowed and bool(text))
            stroke = keyboard.take_stroke()
            if stroke is None and not keyboard.ended:
                screen.paint()
                terminal.flush()
                await terminal.drain()
                await keyboard.wait()
            elif stroke is None or (stroke == CTRL_D and not text):
                editor.finish()
                return None
            elif stroke == CTRL_C:
                editor.finish("^C")
                raise Interrupted
            elif stroke == ENTER and keyboard.pasting and not command:
                keyboard.skip_paste()
            elif stroke == ENTER:
                editor.finish()
                # Deleting a little does not bring back what the limit dropped.
                return text.ljust(MAX_LINE + 1, "?") if overflowed else text
            elif stroke != IGNORED and not (stroke.text and len(text) > MAX_LINE):
                untouched = False
                editor = self._best_editor(editor, command)
                if stroke == TAB and command and not editor.choosing:
                    await self._complete(editor)
                else:
                    editor.press(stroke)

    def _best_editor(
        self, editor: PlainEditor | FullEditor, command: bool
    ) -> PlainEditor | FullEditor:
        """Return the editor to use, switching from the plain to the full one where possible."""
        if isinstance(editor, FullEditor) or editor.secret or not self.display.cursor:
            return editor
        if self._full_editor is None:
            self._full_editor = FullEditor(self._terminal)
        self._full_editor.take_over(editor, self._history if command else History())
        self._screen.live = self._full_editor
        return self._full_editor

    async def _complete(self, editor: PlainEditor | FullEditor) -> None:
        """Ask the completer for candidates, and offer them.

        Later keys wait in the backlog, so the line cannot change meanwhile.
        """
        assert self._completer is not None
        try:
            asking = self._completer(editor.before_cursor)
            candidates = await self._until_interrupt(asking, COMPLETION_SECONDS)
        except Interrupted:
            return
        if candidates and editor is self._screen.live:
            editor.offer(candidates)
