"""The SSH host keys in a data folder."""

import functools
from pathlib import Path
from typing import Any

import asyncssh

from server.errors import BadFile
from server.storage.disk import kept

# Some BBS terminals cannot use Ed25519.
_KINDS: dict[str, dict[str, Any]] = {"ed25519": {}, "rsa": {"key_size": 3072}}


def load(folder: Path) -> list[asyncssh.SSHKey]:
    """Return the keys, making any that are missing."""
    for kind in _KINDS:
        kept(folder / f"host_key_{kind}", functools.partial(_generate, kind))
    return read(folder)


def read(folder: Path) -> list[asyncssh.SSHKey]:
    """Return the keys that are there, and refuse a damaged one."""
    keys = []
    for kind in _KINDS:
        if not (path := folder / f"host_key_{kind}").exists():
            continue
        key = _parse(path.read_bytes())
        if key is None or key.get_algorithm() != f"ssh-{kind}":
            remedy = "put it back from a backup, or delete it to have a new one made at the start"
            raise BadFile("bad_host_key", path, "is damaged, or is the wrong kind of key", remedy)
        keys.append(key)
    return keys


def _generate(kind: str) -> bytes:
    return asyncssh.generate_private_key(f"ssh-{kind}", **_KINDS[kind]).export_private_key()


# Checking an RSA key takes long enough for players to notice, and `health` asks each time.
@functools.lru_cache(maxsize=8)
def _parse(contents: bytes) -> asyncssh.SSHKey | None:
    try:
        return asyncssh.import_private_key(contents)
    except ValueError:
        return None
