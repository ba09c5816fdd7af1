"""`cepheus door test` and `cepheus door sysop`: what a sysop runs by hand."""

import asyncio
import json
import os
import stat
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import asyncssh

from server.admin.client import as_word
from server.door import client, config, protocol
from server.door.options import Profile
from server.door.run import read_drop, visitor_of
from server.errors import REFUSED, Failure


def self_test(folder: Path, drop_file: Path | None, as_json: bool) -> None:
    """Check the door from end to end, and raise a `Failure` that names the first fault."""
    passed: list[str] = []
    asyncio.run(_test(folder, drop_file, passed.append if as_json else _print_passed))
    print(json.dumps({"ok": True, "data": {"passed": passed}}) if as_json else "The door is ready.")


def _print_passed(check: str) -> None:
    print(f"ok  {check}", flush=True)


async def _test(folder: Path, drop_file: Path | None, passed: Callable[[str], None]) -> None:
    settings, key_file = config.load(folder), folder / config.DOOR_KEY
    passed(f"Settings: {folder / config.CONFIG}")
    key = client.private_key(key_file)
    if key_file.stat().st_mode & stat.S_IRWXO:
        message = f"Every user can read or change the door's key. Run: chmod 600 {key_file}"
        raise Failure("key_exposed", message)
    passed(f"Door key: {key.get_fingerprint()}")
    if not os.access(folder, os.W_OK):
        raise Failure("unwritable", f"The door cannot write its log in {folder}. Check its owner.")
    request = protocol.CHECK
    if drop_file:
        drop = read_drop(drop_file)
        passed(f"Drop file: {drop.format}, for {json.dumps(drop.handle, ensure_ascii=False)}")
        if drop.seconds_left == 0:
            raise Failure("no_time_left", f"{drop_file} gives the caller no time. Try a newer one.")
        request += " " + protocol.pack(visitor_of(drop, Profile()).call)
    async with client.logged_in(settings, "door", key_file) as connection:
        passed(f"Server: {settings.address}, with the pinned host key")
        result = await connection.run(request)
    if result.exit_status != 0:
        raise client.refusal(result.stderr or "")
    found = json.loads(result.stdout or "")["data"]
    passed(f"Board: [{found['tag']}] {found['name']}, for up to {found['nodes']} callers at once")
    if drop_file:
        passed(f"Caller: would play as {found['player']}")


def sysop(folder: Path, key_file: Path | None, words: Sequence[str]) -> int:
    """Run a sysop's command on the server, print its output, and return its exit status."""
    line = " ".join(map(as_word, words))
    return asyncio.run(_sysop(folder, key_file or folder / config.SYSOP_KEY, line or "help"))


async def _sysop(folder: Path, key_file: Path, line: str) -> int:
    settings = config.load(folder)
    if not key_file.exists():
        login = f"ssh -p {settings.port} sysop+{settings.tag}@{settings.host}"
        raise Failure("no_key", f"There is no {key_file}. Give --key, or log in with: {login}")
    async with client.logged_in(settings, "sysop", key_file) as connection:
        result = await connection.run(line, stdin=asyncssh.DEVNULL)
    print(result.stdout, end="")
    print(result.stderr, end="", file=sys.stderr)
    return REFUSED if result.exit_status is None else result.exit_status
