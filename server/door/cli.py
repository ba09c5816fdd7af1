"""The `cepheus door` commands."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from server.door.options import Channel, Polity, Port, Profile

door = App(name="door", help="Let the callers of a BBS play.")

Data = Annotated[Path | None, Parameter(help="The door's folder; by default, one in your home.")]
Json = Annotated[bool, Parameter(help="Answer in one line of JSON.")]
DropFile = Annotated[
    Path | None, Parameter(help="The drop file; by default, the one that BBSDEV_DRP names.")
]
_STDIO, _DEFAULT_PROFILE, _DEFAULT_POLITY = Channel(), Profile(), Polity()


@door.command(sort_key=1)
def setup(
    server: str,
    tag: str,
    name: str | None = None,
    /,
    *,
    data: Data = None,
    fingerprint: str | None = None,
    sysop_key: Path | None = None,
    polity: Polity = _DEFAULT_POLITY,
) -> None:
    """Make the board's keys, pin the server's, and print the line that enrols the board.

    Parameters
    ----------
    server
        The game's HOST:PORT.
    tag
        From 2 to 8 letters or digits, shown before your callers' names.
    name
        The board's name.
    fingerprint
        The server's ssh-ed25519 fingerprint. Any other key is refused.
    sysop_key
        A .pub file of yours for sysop commands; by default, a key is made.
    """
    from server.door import config, setup

    setup.run(
        config.door_folder(data),
        server,
        tag,
        name=name,
        polity=polity,
        fingerprint=fingerprint,
        sysop_key=sysop_key,
    )


@door.command(name="test", sort_key=2)
def self_test(drop_file: Path | None = None, /, *, data: Data = None, json: Json = False) -> None:
    """Check the door from end to end, and name what is wrong.

    Parameters
    ----------
    drop_file
        Also check that this caller would be let in.
    """
    from server.door import checks, config

    checks.self_test(config.door_folder(data), drop_file, json)


@door.command(sort_key=3)
def run(
    drop_file: DropFile = None,
    /,
    *,
    data: Data = None,
    user: str | None = None,
    channel: Channel = _STDIO,
    profile: Profile = _DEFAULT_PROFILE,
) -> int:
    """Carry one caller into the game. This is what the BBS runs.

    Parameters
    ----------
    user
        The caller's permanent number, in place of the drop file's.
    """
    from server.door import config, run

    return run.run(config.door_folder(data), drop_file, channel, profile, user)


@door.command(sort_key=4)
def rlogin(
    *,
    alias: Literal["first", "second"],
    port: Port = 5513,
    secret_file: Path | None = None,
    data: Data = None,
    profile: Profile = _DEFAULT_PROFILE,
) -> None:
    """Take callers by RLogin, on 127.0.0.1 only.

    Parameters
    ----------
    alias
        Which of RLogin's two names is the alias. The other may be a password.
    port
        Where to listen.
    secret_file
        Admit only calls whose other name is this file's text.
    """
    from server.door import config, rlogin

    rlogin.run(
        config.door_folder(data),
        port,
        alias_is_second=alias == "second",
        secret_file=secret_file,
        profile=profile,
    )


@door.command(sort_key=5)
def inspect(drop_file: DropFile = None, /, *, json: Json = False) -> None:
    """Show what the door reads from a drop file."""
    from server.door import run

    run.inspect(drop_file, json)


@door.command(sort_key=6)
def sysop(
    *command: Annotated[str, Parameter(allow_leading_hyphen=True)],
    data: Data = None,
    key: Path | None = None,
) -> int:
    """Run a sysop's command on the server. `cepheus door sysop help` lists them.

    Parameters
    ----------
    command
        Such as `players`. Add --json for one line of JSON.
    key
        The sysop's private key; by default, the one that setup made.
    """
    from server.door import checks, config

    return checks.sysop(config.door_folder(data), key, command)
