"""What a command returns. Its fields are the `--json` data."""

from typing import ClassVar

from msgspec import Struct

from shell.screen.page import Page


class Result(Struct, frozen=True):
    rows_field: ClassVar[str] = ""
    """The list that `--where` filters and `--csv` exports."""

    def show(self, page: Page) -> None:
        """The screen. For a command that changes something, this is its preview."""
        raise NotImplementedError

    def show_rows(self, page: Page) -> None:
        """Show a part of a long list that is not its last, without the closing words."""
        self.show(page)

    def cut_short(self) -> str | None:
        """Say what a list leaves out at its limit, for a reader who sees only its rows."""
        return None

    def done(self, page: Page) -> None:
        """What to say once the change is committed."""
        self.show(page)


class Change(Result, frozen=True):
    """A result whose preview and outcome differ by one word."""

    def tell(self, page: Page, will: str) -> None:
        raise NotImplementedError

    def show(self, page: Page) -> None:
        self.tell(page, "would")

    def done(self, page: Page) -> None:
        self.tell(page, "will")
