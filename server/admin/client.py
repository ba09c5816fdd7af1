"""`cepheus admin`. It loads none of the game, so that it starts at once."""

import json
import os
import re
import shutil
import signal
import socket
import sys
from collections.abc import Sequence
from pathlib import Path

from server.errors import INTERRUPTED, Failure
from server.storage import paths

_LONGEST_SENT = 5000


def as_word(word: str) -> str:
    """Quote an argument so that the server reads it as one word, as the operator's shell did."""
    lead = option[0] if (option := re.match(r"--[\w-]+=", word)) else ""
    if word and not re.search(r"""[\s"']""", word):
        return word
    return lead + '"' + re.sub(r'["\\]', r"\\\g<0>", word.removeprefix(lead)) + '"'


def run(folder: Path, words: Sequence[str]) -> int:
    # What is sent of an overlong line is enough for the server to refuse it.
    line, directory = " ".join(map(as_word, words))[:_LONGEST_SENT], str(Path.cwd())
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            # For good: under sudo, the folder that we started in may be closed to us.
            os.chdir(folder)
            connection.connect(paths.ADMIN_SOCKET)
        except FileNotFoundError, ConnectionRefusedError:
            message = f"No server is running in {folder}. Start one, or name its --data folder."
            raise Failure("not_running", message) from None
        except PermissionError:
            message = f"{folder} belongs to another user. Run this as the one who serves it."
            raise Failure("not_permitted", message) from None
        columns = max(20, shutil.get_terminal_size().columns)
        connection.sendall(json.dumps([line, columns, directory]).encode() + b"\n")
        return _relay(connection)


def _relay(connection: socket.socket) -> int:
    """Print the answer as it comes. Ctrl-C asks the server to stop, and a second stops waiting."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        signal.signal(signal.SIGINT, signal.default_int_handler)
        connection.shutdown(socket.SHUT_WR)

    signal.signal(signal.SIGINT, interrupt)
    for frame in connection.makefile("rb"):
        if not frame.endswith(b"\n"):
            break
        kind, value = json.loads(frame)
        if kind == "status":
            return INTERRUPTED if interrupted and value else int(value)
        (sys.stdout if kind == "output" else sys.stderr).write(value)
    message = (
        "The server gave no answer, though the command may have run. It has stopped, or it is of "
        "an earlier version and needs a restart. See its log."
    )
    raise Failure("not_running", message)
