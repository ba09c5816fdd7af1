"""Ending the sessions and connections that nobody is using."""

import asyncio
import time

from server.ssh.connection import ServerState
from shell.screen.figures import span

SWEEP_SECONDS = 30


async def end_idle_sessions(state: ServerState, limit_seconds: float) -> None:
    """Keep closing the sessions that send no command, and the connections with no session."""
    reason = f"Closed after {span(limit_seconds)} with no command. Your ship carries on."
    while True:
        await asyncio.sleep(min(SWEEP_SECONDS, limit_seconds))
        cutoff = time.monotonic() - limit_seconds
        for session in list(state.scheduler_client.sessions):
            session.end_if_idle(cutoff, reason)
        unused = [connection for connection in state.connections if connection.unused_since(cutoff)]
        await asyncio.gather(*(connection.close(reason) for connection in unused))
