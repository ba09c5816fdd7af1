"""The operator's socket: one line in, and one answer out."""

import asyncio
import contextlib
import json
from pathlib import Path

from server import paths
from shell.session.batch import Batch
from shell.session.conversation import Conversation
from shell.session.link import Link


class _Collected:
    def __init__(self) -> None:
        self.output, self.errors = bytearray(), bytearray()

    def write(self, data: bytes) -> None:
        self.output += data

    def write_error(self, data: bytes) -> None:
        self.errors += data

    async def drain(self) -> None:
        pass


async def listen(folder: Path, link: Link) -> asyncio.Server:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(ConnectionError, ValueError):
            line, columns = json.loads(await reader.readline())
            streams = _Collected()
            status = await Batch(Conversation(link, None), streams, columns).run_one(line)
            reply = status, streams.output.decode(), streams.errors.decode()
            writer.write(json.dumps(reply).encode())
            await writer.drain()

    # A socket's path is limited to about 100 bytes, which a folder's own may pass.
    with contextlib.chdir(folder):
        Path(paths.ADMIN_SOCKET).unlink(missing_ok=True)
        return await asyncio.start_unix_server(answer, paths.ADMIN_SOCKET)
