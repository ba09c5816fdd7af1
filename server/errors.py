"""Why the `cepheus` command could not do as it was asked."""

from pathlib import Path

REFUSED, NOT_UNDERSTOOD, OUR_FAULT, INTERRUPTED = 1, 2, 70, 130


class Failure(Exception):
    def __init__(self, code: str, message: str, status: int = REFUSED) -> None:
        super().__init__(message)
        self.code, self.message, self.status = code, message, status


class BadFile(Failure):
    """One of a universe's files is unfit to serve from. `problem` follows the file's name."""

    def __init__(self, code: str, path: Path, problem: str, remedy: str) -> None:
        super().__init__(code, f"{path} {problem}; {remedy}.")
        self.path, self.problem, self.remedy = path, problem, remedy

    def at(self, folder: Path) -> BadFile:
        """Blame the file of the same name in the folder that it was copied from."""
        return BadFile(self.code, folder / self.path.name, self.problem, self.remedy)
