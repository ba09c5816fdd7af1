"""A suspension, as the player's connections meet it."""

import json

from models.players import player_named
from shell.session.requests import Request
from sim.players import moderation
from tests.support.hosted import ask, hosting, soon


class Suspend(Request, frozen=True):
    def serve(self, context):
        moderation.suspend(context.universe, moderation.OPERATOR, player_named("ada"), "Cheating")


async def test_a_suspension_closes_open_channels_and_refuses_new_ones(tmp_path):
    async with hosting(tmp_path) as host, host.connect("ada") as ada, host.connect("bo") as bo:
        await ask(ada, "register")
        scheduler_client = host.state.scheduler_client
        channels = [
            await ada.create_process(term_type="xterm"),
            await ada.create_process("events --follow"),
            await ada.create_process("batch"),  # which has yet to send a line
        ]
        bystander = await bo.create_process("batch --json")
        await soon(lambda: len(scheduler_client.sessions) == 4)

        await scheduler_client.ask(Suspend(None))

        channels.append(await ada.create_process(term_type="xterm"))
        for channel in channels:
            ended = await channel.wait()
            assert "Reason: Cheating" in ended.stdout + ended.stderr
            assert ended.exit_status == 255
        assert (await ask(ada, "who"))["error"]["code"] == "suspended"
        batch = await ada.run("batch --json --keep-going", input="status\n" * 100)
        assert (batch.exit_status, batch.stdout.count("\n") < 100) == (1, True)
        bystander.stdin.write("register\n")
        assert json.loads(await bystander.stdout.readline())["ok"]
