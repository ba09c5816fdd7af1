"""The SSH server on the test's own event loop, where its tasks and addresses are in reach."""

import asyncio
import contextlib
import json

import asyncssh

from server.ssh.connection import ServerState
from server.storage.folder import open_folder
from server.storage.settings import Limits
from shell.context import ServerOptions
from shell.session.scheduler_client import SchedulerClient
from sim.core.universe import Rules
from tests.support.live import PATIENCE


def new_key():
    return asyncssh.generate_private_key("ssh-ed25519")


async def soon(condition):
    async with asyncio.timeout(PATIENCE / 3):
        while not condition():
            await asyncio.sleep(0.01)


async def ask(connection, line):
    return json.loads((await connection.run(f"{line} --json")).stdout)


class Hosted:
    def __init__(self, state, port):
        self.state, self.port, self.key = state, port, new_key()

    def connect(self, name, password=None, keys=None, **options):
        options.setdefault("preferred_auth", "password" if password else "publickey")
        return asyncssh.connect(
            "127.0.0.1",
            self.port,
            username=name,
            password=password,
            client_keys=None if password else keys or [self.key],
            kex_algs=["curve25519-sha256"],
            config=None,
            known_hosts=None,
            agent_path=None,
            gss_host=None,
            x509_trusted_certs=None,
            **options,
        )

    async def admits(self, name, password=None, keys=None):
        try:
            async with self.connect(name, password, keys):
                return True
        except asyncssh.PermissionDenied:
            return False


@contextlib.asynccontextmanager
async def hosting(folder, **limits):
    scheduler_client = SchedulerClient(*open_folder(folder, 1, None, Rules()), ServerOptions(None))
    state = ServerState(scheduler_client, Limits(**limits))
    try:
        async with asyncio.timeout(PATIENCE * 2):
            acceptor = await state.listen("127.0.0.1", 0, [new_key()])
            with contextlib.closing(acceptor):
                yield Hosted(state, acceptor.get_port())
    finally:
        await state.close()
        await scheduler_client.stop()
