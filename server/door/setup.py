"""`cepheus door setup`: make the board's keys, and pin the server's."""

import asyncio
import os
import re
import shlex
from pathlib import Path

import asyncssh
from msgspec.structs import replace

from keys.ssh_keys import read_public_key
from server.door import client, config
from server.door.config import Config
from server.door.options import Polity
from server.errors import NOT_UNDERSTOOD, Failure
from server.storage.disk import kept
from server.storage.settings import Settings, read_address
from shell.wording.sentences import sentence
from sim.core.facts import Refusal
from sim.core.names import clean_name
from sim.players.bbs import clean_tag


def run(
    folder: Path,
    server: str,
    tag: str,
    *,
    name: str | None,
    polity: Polity,
    fingerprint: str | None,
    sysop_key: Path | None,
) -> None:
    # Everything is checked first, so that a mistake makes no files.
    if not re.search(r"^[^:]*:|\]:", server):
        server += ":" + Settings().listen.rpartition(":")[2]
    host, port = read_address(server, "SERVER")
    try:
        tag = clean_tag(tag)
        words = [clean_name(name or tag)]
        if polity.polity is not None:
            words += ["--polity", clean_name(polity.polity)]
    except Refusal as refusal:
        raise Failure(refusal.code, sentence(refusal.report()), NOT_UNDERSTOOD) from None
    for option, leaning in ("--trade", polity.trade), ("--order", polity.order):
        if leaning is not None:
            words += [option, str(leaning)]
    own_key = sysop_key and _fingerprint_in(sysop_key)
    settings = Config(host, port, tag, host_key="")
    key = asyncio.run(client.host_key(settings))
    _check_trust(folder, settings, key, fingerprint)

    os.umask(0o077)
    folder.mkdir(parents=True, exist_ok=True)
    keys = _ensure_key(folder / config.DOOR_KEY), own_key or _ensure_key(folder / config.SYSOP_KEY)
    words = ["board", "add", tag, *keys, *words, "--yes"]
    config.store(folder, replace(settings, host_key=key.export_public_key().decode().strip()))
    compare = "" if fingerprint else "\nAsk its operator whether that is the right key."
    data = "" if folder == config.door_folder(given=None) else f" --data {shlex.quote(str(folder))}"
    print(
        f"The door's files are in {folder}",
        f"Pinned {settings.address} to {key.get_fingerprint()}{compare}",
        "\nSend this line, which holds no secret, to the operator or your league's coordinator:",
        "\n  " + " ".join(map(_quoted, words)),
        f"\nOnce they have run it, check the door with: cepheus door test{data}",
        sep="\n",
    )


def _quoted(word: str) -> str:
    """Quote a word so that a Unix shell and the game's both read it alike, and expand nothing."""
    if not re.search(r"[^\w:+/.-]", word):
        return word
    if "'" not in word:
        return f"'{word}'"
    return '"{}"'.format(re.sub(r'["\\$`!]', "", word))


def _fingerprint_in(path: Path) -> str:
    try:
        return read_public_key(path.read_text(encoding="utf-8-sig"))[0]
    except ValueError:
        message = f"{path} is not a public key. Give --sysop-key a .pub file."
        raise Failure("bad_key", message, NOT_UNDERSTOOD) from None


def _check_trust(
    folder: Path, settings: Config, key: asyncssh.SSHKey, fingerprint: str | None
) -> None:
    if fingerprint is not None:
        found = key.get_fingerprint()
        if fingerprint.strip().rstrip("=").rpartition(":")[2] != found.partition(":")[2]:
            advice = "Check the address, and that you were given the ssh-ed25519 fingerprint."
            raise Failure("host_key_changed", f"{settings.address} has the key {found}. {advice}")
    elif (folder / config.CONFIG).exists() and client.pinned(config.load(folder)) != key:
        raise client.key_changed(settings)


def _ensure_key(path: Path) -> str:
    """Make a private key at a path unless one is already there, and return its fingerprint."""
    kept(path, lambda: asyncssh.generate_private_key("ssh-ed25519").export_private_key())
    return client.private_key(path).get_fingerprint()
