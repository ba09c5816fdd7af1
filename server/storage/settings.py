"""The settings file, and the command-line options that override it."""

import math
import os
import re
import tomllib
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from server.errors import NOT_UNDERSTOOD, Failure
from server.storage import paths
from sim.core.clock import STANDARD_RATE
from sim.core.universe import WoundRules
from sim.players.logins import Registration

TEMPLATE = Path(__file__).with_suffix(".toml")
FASTEST_RATE = 1_000_000

type Positive = Annotated[int, Meta(ge=1, le=1_000_000)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    connections: Positive = 2000
    connections_per_address: Positive = 50
    channels_per_connection: Positive = 10
    login_seconds: Positive = 60
    idle_minutes: Positive = 720
    password_attempts_per_address_hour: Positive = 60
    password_changes_per_address_hour: Positive = 10
    registrations_per_address_hour: Positive = 10
    exempt_loopback: bool = True


class Backups(Struct, frozen=True, forbid_unknown_fields=True):
    automatic: bool = True
    folder: str = paths.BACKUPS
    every_hours: Positive = 24
    keep_latest: Positive = 7
    keep_weekly: Annotated[int, Meta(ge=0, le=1_000_000)] = 4

    def __post_init__(self) -> None:
        if not self.folder.strip() or "\0" in self.folder or self.folder.startswith("~"):
            raise ValueError("`folder` takes a full path, or one from the data folder")

    def folder_for(self, data: Path) -> Path:
        return Path(os.path.normpath(data / self.folder))


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    listen: str = "127.0.0.1:2222"
    clock: float | str = STANDARD_RATE
    registration: Registration = Registration.OPEN
    house_rules: bool = True
    encounters: bool = True
    wounds: WoundRules = WoundRules.DEFAULT
    backups: Backups = Backups()
    limits: Limits = Limits()


_CHOICES = {"registration": Registration, "wounds": WoundRules}


def read_settings(path: Path) -> Settings:
    """Read and check a settings file. A missing one gives the defaults."""
    if not path.exists():
        return Settings()
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        given |= {key: str(given[key]).strip().lower() for key in _CHOICES.keys() & given}
        settings = msgspec.convert(given, Settings, strict=False)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, UnicodeDecodeError) as error:
        reason = str(error).replace("`$.", "`")
        message = f"{path}: {reason}. {_remedy(reason)}"
        raise Failure("bad_settings", message, NOT_UNDERSTOOD) from None
    read_address(settings.listen, f"{path}: `listen`")
    read_rate(settings.clock, f"{path}: `clock`")
    return settings


def _remedy(reason: str) -> str:
    key = next(iter(re.findall(r"`(\w+)`", reason)), "")
    if "unknown field" in reason:
        # A line added at the end of the file falls under [limits].
        if key in Settings.__struct_fields__:
            return "Move it above [limits] and [backups]."
        if key in Backups.__struct_fields__:
            return "Move it under [backups]."
        if key in Limits.__struct_fields__:
            return "Move it under [limits]."
    elif key in _CHOICES:
        return f"It takes one of: {', '.join(_CHOICES[key])}."
    return "Correct it, or remove the line to take the default."


def read_address(text: str, source: str) -> tuple[str, int]:
    host, _, port = text.strip().rpartition(":")
    if not (host and port.isascii() and port.isdecimal() and len(port) < 6 and int(port) < 65536):
        message = f"{source} cannot be {text!r}. It takes HOST:PORT, such as 127.0.0.1:2222."
        raise Failure("bad_settings", message, NOT_UNDERSTOOD)
    return host.strip("[]"), int(port)


def read_rate(value: float | str, source: str) -> float | None:
    if str(value).lower() == "manual":
        return None
    try:
        rate = float(value)
    except ValueError:
        rate = math.nan
    if not 0.001 <= rate <= FASTEST_RATE:
        expected = f"manual, or game seconds to a real second, from 0.001 to {FASTEST_RATE}"
        message = f"{source} cannot be {value!r}. It takes {expected}."
        raise Failure("bad_settings", message, NOT_UNDERSTOOD)
    return rate
