"""An encounter between two players, as a real terminal meets it."""

from sim.encounters.interception import Hailed
from sim.players.notices import notify
from tests.support.hosted import ask, hosting
from tests.support.live import Terminal, eventually


def greeting(server, words):
    with Terminal(server.ssh_command("ada", "-tt"), columns=40, rows=50) as terminal:
        terminal.sees(words)
        return " ".join(terminal.text.split())


def lie_in_wait(server):
    """Bob's Hound will stop ada's Hare as it undocks."""
    for name in ("ada", "bob"):
        server.enlist(name)
    server.run("bob", "ship rename Hound")
    server.run("ada", "ship rename Hare")
    server.run("bob", "intercept Hare --to demand --ack 1 --yes")


def test_a_login_opens_with_the_encounter_or_the_loss(server):
    lie_in_wait(server)
    server.run("ada", "go departure --yes")
    assert greeting(server, "Next: respond").startswith("Hound is hostile")
    server.run("ada", "respond surrender --yes")
    for _ in range(2):
        assert greeting(server, "Next: loss accept").startswith("Command Loss Report: Hare")


def test_an_ambush_is_told_after_the_departure_that_sprang_it(server):
    lie_in_wait(server)
    with Terminal(server.ssh_command("ada", "-tt"), rows=80) as terminal:
        terminal.asks("Hare> ")
        terminal.enter("go departure --yes", "Hare> ")
        terminal.sees("Hound")
        terminal.sees("Under way")
        assert terminal.text.index("Under way") < terminal.text.index("Hound")


def test_a_notice_held_by_the_pager_is_flagged_and_outlasts_a_hang_up(server):
    server.enlist("ada")
    server.run("ada", "ship rename Hare")
    server.run("ada", "go departure --yes")
    with Terminal(server.ssh_command("ada", "-tt"), columns=40) as terminal:
        terminal.asks("Hare> ")
        terminal.enter("careers", "q: stop")
        server.admin("advance", "1d")
        terminal.sees("Notice waiting")
    eventually(lambda: not server.admin("health")[1]["data"]["server"]["players_online"])
    assert server.run("ada", "digest")["events"]


async def test_what_came_before_a_command_is_told_before_its_reply(tmp_path, monkeypatch):
    async with hosting(tmp_path) as hosted, hosted.connect("ada") as ada:
        await ask(ada, "register")
        await ask(ada, "captain create --ship Hare --yes")
        shell = await ada.create_process(term_type="dumb")
        await shell.stdout.readuntil("Hare> ")
        scheduler, hails = hosted.state.scheduler_client.scheduler, [Hailed("Hound")]

        def hail_in_the_commands_turn():
            if hails and scheduler.queue_depth:
                notify(scheduler.universe, 1, hails.pop())
            return not hails

        monkeypatch.setattr(scheduler, "_run_events", hail_in_the_commands_turn)
        shell.stdin.write("ship rename Heron\r")
        assert "Hound" in await shell.stdout.readuntil("now")
