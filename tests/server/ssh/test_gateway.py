"""A board vouches for its own callers, and for nobody else."""

import base64
import contextlib
import json

import asyncssh
import pytest

from server.door.protocol import Call, pack
from server.ssh import connection as ssh_connection
from server.ssh import gateway
from server.ssh.throttle import Throttle
from shell.session.session import Session
from shell.syntax import parser
from tests.support.hosted import ask, hosting, new_key, soon


class Boards:
    """Two boards, EMBER and FAR. FAR is in the league RIM."""

    def __init__(self, host):
        self.host, self.keys, self.stack = host, {}, contextlib.AsyncExitStack()

    def key(self, login):
        return self.keys.setdefault(login, new_key())

    def fingerprint(self, login):
        return self.key(login).get_fingerprint()

    def enrolling(self, tag):
        keys = " ".join(self.fingerprint(f"{role}+{tag}") for role in ("door", "sysop"))
        return f"board add {tag} {keys} The {tag} --yes"

    async def admin(self, line):
        session = Session(self.host.state.scheduler_client, None)
        call = parser.parse(session.table, parser.tokenize(line))
        reply = await session.run(call, None)
        assert reply.refusal is None, reply.refusal

    async def connect(self, login):
        connecting = self.host.connect(login, keys=[self.key(login)])
        return await self.stack.enter_async_context(connecting)


@contextlib.asynccontextmanager
async def two_boards(folder, far=True, **limits):
    async with hosting(folder, **limits) as host, (boards := Boards(host)).stack:
        await boards.admin(boards.enrolling("EMBER"))
        if far:
            await boards.admin(f"league add RIM {boards.fingerprint('league+RIM')} The Rim")
            assert (await ask(await boards.connect("league+RIM"), boards.enrolling("FAR")))["ok"]
        yield boards


async def dial(door, alias, user="1", **terms):
    call = Call(alias, user, charset="utf-8", ansi=False, **terms)
    return await door.create_process(f"play {pack(call)}", term_type="dumb")


async def enter(door, alias, user="1", **terms):
    session = await dial(door, alias, user, **terms)
    await session.stdout.readuntil("> ")
    return session


async def tell(session, line):
    session.stdin.write(f"{line} --json\r")
    await session.stdout.readuntil('{"ok"')
    return json.loads('{"ok"' + await session.stdout.readline())


async def turned_away(session):
    return json.loads((await session.wait()).stderr)["error"]["code"]


async def last_words(session):
    ended = await session.wait()
    assert ended.exit_status == 255
    return " ".join(ended.stdout.split())


async def test_nobody_becomes_another_boards_caller_or_a_direct_player(tmp_path):
    async with two_boards(tmp_path) as boards, boards.host.connect("ada") as direct:
        host, keys = boards.host, boards.keys
        ember, far = await boards.connect("door+EMBER"), await boards.connect("door+FAR")
        await ask(direct, "register")
        await ask(direct, "captain create --yes")
        ada = await enter(ember, "ada")
        assert (await tell(ada, "captain create --yes"))["ok"]

        for number, alias in enumerate(("ada", "[EMBER]ada", "\b\b\b\x1b[2Jada\u202e"), 1):
            other = await enter(far, alias, str(number))
            assert (await tell(other, "status"))["error"]["code"] == "no_captain"
        names = (await ask(direct, "who"))["data"]["players"]
        assert set(names) == {"ada", "[EMBER]ada", "[FAR]ada", "[FAR]EMBER_ada", "[FAR]2Jada"}

        assert await host.admits("DOOR+ember", keys=[keys["door+EMBER"]])
        for login in ("door+EMBER", "sysop+EMBER", "sysop+FAR", "league+RIM", "door+NONE"):
            assert not await host.admits(login, keys=[keys["door+FAR"]])
            assert not await host.admits(login, password="a long password")
        for login in ("ada", "[EMBER]ada"):
            assert not await host.admits(login, keys=[keys["door+EMBER"]])
        assert not await host.admits("[ember]ada", password="a long password")

        request = f"play {pack(Call('ada', '1'))}"
        for connection in (direct, await boards.connect("sysop+EMBER")):
            assert not (await ask(connection, request))["ok"]
        naming = base64.urlsafe_b64encode(b'{"alias":"ada","user":"1","board":"EMBER"}').decode()
        for line in (f"play {naming}", "play", "play é", "status", "batch", None):
            assert await turned_away(await far.create_process(line, term_type="ansi")) == "bad_call"

        public = host.key.export_public_key().decode().strip()
        for line in (f"keys add {public}", 'password set "a long password"'):
            assert (await tell(ada, line))["error"]["code"] == "vouched_for"


async def test_shutting_out_closes_just_the_channels_concerned(tmp_path):
    async with two_boards(tmp_path) as boards:
        ember, far = await boards.connect("door+EMBER"), await boards.connect("door+FAR")
        sysop, league = await boards.connect("sysop+EMBER"), await boards.connect("league+RIM")
        ada, bo, cy = [await enter(ember, name, name) for name in ("ada", "bo", "cy")]
        far_ones = [await enter(far, name, name) for name in ("ada", "bo")]
        far_sysop = await (await boards.connect("sysop+FAR")).create_process(term_type="dumb")
        await far_sysop.stdout.readuntil("sysop+FAR> ")

        assert (await ask(league, "board disable FAR Unpaid dues"))["ok"]
        for session in (*far_ones, far_sysop):
            assert "by the coordinator of RIM. Reason: Unpaid dues" in await last_words(session)
        await far.wait_closed()
        far = await boards.connect("door+FAR")
        assert await turned_away(await dial(far, "ada", "ada")) == "board_disabled"
        assert (await ask(league, "board enable FAR"))["ok"]
        await enter(far, "ada", "ada")

        await ask(sysop, "suspend ada Cheating")
        assert "Reason: Cheating" in await last_words(ada)
        assert await turned_away(await dial(ember, "ada", "ada")) == "suspended"
        await ask(sysop, "retire bo --yes")
        assert "changed your entry" in await last_words(bo)
        assert (await tell(cy, "who"))["ok"]

        await boards.admin(f"board set EMBER --door-key {boards.fingerprint('new')}")
        assert "has been withdrawn" in await last_words(cy)
        assert not await boards.host.admits("door+EMBER", keys=[boards.keys["door+EMBER"]])
        assert (await ask(sysop, "board"))["ok"]
        await boards.admin("league set RIM --no-key")
        await league.wait_closed()


async def test_limits_are_by_board_and_not_by_address(tmp_path, monkeypatch):
    monkeypatch.setattr(ssh_connection, "source_of", lambda host: "one address")
    limits = {"connections_per_address": 1, "channels_per_connection": 1}
    async with two_boards(tmp_path, far=False, **limits) as boards:
        await boards.admin("board set EMBER --nodes 3")
        boards.host.state.gateway.newcomers = Throttle(3)
        one = await boards.connect("door+EMBER")
        two = await boards.connect("door+EMBER")
        a, *_ = [await enter(door, n, n) for door, n in ((one, "a"), (one, "b"), (two, "c"))]

        assert await turned_away(await dial(two, "d", "d")) == "board_full"
        a.close()
        await soon(lambda: boards.host.state.gateway.playing["EMBER"] == 2)
        assert await turned_away(await dial(two, "d", "d")) == "many_newcomers"
        await enter(two, "a", "a")
        monkeypatch.setattr(ssh_connection, "BOARD_CHANNELS", 3)
        with pytest.raises(asyncssh.ChannelOpenError):
            await dial(two, "a", "a")


async def test_the_server_warns_and_ends_a_call_between_commands(tmp_path):
    async with two_boards(tmp_path, far=False) as boards:
        door = await boards.connect("door+EMBER")
        await tell(await enter(door, "ada"), "captain create --yes")
        busy, waiting = await dial(door, "ada", seconds=1), await dial(door, "ada", seconds=1)
        waiting.stdin.write("events --follow\r")
        busy.stdin.write("".join(f"ship rename n{number}x\r" for number in range(20_000)))

        shown = await last_words(busy)
        assert "less than a minute left" in shown and shown.endswith(gateway.TIME_UP)
        assert (await last_words(waiting)).endswith(gateway.TIME_UP)
        name = (await tell(await enter(door, "ada"), "status"))["data"]["ship_name"]
        assert f"now the {name}" in shown and f"rename n{int(name[1:-1]) + 1}x" not in shown
