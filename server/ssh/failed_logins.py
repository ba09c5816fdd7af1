"""The log's lines for failed logins, which `packaging/fail2ban/` reads."""

import enum
import logging

from server.ssh.throttle import Throttle, Throttled, source_of

LINES_PER_ADDRESS_HOUR = 120
LINES_PER_HOUR = 3600
LONGEST_NAME = 40

log = logging.getLogger(__name__)


class Reason(enum.StrEnum):
    WRONG_PASSWORD = "wrong_password"
    THROTTLED = "throttled"
    WRONG_KEY = "wrong_key"
    NO_CREDENTIAL = "no_credential"


class FailedLogins:
    """Limits the lines, so that a flood cannot push the rest of the log out of its rotation."""

    def __init__(self) -> None:
        self._by_address = Throttle(LINES_PER_ADDRESS_HOUR)
        self._in_all = Throttle(LINES_PER_HOUR)
        self._skipped = 0

    def record(self, address: str, name: str, reason: Reason) -> None:
        try:
            self._by_address.spend(source_of(address))
            self._in_all.spend("all")
        except Throttled:
            self._skipped += 1
            return
        # The filter reads from the start of the line to the address, so the name must come later.
        fields = {"address": address, "reason": reason, "player": name[:LONGEST_NAME]}
        log.info("login failed", extra=fields | {"skipped": self._skipped})
        self._skipped = 0
