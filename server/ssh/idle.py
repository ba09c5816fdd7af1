"""Ending the sessions and connections that nobody is using."""

import asyncio
import time

from server.ssh.connection import Harbour
from shell.screen.figures import span

SWEEP_SECONDS = 30


async def end_idle_sessions(harbour: Harbour, limit_seconds: float) -> None:
    """A session is idle between commands, and a connection is idle with no session."""
    reason = f"Closed after {span(limit_seconds)} with no command. Your ship carries on."
    while True:
        await asyncio.sleep(min(SWEEP_SECONDS, limit_seconds))
        cutoff = time.monotonic() - limit_seconds
        for session in list(harbour.link.sessions):
            session.end_if_idle(cutoff, reason)
        unused = [login for login in harbour.connections if login.unused_since(cutoff)]
        await asyncio.gather(*(login.close(reason) for login in unused))
