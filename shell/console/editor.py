"""The full editor: prompt_toolkit's key processor and renderer, driven by hand.

Its application is never run. Running one would install signal and exception handlers, read a
file descriptor, ask where the cursor is, and keep several tasks for each player.
"""

import copy
import io
from collections.abc import Sequence

from prompt_toolkit.application import Application
from prompt_toolkit.application.current import set_app
from prompt_toolkit.clipboard import InMemoryClipboard
from prompt_toolkit.data_structures import Point, Size
from prompt_toolkit.input import DummyInput
from prompt_toolkit.key_binding.key_processor import KeyPress, KeyProcessor
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import BufferControl, Dimension, Layout, Window
from prompt_toolkit.layout.screen import Screen
from prompt_toolkit.output import ColorDepth, DummyOutput
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.renderer import Renderer
from prompt_toolkit.styles import Style

from shell.console.bindings import BINDINGS, SEARCH_KEYS, TEXT
from shell.console.completion import Candidate
from shell.console.frame import MAX_LINE_CELLS, Frame, editing_frame, finished_frame
from shell.console.history import History
from shell.console.line import LineBuffer
from shell.console.plain import PlainEditor
from shell.console.strokes import ESCAPE, Stroke
from shell.console.terminal import Terminal
from shell.console.text import RESET, fold, width_of

KILL_RING_SIZE = 8

_STYLE = Style([])
# Each editor copies this, since making an application builds hundreds of bindings we never use.
_APPLICATION: Application[None] = Application(
    input=DummyInput(), output=DummyOutput(), color_depth=ColorDepth.DEPTH_4_BIT
)
# None is the documented way to have no timeout. A timeout would cost a task for every key.
_APPLICATION.timeoutlen = None  # type: ignore[assignment]


class _Output(Vt100_Output):
    """An output that writes to a `Terminal`, and drops the mode switches that we do not need."""

    def __init__(self, terminal: Terminal) -> None:
        super().__init__(
            io.StringIO(),
            get_size=lambda: Size(terminal.display.rows, terminal.display.width),
            enable_bell=False,
            enable_cpr=False,
        )
        self.muted = False
        self._terminal = terminal

    def write_raw(self, data: str) -> None:
        needless = data.startswith("\x1b[?") or (data == RESET and not self._terminal.colour)
        if not (needless or self.muted):
            self._terminal.write(data)

    write = write_raw


class _Canvas(Window):
    """A window that hands a ready-made frame to the renderer."""

    frame = Frame([], Point(0, 0))

    def preferred_height(self, width: int, max_available_height: int) -> Dimension:
        return Dimension.exact(len(self.frame.rows))

    def write_to_screen(self, screen: Screen, *_: object, **__: object) -> None:
        for y, row in enumerate(self.frame.rows):
            screen.data_buffer[y].update(enumerate(row))
        screen.height = len(self.frame.rows)
        screen.set_cursor_position(self, self.frame.cursor)


class FullEditor:
    """The editor for terminals with cursor control.

    A console makes one at its first key, and reuses it for each later line that is typed.
    """

    def __init__(self, terminal: Terminal) -> None:
        self.prompt = ""
        self._terminal = terminal
        self._line = LineBuffer()
        self._canvas = _Canvas(BufferControl(self._line))
        self._output = _Output(terminal)
        self._renderer = Renderer(_STYLE, self._output)
        self._app = copy.copy(_APPLICATION)
        self._app.layout = Layout(self._canvas)
        self._app.output = self._output
        self._app.renderer = self._renderer
        self._app.clipboard = InMemoryClipboard(max_size=KILL_RING_SIZE)
        self._app.key_processor = KeyProcessor(BINDINGS)

    def take_over(self, plain: PlainEditor, history: History) -> None:
        """Continue the plain editor's line, without drawing its prompt again if possible."""
        self.prompt = plain.prompt
        self._line.history = history
        self._line.clear()
        self._line.insert_text(plain.text)
        self._app.key_processor.reset()
        rows = plain.shown_rows
        if len(rows) == 1 and width_of(rows[0]) < self._terminal.display.width and not plain.text:
            self._output.muted = True
            self.paint(plain.shown_status)
            self._output.muted = False
        else:
            plain.hide()

    @property
    def text(self) -> str:
        return self._line.text

    @property
    def before_cursor(self) -> str:
        return self._line.document.text_before_cursor

    @property
    def choosing(self) -> bool:
        """Whether Tab now picks from what is shown, and needs no candidates."""
        return self._line.complete_state is not None or self._line.query is not None

    def press(self, stroke: Stroke) -> None:
        if stroke.text:
            presses = [KeyPress(TEXT, stroke.text)]
        else:
            # Escape is sent as Ctrl-G, or the processor would wait to see if it begins an Alt key.
            keys = (Keys.ControlG,) if stroke == ESCAPE else stroke.keys
            presses = [KeyPress(key) for key in keys]
        if presses[0].key not in SEARCH_KEYS:
            self._line.query = None
        self._line.display = self._terminal.display
        with set_app(self._app):
            self._app.key_processor.feed_multiple(presses)
            self._app.key_processor.process_keys()
        self._line.enforce_limit()

    def offer(self, candidates: Sequence[Candidate]) -> None:
        self._line.offer(candidates)
        self._line.enforce_limit()

    def paint(self, status: str) -> None:
        self._line.display = self._terminal.display
        self._render(editing_frame(self._terminal, self.prompt, self._line, status))

    def hide(self) -> None:
        if self._renderer.last_rendered_screen is not None:
            self._renderer.erase()

    def finish(self, mark: str = "") -> None:
        """Leave the line in the scrollback with `mark` after it, and move to a new row."""
        terminal = self._terminal
        prompt, text = terminal.clean(self.prompt), self.text + mark
        self._line.clear()
        if self._renderer.last_rendered_screen is not None and len(text) < MAX_LINE_CELLS:
            frame = finished_frame(terminal, prompt, text)
            if len(frame.rows) <= terminal.display.rows:
                self._render(frame)
                terminal.write("\r\n")
                self._renderer.reset()
                return
        self.hide()
        terminal.write_lines(fold(prompt + text, terminal.display.width))

    def _render(self, frame: Frame) -> None:
        self._canvas.frame = frame
        self._renderer.render(self._app, self._app.layout)
