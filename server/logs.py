"""`server.log`, a JSON object to a line. Warnings and faults also go to standard error."""

import json
import logging
import logging.handlers
from datetime import UTC, datetime
from pathlib import Path

from server.storage import paths

LOG_BYTES = 10 * 1024 * 1024
OLD_LOGS = 3
_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class _JsonLines(logging.Formatter):
    """Whatever is logged as `extra` becomes fields. No player's text can forge a line."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "source": record.name,
            "message": record.getMessage(),
        }
        line |= {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)


def start(folder: Path) -> None:
    file = logging.handlers.RotatingFileHandler(folder / paths.LOG, "a", LOG_BYTES, OLD_LOGS)
    file.setFormatter(_JsonLines())
    console = logging.StreamHandler()
    console.setLevel(logging.WARNING)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=[file, console])
    # The libraries stay at warnings: asyncssh would log every command line, secrets and all.
    for package in ("server", "shell", "sim"):
        logging.getLogger(package).setLevel(logging.INFO)
    # On a full disk, each lost line would otherwise print a traceback.
    logging.raiseExceptions = False
