"""Make `universe.zip`, a backup of a small universe in format 1.

This runs only in a checkout of commit b9672e5, whose names it uses, so leave it out of any
renaming. `docs/develop/format.md` has the command.
"""

import tempfile
from pathlib import Path

from models import database
from models.instruments import Prisoner
from server import backup, paths, settings
from sim.careers import prizes
from sim.core.units import DAY, HOUR
from sim.ships import casualties
from sim.ships.upkeep import Neglect
from tests.shell import stage_boards
from tests.sim.trade.support import give_lot
from tests.support import fighting, stranding
from tests.support.game import MASTER_KEY, Game
from tests.support.justice import commit

NEAR = "Alpha Centauri A"


def begin(game):
    """Start the captains whose states take weeks to reach."""
    stage_boards.league(game)
    game.run(stage_boards.enrolling("EMBER"), stage_boards.COORDINATOR)
    game.run("captain create --yes", stage_boards.call(game, "EMBER", "Void Runner", "42"))

    for name in ("ada", "writer", "explorer", "miner", "idler", "debtor", "owner"):
        game.enlist(name)
    game.run(f"take {NEAR} --yes", "writer")

    found = stranding.settled_contact(game, player="explorer")
    stranding.put(game, found.id, "explorer")
    stranding.put(game, "Sol", "explorer")
    game.run(f"surveys claim {found.name} --yes", "explorer")

    game.become("kibble", "miner")
    game.set_cash(10**7, "miner")
    prospector = game.person("captain", "miner")
    game.do(lambda _: setattr(prospector, "skills", prospector.skills | {"trade_prospector": 12}))

    game.run("layup --yes", "idler")
    game.set_cash(0, "debtor")
    game.set_cash(10**9, "owner")
    for line in ("ship market", "ship buy 1 --name Petrel --yes", "ship commission Dulse --yes"):
        game.run(line, "owner")


def set_off(game):
    """Start the voyages that are still under way at the end."""
    game.enlist("jumper")
    game.run(f"take {NEAR} --yes --once first-voyage", "jumper")
    game.run("routine set --voyages 2 --buyers on --yes", "jumper")
    game.enlist("officer", "--career navy")
    game.run("market search --yes", "writer")
    game.enlist("pirate")
    game.run("career change pirate --yes", "pirate")
    game.run("cruise begin --yes", "pirate")


def finish(game):
    """Bring about the states that last only hours."""
    offers = game.run("offers --kind freight")["offers"]
    game.run(f"claim {offers[-1]['id']} --yes --once first-claim")
    give_lot(game)
    for line in (
        "ship rename Second Wind --once new-name",
        'password set "only for tests"',
        'alias near "systems --where jump_number<3"',
        "set timezone Europe/Paris",
        "assistance buy --yes",
        "locker buy tactical_helmet 2 --yes",
        "crew leave steward 3 --yes",
        "crew train navigator electronics --yes",
        "market search --yes",
        "draft new samphire --yes",
        "plan add Barnard's Star",
        "plan fuel refined",
        "orders set distress assist",
        "orders save",
        "radio send Anyone bound for Ross 154? --yes",
        "mail block idler",
        "mail send owner Already delivered --yes",
    ):
        game.run(line)
    game.run("refit --yes", "owner")
    worn = game.ship("explorer")
    game.do(lambda u: casualties.suffer(u, worn, u.stream("test"), 1, Neglect, missed=1))
    game.run("mail send ada Meet me at Ross 154 --yes --once first-letter", "writer")
    game.run("work", "officer")
    commit(game, "take 1", "officer")
    game.run("invite --note Grace", None)
    game.run("mute idler Flooding the radio --yes", None)

    game.enlist("captor", "--career privateer")
    fighting.take_prize(game, player="captor")
    game.do(lambda universe: prizes.lodge(universe, game.ship("captor")))
    ship_id = game.ship("captor").id
    game.do(lambda _: Prisoner.create(ship_id=ship_id, name="Bo Quill", bounty=50_000))

    game.enlist("loser")
    fighting.put_at(game, player="loser")
    fighting.challenge(game, player="loser")
    game.run("respond surrender --yes", "loser")

    game.enlist("fighter", "--career privateer")
    fighting.put_at(game, player="fighter")
    fighting.challenge(game, player="fighter")
    game.run("respond fight", "fighter")
    game.run("wait", "fighter")
    game.run("wait", "fighter")

    game.enlist("arrested")
    fighting.accuse(game, player="arrested")

    game.enlist("hailed")
    fighting.put_at(game, player="hailed")
    fighting.challenge(game, player="hailed")
    game.advance(1)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / paths.MASTER_KEY).write_bytes(MASTER_KEY)
        (folder / paths.SETTINGS).write_bytes(settings.TEMPLATE.read_bytes())
        game = Game(folder / paths.DATABASE, seed=1)
        begin(game)
        game.advance_to(26 * DAY)
        commit(game, "mine --days 20", "miner")
        game.advance_to(28 * DAY)
        set_off(game)
        game.advance_to(32 * DAY + 6 * HOUR)
        finish(game)
        assert game.faults() == []
        database.database.execute_sql("VACUUM")
        game.close()
        backup.write(folder, Path(__file__).with_name("universe.zip"))


if __name__ == "__main__":
    main()
