"""`cepheus restore`. Nothing reaches the folder until all of the backup has been checked."""

import json
import shlex
import tempfile
import zipfile
import zlib
from pathlib import Path

from peewee import DatabaseError

from keys.vault import fingerprint
from models import database, files
from models.core import master_key_fingerprints
from models.schema import NewerFormat, upgrades
from server import backup, paths
from server.errors import Failure
from server.folder import claimed

# zipfile raises the last three for damaged flags, methods and names.
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError, ValueError
_IGNORED = {paths.LOCK, "lost+found"}


def run(file: Path, folder: Path, as_json: bool) -> None:
    names = restore(file, folder)
    if as_json:
        print(json.dumps({"ok": True, "data": {"folder": str(folder), "files": names}}))
    else:
        print(f"Restored {', '.join(names)}.")
        print(f"Next: cepheus serve --data {shlex.quote(str(folder))}")


def restore(file: Path, folder: Path) -> list[str]:
    """Returns the names of the files restored. A failure leaves the folder as it was."""
    file.open("rb").close()  # a missing file is not a damaged one
    new = not folder.exists()
    _check_empty(folder)
    with claimed(folder):
        _check_empty(folder)  # a server may have come and gone meanwhile
        try:
            return _unpack(file, folder)
        except (*_DAMAGE, DatabaseError) as error:
            message = f"{file} is damaged, or is not a backup: {error}. Try another."
            raise Failure("bad_backup", message) from None
        except NewerFormat:
            message = f"{file} was written by a later version. Upgrade cepheus-shell to restore it."
            raise Failure("newer_format", message) from None
        except OSError as error:
            message = f"{file} cannot be unpacked in {folder}: {backup.cause(error)}."
            raise Failure("storage_failed", message) from None
        finally:
            (folder / paths.LOCK).unlink()
            if new and not any(folder.iterdir()):
                folder.rmdir()


def _check_empty(folder: Path) -> None:
    if folder.exists() and {path.name for path in folder.iterdir()} - _IGNORED:
        message = f"{folder} is not empty. Move it aside, or choose a new --data."
        raise Failure("not_empty", message)


def _unpack(file: Path, folder: Path) -> list[str]:
    with tempfile.TemporaryDirectory(dir=folder) as name, zipfile.ZipFile(file) as archive:
        scratch = Path(name)
        names = sorted(set(filter(backup.is_member, archive.namelist())))
        if missing := {paths.DATABASE, paths.MASTER_KEY} - set(names):
            raise zipfile.BadZipFile(f"it has no {min(missing)}")
        archive.extractall(scratch, names)
        _check_universe(scratch)
        # The database goes first: a server refuses one that lacks its key, and founds no other.
        for each in sorted(
            names, key=lambda each: (each != paths.DATABASE, each == paths.MASTER_KEY)
        ):
            backup.put_in_place(scratch / each, folder / each)
    return names


def _check_universe(folder: Path) -> None:
    files.check_intact(folder / paths.DATABASE)
    database.use_file(folder / paths.DATABASE)
    with database.connected():
        upgrades()
        if master_key_fingerprints() != [(fingerprint((folder / paths.MASTER_KEY).read_bytes()),)]:
            raise zipfile.BadZipFile("its master key is not its universe's")
