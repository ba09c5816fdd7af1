"""The line in the full editor: prompt_toolkit's buffer, with history and a menu of choices."""

from collections.abc import Sequence

from prompt_toolkit.buffer import Buffer, CompletionState
from prompt_toolkit.completion import Completion
from prompt_toolkit.document import Document

from shell.console.completion import Candidate, Menu, complete
from shell.console.history import History, HistoryWalk
from shell.console.strokes import MAX_LINE
from shell.display import Display

MAX_UNDO_STEPS = 20
MAX_QUERY = 100
MAX_MENU_ROWS = 10


class LineBuffer(Buffer):
    history: History

    def __init__(self) -> None:
        super().__init__(history=History(), multiline=False)
        self.display = Display()
        self.query: str | None = None
        """The text that Ctrl-R is searching for. None when there is no search."""
        self.walk = HistoryWalk("", ())
        self.choices: Sequence[Candidate] = ()

    def clear(self) -> None:
        self.reset()
        self.query, self.walk, self.choices = None, HistoryWalk("", ()), ()

    def save_to_undo_stack(self, clear_redo_stack: bool = True) -> None:
        super().save_to_undo_stack(clear_redo_stack)
        # The stack is private, but prompt_toolkit offers no other way to bound it.
        del self._undo_stack[:-MAX_UNDO_STEPS]

    def enforce_limit(self) -> None:
        if len(self.text) > MAX_LINE + 1:
            self.text = self.text[: MAX_LINE + 1]

    @property
    def suggested(self) -> str:
        """The text from history that Right would add."""
        busy = self.complete_state or self.query is not None or self._browsing_history
        if busy or not self.display.colour or self.cursor_position < len(self.text):
            return ""
        return self.history.suggestion(self.text)

    def menu(self) -> Menu:
        return Menu(self.choices, self.display.width, min(MAX_MENU_ROWS, self.display.rows - 4))

    def type(self, text: str) -> None:
        if self.query is None:
            self.insert_text(text)
        else:
            self._search_for(self.query + text)

    def backspace(self) -> None:
        if self.query is None:
            self.delete_before_cursor()
        else:
            self._search_for(self.query[:-1])

    def left(self) -> None:
        if not self._change_menu_column(-1):
            self.cursor_left()

    def right(self) -> None:
        if not self._change_menu_column(1) and not self._accept(self.suggested):
            self.cursor_right()

    def end(self) -> None:
        if not self._accept(self.suggested):
            self.cursor_position = len(self.text)

    def word_right(self) -> None:
        suggested = self.suggested
        if not self._accept(suggested[: Document(suggested, 0).find_next_word_ending()]):
            self.cursor_position += self.document.find_next_word_ending() or 0

    def up(self) -> None:
        if self.complete_state:
            self.complete_previous()
        else:
            self._go_back(1)

    def down(self) -> None:
        if self.complete_state:
            self.complete_next()
        else:
            self._go_back(-1)

    def search(self) -> None:
        """Start a search of history for what is typed, or go on to its next match."""
        if self.query is None:
            self.complete_state = None
            self.walk = HistoryWalk(self.text, ())
            self._search_for(self.text)
        else:
            self._go_back(1)

    def search_newer(self) -> None:
        if self.query is not None:
            self._go_back(-1)

    def cancel(self) -> None:
        """Close the menu or the search, and put back what was typed."""
        self.cancel_completion()
        if self.query is not None:
            self.query = None
            self.walk.depth = 0
            self.document = Document(self.walk.line)

    def offer(self, candidates: Sequence[Candidate]) -> None:
        """Insert what the candidates agree on, and open a menu of any that remain."""
        before, self.choices = complete(self.document.text_before_cursor, candidates)
        after = self.document.text_after_cursor
        if not self.choices:
            after = after.removeprefix(" ")
        self.save_to_undo_stack()
        self.document = Document(before + after, len(before))
        if self.choices:
            completions = [Completion(choice.text, -choice.replaces) for choice in self.choices]
            self.complete_state = CompletionState(self.document, completions)

    @property
    def _browsing_history(self) -> bool:
        return self.walk.depth > 0 and self.walk.line == self.text

    def _accept(self, suggested: str) -> bool:
        if suggested:
            self.insert_text(suggested)
        return bool(suggested)

    def _change_menu_column(self, direction: int) -> bool:
        """Move the menu's selection sideways. Return False if the key is not for the menu."""
        selected = self.complete_state.complete_index if self.complete_state else None
        if selected is None or (menu := self.menu()).columns == 1:
            return False
        index = selected + direction * menu.rows
        if 0 <= index < len(self.choices):
            self.go_to_completion(index)
        return True

    def _go_back(self, steps: int) -> None:
        if self.query is None and not self._browsing_history:
            self.walk = HistoryWalk(self.text, self.history.starting_with(self.text))
        self.walk.go_back(steps)
        self.document = Document(self.walk.line)

    def _search_for(self, query: str) -> None:
        self.query = query[:MAX_QUERY]
        self.walk = HistoryWalk(self.walk.typed, self.history.containing(self.query))
        self._go_back(1 if self.query else 0)
