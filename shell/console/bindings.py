"""The full editor's keys, shared by every console.

Only these are bound. prompt_toolkit's defaults would let a player start an editor or a shell on
the server, suspend it, or repeat a key a million times.
"""

from collections.abc import Callable

from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.key_binding.bindings.named_commands import get_by_name
from prompt_toolkit.keys import Keys

from shell.console.line import LineBuffer

TEXT = Keys.BracketedPaste
"""The one key of prompt_toolkit's that carries a run of text. All typing is sent as this key."""

SEARCH_KEYS = frozenset({TEXT, "c-h", "c-r", "c-s", "c-g", "up", "down", "c-p", "c-n"})
"""The keys that act within a search. Any other ends it, and then acts on the line found."""

_READLINE_COMMANDS = {
    "beginning-of-line": ("c-a", "home"),
    "backward-word": ("escape b", "c-left", "escape left"),
    "delete-char": ("c-d", "delete"),
    "kill-line": ("c-k",),
    "kill-word": ("escape d", "c-delete"),
    "unix-line-discard": ("c-u",),
    "unix-word-rubout": ("c-w",),
    "backward-kill-word": ("escape c-h",),
    "yank": ("c-y",),
    "yank-pop": ("escape y",),
    "yank-last-arg": ("escape .",),
    "transpose-chars": ("c-t",),
    "uppercase-word": ("escape u",),
    "downcase-word": ("escape l",),
    "capitalize-word": ("escape c",),
    "undo": ("c-_", "c-z"),
    "clear-screen": ("c-l",),
}

_LINE_METHODS: dict[Callable[[LineBuffer], None], tuple[str, ...]] = {
    LineBuffer.backspace: ("c-h",),
    LineBuffer.left: ("c-b", "left"),
    LineBuffer.right: ("c-f", "right"),
    LineBuffer.end: ("c-e", "end"),
    LineBuffer.word_right: ("escape f", "c-right", "escape right"),
    LineBuffer.up: ("c-p", "up"),
    LineBuffer.down: ("c-n", "down"),
    LineBuffer.search: ("c-r",),
    LineBuffer.search_newer: ("c-s",),
    LineBuffer.cancel: ("c-g",),
    LineBuffer.complete_next: ("tab",),
    LineBuffer.complete_previous: ("s-tab",),
}


def _line(event: KeyPressEvent) -> LineBuffer:
    line = event.current_buffer
    assert isinstance(line, LineBuffer)
    return line


def _handler(method: Callable[[LineBuffer], None]) -> Callable[[KeyPressEvent], None]:
    return lambda event: method(_line(event))


def _starts_undo_step(event: KeyPressEvent) -> bool:
    return not event.is_repeat


def _bindings() -> KeyBindings:
    bindings = KeyBindings()
    bindings.add(TEXT, save_before=_starts_undo_step)(lambda event: _line(event).type(event.data))
    for name, sequences in _READLINE_COMMANDS.items():
        for keys in sequences:
            bindings.add(*keys.split())(get_by_name(name))
    for method, sequences in _LINE_METHODS.items():
        for keys in sequences:
            bindings.add(*keys.split(), save_before=_starts_undo_step)(_handler(method))
    return bindings


BINDINGS = _bindings()
