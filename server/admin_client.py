"""`cepheus admin`. It loads none of the game, so that it starts at once."""

import contextlib
import json
import shutil
import socket
import sys
from collections.abc import Sequence
from pathlib import Path

from server import paths
from server.errors import Failure


def run(folder: Path, words: Sequence[str]) -> int:
    line = " ".join(json.dumps(w, ensure_ascii=False) if " " in w else w for w in words)
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            with contextlib.chdir(folder):
                connection.connect(paths.ADMIN_SOCKET)
        except (FileNotFoundError, ConnectionRefusedError):
            message = f"No server is running in {folder}. Start one, or name its --data folder."
            raise Failure("not_running", message) from None
        columns = max(20, shutil.get_terminal_size().columns)
        connection.sendall(json.dumps([line, columns]).encode() + b"\n")
        reply = connection.makefile("rb").read()
    if not reply:
        raise Failure("not_running", "The server stopped before it answered. See its log.")
    status, output, errors = json.loads(reply)
    sys.stdout.write(output)
    sys.stderr.write(errors)
    return int(status)
