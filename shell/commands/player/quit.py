"""Leaving, and when to come back."""

from shell.bridge import Bridge
from shell.syntax.declaration import ALWAYS, IN_COMMAND, command
from shell.views.farewell import Farewell
from shell.views.status import status_of


@command("quit", topic="Shell", when=ALWAYS, solo=True, example="quit")
def quit_shell(bridge: Bridge) -> Farewell:
    """Disconnect. Your ship carries on without you.

    It says when to come back, and so does exit. Ctrl-D just disconnects.
    """
    lasting = bridge.situation in IN_COMMAND and not bridge.policy.practice
    return Farewell(status_of(bridge) if lasting else None)
