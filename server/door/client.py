"""The door's SSH connection to the game."""

import asyncio
import contextlib
import json
import os
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

import asyncssh

from server.door.config import CONFIG, Config, unreadable
from server.errors import Failure

CONNECT_SECONDS = 10
KEEPALIVE_SECONDS = 30
UNREACHABLE = "unreachable"
_OPTIONS: dict[str, Any] = {
    "config": None,
    "kex_algs": ["curve25519-sha256"],
    "server_host_key_algs": ["ssh-ed25519"],
}


@contextlib.contextmanager
def _reporting_unreachable(address: str) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError, asyncssh.Error) as error:
        reason = "it did not answer" if isinstance(error, TimeoutError) else _reason(error)
        advice = "Check the address, and that the server is running."
        raise Failure(UNREACHABLE, f"Cannot reach {address}: {reason}. {advice}") from None


def _reason(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno) if error.errno > 0 else str(error.strerror)
    return str(error).rstrip(".")


async def host_key(config: Config) -> asyncssh.SSHKey:
    """Fetch the host key that the server presents now, without checking it."""
    with _reporting_unreachable(config.address):
        async with asyncio.timeout(CONNECT_SECONDS):
            key = await asyncssh.get_server_host_key(config.host, config.port, **_OPTIONS)
    assert key
    return key


def private_key(path: Path) -> asyncssh.SSHKey:
    try:
        return asyncssh.import_private_key(path.read_bytes())
    except OSError as error:
        raise unreadable(path, error) from None
    except ValueError:
        message = f"{path} is not a private key without a passphrase. Put the right file back."
        raise Failure("bad_key", message) from None


def pinned(config: Config) -> asyncssh.SSHKey:
    """Return the host key that setup stored, which is the only one that the door trusts."""
    try:
        return asyncssh.import_public_key(config.host_key)
    except ValueError:
        message = f"The host_key in {CONFIG} is damaged. Run setup again, with --fingerprint."
        raise Failure("bad_settings", message) from None


def key_changed(config: Config) -> Failure:
    advice = "Ask its operator for the fingerprint, and run setup again with --fingerprint."
    message = f"{config.address} does not have the host key that the door pinned. {advice}"
    return Failure("host_key_changed", message)


@contextlib.asynccontextmanager
async def logged_in(
    config: Config, role: str, key_file: Path
) -> AsyncIterator[asyncssh.SSHClientConnection]:
    """Connect to the server as the board's `door` or `sysop`, or raise a `Failure`."""
    key = private_key(key_file)
    with _reporting_unreachable(config.address):
        try:
            connection = await asyncssh.connect(
                config.host,
                config.port,
                username=f"{role}+{config.tag}",
                client_keys=[key],
                known_hosts=([pinned(config)], [], []),
                preferred_auth="publickey",
                agent_path=None,
                gss_host=None,
                x509_trusted_certs=None,
                connect_timeout=CONNECT_SECONDS,
                keepalive_interval=KEEPALIVE_SECONDS,
                **_OPTIONS,
            )
        except asyncssh.HostKeyNotVerifiable:
            raise key_changed(config) from None
        except asyncssh.PermissionDenied:
            message = (
                f"The server has no board {config.tag} with the {role} key "
                f"{key.get_fingerprint()}. Send its operator the line that setup prints."
            )
            raise Failure("not_enrolled", message) from None
        async with connection:
            yield connection


def refusal(envelope: str | bytes) -> Failure:
    """Return the `Failure` in the gateway's error stream, or a lost connection if it has none."""
    try:
        error = json.loads(envelope)["error"]
        return Failure(error["code"], error["message"])
    except ValueError, LookupError, TypeError:
        return Failure("cut_off", "The connection to the game was lost. Please try again later.")
