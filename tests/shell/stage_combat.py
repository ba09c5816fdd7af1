"""Set-ups for the examples of the combat, career and law commands. See `stage`."""

from models.legal_orders import Prisoner
from sim.careers import prizes
from sim.core.units import HOUR
from sim.law import enforcement
from sim.legal_orders import orders
from tests.support import fighting


def engaged(game):
    game.enlist()
    fighting.put_at(game)
    fighting.challenge(game)


def in_combat(game):
    game.enlist(options="--career privateer")
    fighting.put_at(game)
    fighting.challenge(game)
    game.run("respond fight")
    game.run("wait")


def lost(game):
    engaged(game)
    game.run("respond surrender --yes")


def career(name, *lines):
    def set_up(game):
        game.enlist(options=f"--career {name}")
        for line in lines:
            game.run(line)

    return set_up


def looked_about(game):
    game.enlist()
    for _ in range(24):
        for number, row in enumerate(game.run("contacts")["contacts"], 1):
            if row["place"] == "port":
                return {"1": number}
        game.advance(HOUR)
    raise LookupError("no ship came to the port in a day")


def wanted(game):
    game.enlist()
    game.set_cash(10**7)
    game.teach("captain", stealth=20)
    fighting.accuse(game)


def arrested(game):
    wanted(game)
    warrant = game.run("warrants")["instruments"][0]["id"]
    game.do(lambda u: enforcement.detain(u, game.ship(), orders.find(warrant), "Sol"))
    game.advance(1)


def with_prisoner(game):
    game.enlist()
    game.do(lambda _: Prisoner.create(ship_id=game.ship().id, name="Bo Quill", bounty=50_000))


def with_prize(lawful):
    def set_up(game):
        game.enlist(options="--career privateer")
        fighting.take_prize(game, lawful)
        game.do(lambda universe: prizes.lodge(universe, game.ship()))

    return set_up


def out_of_missiles(game):
    game.enlist(options="--career privateer")
    game.set_ship(ammunition={})


def rich_privateer(game):
    game.enlist(options="--career privateer")
    game.set_cash(10**8)


_PIRATE = "career change pirate --yes"
SET_UPS = {
    "ammunition buy": out_of_missiles,
    "career": career("navy", "work", "take 1 --yes"),
    "career drop": career("navy", "work", "take 1 --yes"),
    "combat log": in_combat,
    "cruise begin": career("trader", _PIRATE),
    "cruise end": career("trader", _PIRATE, "cruise begin --yes"),
    "intercept": looked_about,
    **dict.fromkeys(("prisoners", "prisoners deliver"), with_prisoner),
    **dict.fromkeys(
        ("prizes", "prizes advance", "prizes keep", "prizes sell"), with_prize(lawful=True)
    ),
    **dict.fromkeys(("prizes fence", "prizes launder"), with_prize(lawful=False)),
    **dict.fromkeys(("warrants appeal", "warrants pay", "warrants reach"), wanted),
    "ship buyout": rich_privateer,
    "warrants resist": arrested,
}
