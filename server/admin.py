"""The operator's socket: one line in, and one answer out."""

import asyncio
import contextlib
import inspect
import json
import logging
import os
from pathlib import Path

from msgspec.structs import replace

from server import paths
from server.health import Monitor
from shell.session.batch import Batch
from shell.session.conversation import Conversation, Emit
from shell.session.replies import Reply
from shell.syntax.parser import Invocation

log = logging.getLogger(__name__)


class _Collected:
    def __init__(self) -> None:
        self.output, self.errors = bytearray(), bytearray()

    def write(self, data: bytes) -> None:
        self.output += data

    def write_error(self, data: bytes) -> None:
        self.errors += data

    async def drain(self) -> None:
        pass


class _Operator(Conversation):
    """Gives a command what only the server has: itself, and the client's working directory."""

    def __init__(self, monitor: Monitor, directory: Path) -> None:
        super().__init__(monitor.link, None)
        self._monitor, self._directory = monitor, directory

    async def run(self, call: Invocation, emit: Emit, pause: object = None) -> Reply:
        given = {k: self._directory / v for k, v in call.arguments.items() if isinstance(v, Path)}
        wanted = "_host" in inspect.signature(self.command(call).function).parameters
        arguments = call.arguments | given | ({"_host": self._monitor} if wanted else {})
        reply = await super().run(replace(call, arguments=arguments), emit)
        # Never the arguments: one may be a password.
        refusal = reply.refusal and reply.refusal.code
        log.info("admin %s", call.command, extra={"preview": call.preview, "refusal": refusal})
        return reply


async def listen(monitor: Monitor) -> asyncio.Server:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(ConnectionError, ValueError):
            line, columns, directory = json.loads(await reader.readline())
            streams = _Collected()
            operator = _Operator(monitor, Path(directory))
            status = await Batch(operator, streams, columns).run_one(line)
            reply = status, streams.output.decode(), streams.errors.decode()
            writer.write(json.dumps(reply).encode())
            await writer.drain()

    # A socket's path is limited to about 100 bytes, which a folder's own may pass.
    os.chdir(monitor.folder)
    Path(paths.ADMIN_SOCKET).unlink(missing_ok=True)
    return await asyncio.start_unix_server(answer, paths.ADMIN_SOCKET)
