"""The odds shown before a purchase, against every fall of the dice."""

from itertools import product

import pytest

from sim.worlds import atlas
from sim.worlds.codes import trade_codes
from tests.support.stranding import chart

ROLLS = [a + b for a, b in product(range(1, 7), repeat=2)]
GOODS = {
    # The rulebook's price and sale DMs.
    "Electronics": (100_000, {"Ni": 1, "Po": 1}),
    "Radioactive Ore": (1_000_000, {"In": 2, "Ht": 1}),
    "Live Animals": (25_000, {"Hi": 1, "In": 2}),
}


def percent_paid(effect):
    return 130 if effect >= 6 else 115 if effect >= 0 else 102 if effect > -6 else 100


@pytest.mark.parametrize("goods", GOODS)
@pytest.mark.parametrize(("broker", "cargomaster"), [(0, 0), (2, 0), (3, 3)])
def test_the_odds_of_profit_are_those_of_the_dice(game, goods, broker, cargomaster):
    game.teach("ada", broker=broker, trade_cargomaster=cargomaster)
    price, dms = GOODS[goods]
    odds = game.run(f"market odds {goods}")
    # Loading is 10%, less a point a level, and Sol's Law 5 makes the tariff 7.5%.
    landed = price * (1175 - 10 * cargomaster) // 1000
    assert odds["landed_credits"] == landed
    assert odds["break_even_percent"] == 117.5 - cargomaster
    assert len(odds["markets"]) == 12 and "Sol" not in [m["system"] for m in odds["markets"]]
    entries = chart(game).by_name
    for market in odds["markets"]:
        profile = game.do(lambda _, m=market: atlas.system(entries[m["system"]].id).profile)
        dm = max((dms.get(each.code, 0) for each in trade_codes(profile)), default=0)
        banned = market["legality"] == "prohibited"
        # Law 8 inspects every ship, and fines a tenth of the goods' value.
        fine = price // 10 if profile.law >= 8 and market["legality"] != "legal" else 0
        assert market["seized"] == bool(fine and banned)
        if market["seized"]:
            assert (market["profit_chance"], market["mean_profit_credits"]) == (0, -landed - fine)
            continue
        shift = broker + 2 + dm - (10 if banned else 8)  # CHA 12 is +2
        gains = [price * percent_paid(roll + shift) // 100 - landed - fine for roll in ROLLS]
        assert market["trade_dm"] == dm
        assert market["profit_chance"] == pytest.approx(sum(gain > 0 for gain in gains) / 36)
        assert market["mean_profit_credits"] == pytest.approx(sum(gains) / 36, abs=0.51)
        # EDU 9 is +1, with the captain's Broker or the navigator's Computers 2.
        # Prohibited goods are best sought online.
        need = 10 - 1 - 2 if banned else 8 - 1 - max(broker, 2)
        assert market["buyer_chance"] == pytest.approx(sum(roll >= need for roll in ROLLS) / 36)
