"""Why the `cepheus` command could not do as it was asked."""

REFUSED, NOT_UNDERSTOOD, INTERRUPTED = 1, 2, 130


class Failure(Exception):
    def __init__(self, code: str, message: str, status: int = REFUSED) -> None:
        super().__init__(message)
        self.code, self.message, self.status = code, message, status
