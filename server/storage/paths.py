"""Where a universe keeps its files."""

from pathlib import Path

import platformdirs

ADMIN_SOCKET = "admin.sock"
BACKUPS = "backups"
DATABASE = "universe.db"
LOCK = "server.lock"
LOG = "server.log"
MASTER_KEY = "master.key"
PENDING_KEY = "master.key.pending"
SETTINGS = "settings.toml"


def data_folder(given: Path | None) -> Path:
    return (given or platformdirs.user_data_path("cepheus-shell")).expanduser().absolute()
