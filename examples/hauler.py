#!/usr/bin/env python3
"""A bot that hauls the best freight from each port, using only ssh and JSON.

    python3 examples/hauler.py --voyages 3 -- ssh -p 2222 ada@127.0.0.1

It registers and makes a trader if it must. Stop it at any time: started again, it carries on
from wherever the ship is.
"""

import argparse
import json
import subprocess
import sys
import time
import uuid
from collections.abc import Sequence
from typing import Any

SSH_FAILED = 255
RETRY_SECONDS = (0, 1, 5, 30, 120)


class Refused(Exception):
    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(error["message"])
        self.code: str = error["code"]


def quote(text: str) -> str:
    """Quote text as one word of a command, whatever spaces or quotes it holds."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Ship:
    def __init__(self, ssh: Sequence[str]) -> None:
        self._ssh = ssh

    def send(self, line: str) -> dict[str, Any]:
        """Send a command and return its JSON envelope, or raise `Refused`.

        If the connection breaks, send the command again.
        """
        for seconds in RETRY_SECONDS:
            time.sleep(seconds)
            command = [*self._ssh, f"{line} --json"]
            done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
            if done.returncode != SSH_FAILED and done.stdout:
                envelope: dict[str, Any] = json.loads(done.stdout)
                if not envelope["ok"]:
                    raise Refused(envelope["error"])
                return envelope
        raise ConnectionError("The server does not answer.")

    def ask(self, line: str) -> Any:
        """Send a command, and return the data of its answer."""
        return self.send(line)["data"]

    def commit(self, line: str, *harmless: str) -> Any:
        """Make a change, or return None if it is refused with one of the `harmless` codes."""
        try:
            # The key makes a resend safe when the answer, and not the command, was lost.
            return self.ask(f"{line} --yes --once {uuid.uuid4().hex}")
        except Refused as refusal:
            if refusal.code not in harmless:
                raise
            return None

    def wait(self, until: str) -> None:
        while True:
            try:
                # A timeout now and then shows that the connection is still alive.
                self.ask(f"wait {until} --timeout 1h")
                return
            except Refused as refusal:
                if refusal.code != "timeout":
                    raise


def say(text: str) -> None:
    print(text, flush=True)


def make_ready(ship: Ship) -> None:
    """Reach a berth, and mend any damage that can be mended."""
    status = ship.ask("status")
    if status["phase"] != "docked" or status["arrives_at"] is not None:
        say(f"Waiting to dock at {status['destination']}.")
        ship.wait("docked")
        status = ship.ask("status")
    if status["work_ends_at"] is not None or (
        status["hits"] and ship.commit("repair", "nothing_to_repair", "nobody_fit")
    ):
        say("Waiting for repairs.")
        ship.wait("repaired")


def take_freight(ship: Ship) -> bool:
    """Take the best freight and return True, or else wait or move on and return False."""
    # A previewed listing leaves alone the row numbers that the player sees in a live shell.
    work = ship.ask("work --preview")
    options, elsewhere = work["options"], work["better_port"]
    if not options and elsewhere:
        say(f"No work here. Flying empty to {elsewhere}.")
        ship.commit(f"go {quote(elsewhere)}")
        return False
    if not options:
        say("Waiting a day for freight.")
        ship.wait("1d")
        return False
    take = f"take {quote(options[0]['id'])}"
    try:
        preview = ship.send(f"{take} --preview")
        voyage = ship.commit(f"{take} --revision {preview['revision']}")
    except Refused as refusal:
        if refusal.code not in ("stale", "no_freight"):
            raise
        return False  # another captain was quicker
    tons, net = voyage["cargo_millitons"] / 1000, voyage["net_credits"]
    say(f"Took {tons:g} t for {voyage['destination']}, to net Cr{net:,}.")
    return True


def haul(ship: Ship, voyages: int) -> None:
    ship.commit("register", "already_registered")
    ship.commit("captain create --career trader", "already_captain")
    make_ready(ship)
    while voyages > 0:
        if take_freight(ship):
            voyages -= 1
        make_ready(ship)
    status = ship.ask("status")
    cash, owed = status["cash_credits"], status["pending_credits"]
    say(f"Docked at {status['system']} with Cr{cash:,}, and Cr{owed:,} in the mail.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Haul freight.")
    parser.add_argument("--voyages", type=int, default=1, help="how many to make (default 1)")
    parser.add_argument("ssh", nargs="+", help="after --, the ssh command that reaches the game")
    arguments = parser.parse_args()
    try:
        haul(Ship(arguments.ssh), arguments.voyages)
    except (Refused, OSError) as error:
        sys.exit(f"Stopped: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
