"""An encounter between two players, as a real terminal meets it."""

from tests.support.live import Terminal


def greeting(server, words):
    with Terminal(server.ssh_command("ada", "-tt"), columns=40, rows=50) as terminal:
        terminal.sees(words)
        return " ".join(terminal.text.split())


def test_a_login_opens_with_the_encounter_or_the_loss(server):
    for name in ("ada", "bob"):
        server.enlist(name)
    server.run("bob", "ship rename Hound")
    server.run("ada", "ship rename Hare")
    server.run("bob", "intercept Hare --to demand --ack 1 --yes")
    server.run("ada", "go departure --yes")
    assert greeting(server, "Next: respond").startswith("Hound is hostile")
    server.run("ada", "respond surrender --yes")
    for _ in range(2):
        assert greeting(server, "Next: loss accept").startswith("Command Loss Report: Hare")


def test_an_ambush_is_told_after_the_departure_that_sprang_it(server):
    for name in ("ada", "bob"):
        server.enlist(name)
    server.run("bob", "ship rename Hound")
    server.run("ada", "ship rename Hare")
    server.run("bob", "intercept Hare --to demand --ack 1 --yes")
    with Terminal(server.ssh_command("ada", "-tt"), rows=80) as terminal:
        terminal.asks("Hare> ")
        terminal.enter("go departure --yes", "Hare> ")
        terminal.sees("Hound")
        terminal.sees("Under way")
        assert terminal.text.index("Under way") < terminal.text.index("Hound")
