"""The operator's socket: one line in, and one answer out."""

import asyncio
import contextlib
import inspect
import json
import logging
import os
from collections.abc import Awaitable
from pathlib import Path

from msgspec.structs import replace

from server.admin.health import Monitor
from server.storage import paths
from shell.session.batch import Batch
from shell.session.replies import Reply
from shell.session.session import Emit, Session
from shell.syntax.parser import Invocation
from shell.wording.sentences import worded
from sim.core.facts import Refusal
from sim.core.units import Seconds

log = logging.getLogger(__name__)


@worded
class Stopped(Refusal):
    """Stopped, with the clock at {stopped_at}."""

    stopped_at: Seconds


class _Frames:
    """Sends an answer as lines of JSON: pieces of output or errors, and then the exit status."""

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        self.drain = writer.drain

    def send(self, kind: str, value: str | int) -> None:
        if not self._writer.is_closing():
            self._writer.write(json.dumps([kind, value]).encode() + b"\n")

    def write(self, data: bytes) -> None:
        self.send("output", data.decode())

    def write_error(self, data: bytes) -> None:
        self.send("error", data.decode())


class _Operator(Session):
    """Gives a command what only the server has: itself, and the client's working directory."""

    def __init__(self, monitor: Monitor, directory: Path, reader: asyncio.StreamReader) -> None:
        super().__init__(monitor.scheduler_client, None)
        self._monitor, self._directory, self._reader = monitor, directory, reader

    async def run(self, call: Invocation, emit: Emit, pause: object = None) -> Reply:
        given = {k: self._directory / v for k, v in call.arguments.items() if isinstance(v, Path)}
        wanted = "_host" in inspect.signature(self.command(call).function).parameters
        arguments = call.arguments | given | ({"_host": self._monitor} if wanted else {})
        try:
            if self.command(call).on_snapshot:
                await asyncio.to_thread(self._monitor.check_database, given.get("file"))
            reply = await super().run(replace(call, arguments=arguments), emit, self._pause)
        except Refusal as refused:
            reply = self.refuse(refused, call.json)
        # Never the arguments: one may be a password.
        refusal = reply.refusal and reply.refusal.code
        log.info("admin %s", call.command, extra={"preview": call.preview, "refusal": refusal})
        return reply

    async def _pause(self, pause: Awaitable[None], expected: Seconds | None) -> None:
        """Stop a command between its steps, if the client has stopped sending or has gone."""
        await pause
        if self._reader.at_eof() or self._reader.exception():
            raise Stopped(self.scheduler_client.now)


async def listen(monitor: Monitor) -> asyncio.Server:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(ConnectionError, ValueError):
            line, columns, directory = json.loads(await reader.readline())
            frames = _Frames(writer)
            operator = _Operator(monitor, Path(directory), reader)
            frames.send("status", await Batch(operator, frames, columns).run_one(line))
            await writer.drain()

    # A socket's path is limited to about 100 bytes, which a folder's own may pass.
    os.chdir(monitor.folder)
    Path(paths.ADMIN_SOCKET).unlink(missing_ok=True)
    return await asyncio.start_unix_server(answer, paths.ADMIN_SOCKET)
