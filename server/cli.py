"""The `cepheus` command."""

import json
import signal
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from cyclopts import App, CycloptsError, Parameter

from server.door.cli import door
from server.errors import INTERRUPTED, NOT_UNDERSTOOD, REFUSED, Failure
from server.storage.paths import data_folder

app = App(
    name="cepheus",
    help="A persistent multiplayer space trading game, played over SSH.",
    version=lambda: version("cepheus-shell"),
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)
app.command(door)

Data = Annotated[
    Path | None, Parameter(help="The universe's folder; by default, one in your home.")
]


@app.command
def serve(
    *,
    data: Data = None,
    listen: str | None = None,
    seed: int | None = None,
    clock: str | None = None,
) -> None:
    """Serve a universe, creating it if need be.

    Parameters
    ----------
    listen
        HOST:PORT; by default 127.0.0.1:2222.
    seed
        Make a new universe from this number. Anyone who knows it can foresee the dice.
    clock
        Game seconds to a real second (by default 28), or manual.
    """
    # A closed terminal must not end everyone's game. This comes before the slow imports.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    from server import serve

    serve.run(data_folder(data), listen, seed, clock)


@app.command
def play(*, seed: int | None = None) -> int:
    """Practise in a private universe, where `wait` skips ahead.

    Parameters
    ----------
    seed
        Make the universe from this number.
    """
    from server import practice

    return practice.run(seed)


@app.command
def admin(*command: Annotated[str, Parameter(allow_leading_hyphen=True)], data: Data = None) -> int:
    """Run an operator's command on a live server. `cepheus admin help [COMMAND]` explains them.

    Parameters
    ----------
    command
        Such as `audit`, or `advance 30d`. Add --json for one line of JSON.
    """
    from server.admin import client

    return client.run(data_folder(data), command)


@app.command
def restore(file: Path, /, *, data: Data = None, replace: bool = False, json: bool = False) -> None:
    """Restore a backup into an empty folder.

    Parameters
    ----------
    file
        One of the server's own backups, or what `cepheus admin backup` wrote.
    replace
        Restore into a folder in use. The files replaced move to a new folder inside it.
    json
        Answer in one line of JSON.
    """
    from server.storage import restore

    restore.run(file.expanduser(), data_folder(data), replace=replace, as_json=json)


@app.command
def design(file: Path, /, *, json: bool = False) -> int:
    """Work out a ship design.

    Parameters
    ----------
    file
        The design, as a JSON object.
    json
        Answer in one line of JSON.
    """
    from server import design

    return design.run(file, json)


def main() -> int:
    try:
        return app(sys.argv[1:], exit_on_error=False, print_error=False) or 0
    except CycloptsError as error:
        failure = Failure("usage", f"{error} See: cepheus --help", NOT_UNDERSTOOD)
    except Failure as error:
        failure = error
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return REFUSED
    except OSError as error:
        failure = Failure("unavailable", f"{error.filename or 'Failed'}: {error.strerror}.")
    if "--json" in sys.argv:
        print(
            json.dumps({"ok": False, "error": {"code": failure.code, "message": failure.message}})
        )
    else:
        print(failure.message, file=sys.stderr)
    return failure.status
