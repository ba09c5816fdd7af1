"""Leaving, and when to come back."""

from shell.context import Context
from shell.syntax.declaration import ALWAYS, IN_COMMAND, command
from shell.views.farewell import Farewell
from shell.views.status import status_of


@command("quit", topic="Shell", when=ALWAYS, runs_alone=True, example="quit")
def quit_shell(context: Context) -> Farewell:
    """Disconnect. Your ship carries on without you.

    It says when to come back, and so does exit. Ctrl-D just disconnects.
    """
    lasting = context.situation in IN_COMMAND and not context.options.practice
    return Farewell(status_of(context) if lasting else None)
