"""Markets, trade-in, commissions and fleets. Rulebook: Finance and title."""

from fractions import Fraction

import pytest

from models.money import Account
from sim.core.units import DAY, MONTH, WEEK, YEAR
from sim.estate import fleet as fleets
from sim.estate import ship_market
from sim.ships.catalogue import all_ships
from sim.trade import custody
from sim.worlds import atlas
from tests.sim.estate.support import (
    DEBT,
    INSURANCE,
    PRICE,
    buy_second,
    fleet,
    ledger,
    load_dice,
    market,
    postings,
    rebuild_sol,
    sail,
)

TRADE_IN = 29_116_450  # 55%
DULSE = 23_544_000


def roomy(game, **wanted):
    return market(game, hull_tons=lambda tons: tons >= 300, **wanted)


def offers(game, days):
    def each_day(universe):
        found, now = [], universe.now
        for universe.now in range(0, days * DAY, DAY):
            found += ship_market.ships_for_sale(universe, atlas.SOL)
        universe.now = now
        return found

    return game.do(each_day)


def load_freight(game):
    game.run(f"claim {game.run('offers --kind freight')['offers'][0]['id']} --yes")


@pytest.mark.parametrize(("starport", "count"), [("A", 7), ("B", 5), ("C", 3)])
def test_a_market_is_finite_and_daily(game, monkeypatch, starport, count):
    rebuild_sol(monkeypatch, starport)
    today = game.run("ship market")["ships"]
    game.advance(DAY - 1)
    assert len(today) == count and game.run("ship market")["ships"] == today
    game.advance(1)
    assert game.refused("ship buy 1 --yes")["code"] == "stale"
    assert not {row["id"] for row in today} & {r["id"] for r in game.run("ship market")["ships"]}


def test_a_port_without_a_yard_neither_sells_nor_builds(game, monkeypatch):
    rebuild_sol(monkeypatch, "D")
    for line in ("ship market", "yard", "ship commission dulse --yes"):
        assert game.refused(line)["code"] == "no_yard"


def test_offers_draw_on_every_starship_that_the_world_can_support(game, monkeypatch):
    rebuild_sol(monkeypatch, "A", tech_level=10)
    found = offers(game, 90)
    supported = {c.name for c in all_ships() if c.spec.jump and c.spec.tech_level <= 10}
    assert {offer.ship.name for offer in found} == supported
    used = [offer.past for offer in found if offer.past]
    assert len(used) / len(found) == pytest.approx(2 / 3, abs=0.06)
    assert all(12 <= past.months <= 239 and not past.quirk.manifested for past in used)
    assert {past.condition_percent for past in used} == set(range(65, 96))


def test_a_used_ship_costs_list_by_condition_by_four_fifths():
    assert [ship_market.used_price(PRICE, percent) for percent in (65, 95)] == [
        27_528_280,
        40_233_640,
    ]


def test_each_hit_takes_a_quarter_of_its_installations_share(game):
    assert game.run("ship market")["trade_in_credits"] == TRADE_IN
    game.set_ship(hits={"sensors": 3, "hold": 1})  # of nine installations
    assert ship_market.condition(game.ship()) == Fraction(8, 9)
    assert game.run("ship market")["trade_in_credits"] == 25_881_288


def test_an_offer_goes_to_its_first_buyer(game):
    game.enlist("bo")
    game.set_cash(10**10, "bo")
    first = game.run("ship market")["ships"][0]["id"]
    game.run(f"ship buy {first} --yes", "bo")
    assert game.refused("ship buy 1 --yes")["code"] == "stale"
    assert first not in [row["id"] for row in game.run("ship market")["ships"]]


def test_a_purchase_takes_a_fifth_down(game):
    row = market(game, price_credits=lambda price: price % 5 == 0)
    down = row["price_credits"] // 5
    game.set_cash(down - 1)
    assert game.refused(f"ship buy {row['id']} --yes")["shortfall_credits"] == 1
    game.set_cash(down)
    game.run(f"ship buy {row['id']} --yes")
    old, new = fleet(game)
    assert (game.ship().id, ledger(game).liquid) == (old.id, 0)
    assert (new.title, new.principal, new.souls) == ("owned_with_lien", 4 * down, 0)


def test_a_used_ship_keeps_its_past_and_cannot_be_mended_for_profit(game):
    offer = next(each for each in offers(game, 1) if each.past and each.past.hits)
    game.set_cash(10**10)
    game.run(f"ship buy {offer.code} --name Petrel --outright --yes")
    ship, past = fleet(game)[1], offer.past
    assert (ship.title, ship.principal, ship.price) == ("owned_clear", 0, offer.price)
    assert (ship.hits, ship.use, ship.quirks) == (past.hits, past.use, (past.quirk,))
    hull = game.run("ship condition Petrel")["installations"][-1]
    assert (hull["age_seconds"], hull["jumps"]) == (past.months * MONTH, past.use.jumps)
    game.do(lambda _: setattr(fleet(game)[1], "hits", {}))
    listed = offer.ship.spec.price_credits
    sale = game.run("ship sell Petrel --yes")
    assert sale["value_credits"] == listed * past.condition_percent * 55 // 10_000


def test_a_trade_in_settles_everything_at_once(game):
    row = roomy(game)
    needed = row["deposit_credits"] + DEBT + game.run("ship")["berthing_due_credits"] - TRADE_IN
    line = f"ship buy {row['id']} --trade-in --yes"
    game.set_cash(needed - 1)
    assert game.refused(line)["shortfall_credits"] == 1
    game.set_cash(needed)
    assert game.run(line)["cash_change_credits"] == -needed
    (ship,) = fleet(game)
    assert (ship.name, ship.souls, ledger(game).liquid) == (row["name"], 5, 0)
    assert ledger(game).principal == row["price_credits"] - row["deposit_credits"]


def test_freight_bars_a_trade_in_and_stays_with_a_ship_that_is_kept(game):
    load_freight(game)
    game.set_cash(10**10)
    row, old = roomy(game), game.ship()
    assert game.refused(f"ship buy {row['id']} --trade-in --yes")["code"] == "still_committed"
    game.run(f"ship buy {row['id']} --name Petrel --yes")
    game.run("fleet command Petrel --yes")
    assert game.run("status")["cargo_millitons"] == 0
    assert len(custody.tasks_aboard(old)) == 1
    assert [(ship.souls, ship.refined > 0) for ship in fleet(game)] == [(0, True), (5, True)]
    assert game.refused("ship sell 1 --yes")["code"] == "still_committed"


def test_a_ship_in_default_can_be_sold_to_pay_for_another(game):
    buy_second(game, "--outright")
    load_dice(game, "neglect", 1)
    game.set_cash(0)
    game.advance(2 * MONTH)
    assert [ship.lapse for ship in fleet(game)] == ["default", "default"]
    overdue = game.run("accounts")["overdue"][1]["amount_credits"]
    sale = game.run("ship sell Petrel --yes")
    assert sale["insurance_credits"] == overdue
    assert ledger(game).liquid == sale["value_credits"] - overdue - sale["berthing_credits"]
    game.run("accounts pay")
    assert [e["amount_credits"] for e in game.journal(kind="insurance")] == [-overdue, -INSURANCE]
    assert all(order["lifted_at"] for order in game.run("warrants")["instruments"])


@pytest.mark.parametrize(("career", "follow", "stay"), [("privateer", 14, 0), ("navy", 1, 21)])
def test_an_issued_ship_goes_back_with_its_credit(new_game, career, follow, stay):
    game = new_game()
    game.enlist(options=f"--career {career}")
    row = market(game, line=lambda line: line == "warship", hull_tons=lambda tons: tons >= 400)
    game.set_cash(row["deposit_credits"])
    credit = ledger(game).restricted
    terms = game.run(f"ship buy {row['id']} --trade-in --yes")["trade_in"]
    assert (terms["value_credits"], terms["cash_change_credits"]) == (0, 0)
    assert terms["credit_returned_credits"] == credit - terms["berthing_credits"]
    assert (terms["navy_crew"], game.ship().souls) == (stay, follow)
    assert (ledger(game).liquid, ledger(game).restricted, game.faults()) == (0, 0, [])


def test_restricted_credit_pays_nothing_for_a_private_ship(new_game):
    game = new_game()
    game.enlist(options="--career privateer")
    buy_second(game)
    game.run("fleet command Petrel --alone --yes")
    game.set_cash(0)
    game.set_cash(10**10, account=Account.RESTRICTED)
    for line in ("provisions buy", "accounts repay 1 --yes", "ship commission dulse --yes"):
        assert game.refused(line)["code"] == "insufficient_funds"
    game.advance(MONTH)
    assert [ship.lapse for ship in fleet(game)] == ["none", "grace"]


def test_a_commission_waits_undelivered_and_its_dates_run_from_delivery(game):
    game.set_cash(10**8)
    game.advance(DAY)
    before, ready = ledger(game).entries, DAY + 36 * WEEK
    assert game.run("ship commission dulse --name Petrel --yes")["ready_at"] == ready
    assert postings(game, before) == [
        ("principal", "financing", DULSE * 4 // 5),
        ("liquid", "ship_purchase", -DULSE // 5),
    ]
    game.advance_to(ready - 1)
    assert game.run("fleet")["ships"][1]["standing"] == "building"
    for line in ("fleet command", "crew transfer steward", "ship sell", "ship condition"):
        assert game.refused(f"{line} Petrel --yes")["code"] == "undelivered"

    game.advance(1)
    hull = game.run("ship condition Petrel")["installations"][-1]
    assert (hull["age_seconds"], hull["warranty_until_at"]) == (0, ready + 5 * YEAR)
    assert game.run("ship sell Petrel --preview")["berthing_credits"] == 100
    game.advance(MONTH)
    billed = game.run("journal --all --ship Petrel")["entries"][2:]
    assert {entry["time"] for entry in billed} == {ready + MONTH}
    # 1,962 exactly; (240,149 + 15,000) / 12 = 21,262.4; 98,100 exactly.
    assert [entry["amount_credits"] for entry in billed] == [-1_962, -21_263, -98_100, -98_100]


@pytest.mark.parametrize(("tech_level", "code"), [(9, "beyond_local_tech"), (10, None)])
def test_a_commission_needs_the_worlds_tech_level(game, monkeypatch, tech_level, code):
    rebuild_sol(monkeypatch, "C", tech_level)
    game.set_cash(10**8)
    assert game.envelope("ship commission samphire --yes").get("error", {}).get("code") == code


def test_changing_command(game):
    buy_second(game)
    assert game.refused("fleet command 1 --yes")["code"] == "already_in_command"
    assert game.refused("ship sell 1 --yes")["code"] == "own_command"
    assert game.run("fleet command Petrel --alone --yes")["moving"] == ["ada"]
    assert game.refused("ship sell 1 --yes")["code"] == "still_crewed"
    game.run("fleet command 1 --yes")
    sail(game)
    for line in ("fleet command", "ship sell", "ship condition"):
        assert game.refused(f"{line} Petrel --yes")["code"] == "elsewhere"


def test_a_fleet_has_a_limit(game, monkeypatch):
    monkeypatch.setattr(fleets, "MOST_SHIPS", 2)
    buy_second(game)
    assert game.refused("ship commission dulse --yes")["code"] == "fleet_full"
    game.set_cash(10**10)
    row = roomy(game)
    assert game.refused(f"ship buy {row['id']} --yes")["code"] == "fleet_full"
    game.run(f"ship buy {row['id']} --trade-in --yes")
