"""Data folders with no server running, and ways to spoil them."""

import shutil
import sqlite3
from contextlib import closing

from server.storage import host_keys, paths
from server.storage.folder import open_folder
from sim.core.universe import Rules

_first = {}
"""The files of the first new folder. Copying is far quicker than making a universe and RSA key."""


def new_folder(folder):
    """Make a data folder as a first start leaves it, but with no log. All hold one universe."""
    folder.mkdir()
    if not _first:
        open_folder(folder, 1, None, Rules())
        host_keys.load(folder)
        _first.update(files_in(folder))
    for name, contents in _first.items():
        (folder / name).write_bytes(contents)
    return folder


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != paths.LOCK)
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


def run_sql(folder, script):
    with closing(sqlite3.connect(folder / paths.DATABASE)) as connection:
        connection.executescript(script)


def zero_a_page(folder):
    with closing(sqlite3.connect(folder / paths.DATABASE)) as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'retry'"
        (page,) = connection.execute(query).fetchone()
    with (folder / paths.DATABASE).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))


def replace_database(folder, script):
    (folder / paths.DATABASE).unlink()
    run_sql(folder, script)


def writing(name, contents):
    return lambda folder: (folder / name).write_bytes(contents)


LOSSES = {
    "no database": lambda folder: (folder / paths.DATABASE).unlink(),
    "empty database": writing(paths.DATABASE, b""),
    "no tables": lambda folder: replace_database(folder, "PRAGMA journal_mode = wal"),
    "no universe row": lambda folder: run_sql(folder, "DELETE FROM epoch"),
    "not a database": writing(paths.DATABASE, b"nonsense" * 1000),
}
FORMATS = {
    "before release": lambda folder: run_sql(folder, "ALTER TABLE epoch DROP COLUMN floor"),
    "foreign": lambda folder: replace_database(folder, "CREATE TABLE recipe (name)"),
    "later": lambda folder: run_sql(folder, "INSERT INTO schema_migration VALUES (9, '9_x', 1)"),
}
FAULTS = {
    **{name: (paths.DATABASE, spoil) for name, spoil in (LOSSES | FORMATS).items()},
    "bad page": (paths.DATABASE, zero_a_page),
    "no key": (paths.MASTER_KEY, lambda folder: (folder / paths.MASTER_KEY).unlink()),
    "empty key": (paths.MASTER_KEY, writing(paths.MASTER_KEY, b"")),
    "foreign key": (paths.MASTER_KEY, writing(paths.MASTER_KEY, bytes(32))),
    "empty host key": ("host_key_rsa", writing("host_key_rsa", b"")),
    "wrong host key": (
        "host_key_rsa",
        lambda folder: shutil.copy(folder / "host_key_ed25519", folder / "host_key_rsa"),
    ),
    "bad settings": (paths.SETTINGS, writing(paths.SETTINGS, b"clock = -1")),
}
"""The file that each fault's error should name, and a function that causes the fault."""
