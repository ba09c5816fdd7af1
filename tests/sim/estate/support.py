"""Shared by the tests of money and ships.

The trader's Samphire lists at Cr52,939,000. The figures below follow from that by the rulebook.
"""

from msgspec.structs import replace

from models.money import Ledger
from models.ships import fleet_of
from sim.core.dice import Dice
from sim.worlds import atlas
from sim.worlds.ports import baseline_port

PRICE = 52_939_000
DEBT = 42_351_200  # 80%
PRINCIPAL = 220_580  # 220,579.17
INSURANCE = 46_249  # (539,978 + 15,000) / 12 = 46,248.17
UPKEEP = 4_412  # 4,411.58
PAYROLL = 4_000
INSTALLMENT = PRINCIPAL + INSURANCE
MONTHLY = INSTALLMENT + UPKEEP + PAYROLL
NEAR = "Alpha Centauri A"


class Loaded(Dice):
    """Each draw is the next of these, counted from 1 as a die's face is. The last repeats."""

    def __init__(self, draws):
        self.draws = list(draws)

    def below(self, bound):
        draw = self.draws.pop(0) if len(self.draws) > 1 else self.draws[0]
        assert 1 <= draw <= bound
        return draw - 1


def load_dice(game, purpose, *draws):
    """Every later attempt or stream for this purpose begins with these draws."""
    for name in ("dice", "stream"):
        fair = getattr(game.universe, name)

        def dice(key, *rest, fair=fair):
            return Loaded(draws) if key == purpose else fair(key, *rest)

        setattr(game.universe, name, dice)


def rebuild_sol(monkeypatch, starport, tech_level=15, **port):
    """Give Sol another class of port."""
    system, other_port = atlas.system, atlas.port
    profile = replace(system(atlas.SOL).profile, starport=starport, tech_level=tech_level)
    sol, rebuilt = replace(system(atlas.SOL), profile=profile), baseline_port(profile)
    rebuilt = replace(rebuilt, **port)
    monkeypatch.setattr(atlas, "system", lambda key: sol if key == atlas.SOL else system(key))
    monkeypatch.setattr(atlas, "port", lambda key: rebuilt if key == atlas.SOL else other_port(key))


def ledger(game, player="ada"):
    return Ledger.get_by_id(game.ship(player).captain_id)


def fleet(game, player="ada"):
    return fleet_of(game.ship(player).captain_id)


def postings(game, since=0, player="ada"):
    """(account, kind, amount) of every entry after that many."""
    entries = game.journal(player)[since:]
    return [(entry["account"], entry["kind"], entry["amount_credits"]) for entry in entries]


def market(game, **wanted):
    """Return the first ship on sale whose fields pass these tests, waiting for one if need be."""
    for _ in range(25):
        for row in game.run("ship market")["ships"]:
            if all(test(row[field]) for field, test in wanted.items()):
                return row
        game.advance(86_400)
    raise AssertionError("no such ship came on the market")


def buy_second(game, options=""):
    """Buy a new ship named Petrel with room for the trader's crew, and leave Cr1,000,000,000."""
    row = market(game, age_months=lambda months: not months, hull_tons=lambda tons: tons >= 200)
    game.set_cash(10**11)
    bought = game.run(f"ship buy {row['id']} --name Petrel --yes {options}")
    game.set_cash(10**9)
    return bought


def sail(game, to=NEAR):
    """Fly to a system and dock, with the dice loaded so that the Jump goes well."""
    load_dice(game, "jump initiation", 6)
    load_dice(game, "jump", 6)
    game.run(f"go {to} --yes")
    game.run("wait docked")
    assert game.run("status")["system"] == to
