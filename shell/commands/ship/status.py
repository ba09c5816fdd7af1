"""The `status` command."""

from shell.context import Context
from shell.syntax.declaration import command
from shell.views.status import Status, status_of


@command("status", topic="Ship", example="status")
def status(context: Context) -> Status:
    """Show where you are, your cash and your stores.

    Food is counted in days for everyone aboard. Money in the mail cannot be spent until
    it arrives.
    """
    return status_of(context)
