"""The door's own folder: which server, which board, and its keys."""

import contextlib
import json
import os
import time
from pathlib import Path
from typing import Annotated

import msgspec
import platformdirs
from msgspec import Meta, Struct

from server.errors import NOT_UNDERSTOOD, Failure

CONFIG, DOOR_KEY, SYSOP_KEY, LOG = "door.toml", "door_key", "sysop_key", "door.log"
LOG_BYTES = 1024 * 1024


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    host: Annotated[str, Meta(min_length=1)]
    port: Annotated[int, Meta(ge=1, le=65535)]
    tag: str
    host_key: str
    """The server's public key, and the only one that the door will trust."""

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def door_folder(given: Path | None) -> Path:
    return (given or platformdirs.user_config_path("cepheus-door")).expanduser().absolute()


def load(folder: Path) -> Config:
    path = folder / CONFIG
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Config)
    except FileNotFoundError:
        message = f"There is no door in {folder}. Give its --data, or run: cepheus door setup"
        raise Failure("not_set_up", message) from None
    except OSError as error:
        raise unreadable(path, error) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        reason = str(error).replace("`$.", "`")
        message = f"{path}: {reason}. Correct it, or remove it and run: cepheus door setup"
        raise Failure("bad_settings", message, NOT_UNDERSTOOD) from None


def unreadable(path: Path, error: OSError) -> Failure:
    message = f"Cannot read {path}: {error.strerror}. It must belong to the user who runs the door."
    return Failure("unreadable", message)


def store(folder: Path, config: Config) -> None:
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in msgspec.to_builtins(config).items())
    draft = folder / f"{CONFIG}.new"
    draft.write_text("".join(lines), encoding="utf-8")
    draft.replace(folder / CONFIG)


def log(folder: Path, **facts: object) -> None:
    """Append one line of JSON to the log that all doors share. Ignore any failure to write it."""
    path = folder / LOG
    entry = json.dumps({"time": time.strftime("%FT%TZ", time.gmtime()), **facts})
    with contextlib.suppress(OSError):
        with open(path, "a", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(entry + "\n")
        if path.stat().st_size > LOG_BYTES:
            path.replace(f"{path}.1")
