"""The operator's `backup` command."""

from pathlib import Path
from typing import Annotated, Protocol

from shell.commands.admin.operator_health import size_text
from shell.context import Context
from shell.screen.page import Page
from shell.screen.result import Result
from shell.syntax.declaration import ALWAYS, operator_command
from shell.syntax.kinds import ArgumentKind, Flag, Unreadable
from shell.wording.sentences import worded
from sim.core.facts import Refusal


@worded
class BackupFailed(Refusal):
    """No backup was made. {explanation}"""

    file: str
    cause: str
    explanation: str


@worded
class FileExists(Refusal):
    """{file} is an earlier backup. Choose another name, or add --replace."""

    file: str


@worded
class NotABackup(Refusal):
    """{file} is no place for a backup: it holds something else, or is the server's. Name a
    new .zip file.
    """

    file: str


@worded
class OtherUniverse(Refusal):
    """{file} is the backup of another universe, so it is not replaced. Choose another name."""

    file: str


class Host(Protocol):
    """The running server, which the operator's socket passes to a command as `_host`."""

    def back_up(self, file: Path, replace: bool, preview: bool) -> int | None:
        """Write a backup and return its size in bytes. A preview only checks, and returns None."""


class _File(ArgumentKind):
    name = "path"

    def read(self, text: str) -> Path:
        if not text.strip() or text.endswith("/") or text == "-":
            raise Unreadable("the name of a file, such as universe.zip")
        return Path(text)


class BackedUp(Result, frozen=True):
    file: str
    size_bytes: int | None
    """The size of the file, or None in a preview."""

    def show(self, page: Page) -> None:
        if self.size_bytes is None:
            return page.say(f"This would write {self.file}.")
        page.say(f"Wrote {self.file} ({size_text(self.size_bytes)}).")
        return page.say("It holds the master key and the host keys, so keep it private.")


@operator_command(
    "backup", topic="Operating", when=ALWAYS, on_snapshot=True, example="backup universe.zip"
)
def backup(
    context: Context,
    file: Annotated[Path, _File("where to write it")],
    *,
    replace: Annotated[bool, Flag("write over an earlier backup of this universe")] = False,
    _host: Host,
) -> BackedUp:
    """Save the database, keys and settings in one file, while play goes on.

    Only its owner can read the file. `cepheus restore` unpacks it. No backup is written
    that could not be restored and served.
    """
    return BackedUp(str(file), _host.back_up(file, replace, preview=context.no_writes))
