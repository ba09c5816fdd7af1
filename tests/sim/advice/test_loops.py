"""No loop makes money without risk or travel."""

import pytest

from sim.core.units import DAY, HOUR
from tests.sim.test_conservation import IN_PORT, TRADING, Walk
from tests.sim.trade.support import total
from tests.support.game import acknowledging

RICH = 500_000_000
AT_ONE_BERTH = [line for line in (*IN_PORT, *TRADING) if line.split()[0] not in ("go", "take")]


def do(game, line):
    return game.run(f"{line} --yes{acknowledging(game.envelope(f'{line} --preview'))}")


def cash(game):
    return game.run("status")["cash_credits"]


def claim_and_give_back(game):
    offer = game.run("offers --kind freight --all")["offers"][0]["id"]
    do(game, f"claim {offer}")
    do(game, f"tasks return {offer}")


def claim_and_cancel(game):
    offers = game.run("offers --kind contracts --all")["offers"]
    offer = next(o["id"] for o in offers if o["kind"] in ("purchase_order", "forward_sale"))
    do(game, f"claim {offer}")
    do(game, f"tasks cancel {offer}")


def load_and_default(game):
    offer = game.run("offers --kind freight --all")["offers"][0]["id"]
    do(game, f"claim {offer}")
    do(game, f"tasks default {offer}")
    assert not [lot for lot in game.run("cargo")["lots"] if lot["owned"]]


def buy_goods_and_sell_them_here(game):
    """Leaving the berth and coming back does not make it another market."""
    do(game, "market search")
    game.run("wait market")
    lead = next(e["id"] for e in game.run("market")["leads"] if e["ton_credits"] is None)
    do(game, f"haggle {lead}")
    game.run("wait market")
    do(game, f"buy {lead} 1")
    lot = game.run("cargo")["lots"][0]["id"]
    for place in ("Mars", "port"):
        do(game, f"go {place}")
        game.run("wait")
    assert game.refused(f"market buyers {lot}")["code"] == "bought_here"
    do(game, f"cargo dump {lot}")


def buy_a_ship_and_sell_it(game):
    do(game, f"ship buy {game.run('ship market')['ships'][0]['id']} --outright")
    do(game, f"ship sell {game.run('fleet')['ships'][-1]['id']}")


def borrow_for_a_ship_and_sell_it(game):
    do(game, f"ship buy {game.run('ship market')['ships'][0]['id']}")
    do(game, f"ship sell {game.run('fleet')['ships'][-1]['id']}")


def hire_and_discharge(game):
    before = {person["id"] for person in game.run("crew")["crew"]}
    do(game, f"crew hire {game.run('crew market')['candidates'][0]['id']}")
    (hired,) = {person["id"] for person in game.run("crew")["crew"]} - before
    do(game, f"crew discharge {hired}")


def lay_up(game):
    do(game, "layup")
    game.advance(30 * DAY)
    do(game, "layup end")


@pytest.mark.parametrize(
    "loop",
    [
        claim_and_give_back,
        claim_and_cancel,
        load_and_default,
        buy_goods_and_sell_them_here,
        buy_a_ship_and_sell_it,
        borrow_for_a_ship_and_sell_it,
        hire_and_discharge,
        lay_up,
    ],
)
def test_a_loop_ends_with_no_more_cash(game, loop):
    game.set_cash(RICH)
    for _ in range(2):
        before = cash(game)
        loop(game)
        game.advance(HOUR)
        assert cash(game) <= before


def worth_before_penalties(game):
    """A dispute can win a penalty back, but no more than was paid."""
    penalties = total(game, "task_penalty")
    assert penalties <= 0
    return game.run("accounts")["net_worth_credits"] - penalties


@pytest.mark.parametrize("seed", [0, 3, 6, 9])
def test_a_trader_who_never_leaves_the_berth_gains_nothing(new_game, seed):
    game = new_game(seed)
    walk = Walk(game, seed, AT_ONE_BERTH)
    game.set_cash(RICH if seed % 2 else 2_000_000)
    worth = worth_before_penalties(game)
    for step in range(150):
        walk.order(line := walk.random.choice(AT_ONE_BERTH))
        if step % 10 == 0:
            game.advance(DAY)
        game.envelope("layup end --yes")
        before, worth = worth, worth_before_penalties(game)
        assert worth <= before, line
    assert len(walk.done) > 10
