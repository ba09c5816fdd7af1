"""The base classes of what a command returns. A result's fields are the `--json` data."""

from typing import ClassVar

from msgspec import Struct

from shell.screen.page import Page


class Result(Struct, frozen=True):
    rows_field: ClassVar[str] = ""
    """The name of the list field that `--where` filters and `--csv` exports. Empty if none."""

    def show(self, page: Page) -> None:
        """Write the result on the page.

        For a command that changes something, this is the preview.
        """
        raise NotImplementedError

    def show_rows(self, page: Page) -> None:
        """Show a part of a long list that is not its last, without the closing words."""
        self.show(page)

    def cut_short(self) -> str | None:
        """Return a sentence on what a list leaves out at its limit, or None if it is complete.

        It is for a reader who sees only the rows, as with `--csv` or `--where`.
        """
        return None

    def done(self, page: Page) -> None:
        """Write what the player is told once the change is committed."""
        self.show(page)


class Change(Result, frozen=True):
    """A result whose preview and outcome differ by one word."""

    def describe(self, page: Page, will: str) -> None:
        """Describe the change. `will` is "would" in a preview, and "will" once it is committed."""
        raise NotImplementedError

    def show(self, page: Page) -> None:
        self.describe(page, "would")

    def done(self, page: Page) -> None:
        self.describe(page, "will")
