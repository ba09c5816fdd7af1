"""Two players fight through OpenSSH, on a server that is killed under them."""

from sim.core.units import KILOSECOND
from tests.support.live import Terminal

OPENING = (
    ("ada", "register"),
    ("ada", "captain create --career privateer --ship Hawk --yes"),
    ("bob", "register"),
    ("bob", "captain create --ship Dove --yes"),
    ("ada", "intercept Dove --to capture --ack 1 --yes"),
    ("bob", "go departure --yes"),
)
FIRST_ORDERS = ("ada", "act hold fire evade"), ("bob", "act hold fire evade")
SECOND_ORDER = "ada", "act hold fire aim"
SHOWN = "combat log", "ship", "status"


def undisturbed(game):
    """What each would have seen if nobody had left and nothing had crashed."""
    for player, line in (*OPENING, *FIRST_ORDERS):
        game.run(line, player)
    game.advance(KILOSECOND)
    game.run(*SECOND_ORDER[::-1])
    game.advance(40 * KILOSECOND)
    return {(name, line): game.run(line, name) for name in ("ada", "bob") for line in SHOWN}


def test_a_fight_outlasts_a_disconnection_and_a_kill(server, new_game):
    for player, line in OPENING[:4]:
        server.run(player, line)
    with Terminal(server.ssh_command("ada", "-tt")) as ada:
        with Terminal(server.ssh_command("bob", "-tt"), columns=40) as bob:
            terminals = {"ada": ada, "bob": bob}
            for terminal in terminals.values():
                terminal.asks("> ")
            for player, line in OPENING[4:]:
                terminals[player].enter(line)
            ada.sees("Combat with Dove!")
            for player, line in FIRST_ORDERS:
                terminals[player].enter(line)
                terminals[player].sees("Turn 1 will be: fire evade")
            server.admin("advance", f"{KILOSECOND}s")
            bob.sees("Turn 2, ")
        ada.sees("Turn 2, ")
        ada.enter(SECOND_ORDER[1])
        server.admin("advance", f"{KILOSECOND // 2}s")
        waiting = server.run("ada", "combat")
        server.kill()
    server.start()

    assert server.run("ada", "combat") == waiting
    assert waiting["order"]["actions"] == ["attack", "line_up_shot"]
    server.admin("advance", f"{40 * KILOSECOND - KILOSECOND // 2}s")
    expected = undisturbed(new_game(encounters=True))
    assert {key: server.run(*key) for key in expected} == expected
    account = expected["bob", "combat log"]
    assert account["outcome"]
    assert any(each["turn"] > 1 and each["vessel"] == "You" for each in account["entries"])
    assert server.admin("audit")[0] == 0
