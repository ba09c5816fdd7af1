"""Rulebook: Prizes and warrants. The prize is a Samphire, with 4 Hull and 4 Structure."""

import pytest

from models.ships import Title, lots_aboard
from shell.display import Display
from sim.core.units import DAY, MONTH
from sim.estate import abandonment
from tests.sim.estate.support import PRICE, fleet, load_dice
from tests.sim.trade.support import total
from tests.support import fighting
from tests.support.fighting import accuse, take_prize
from tests.support.justice import LAX, NEAR, cash, commit, history, mail_reaches
from tests.support.stranding import put

HOLED = {"hull": 2}
WORTH = PRICE * 75 // 100


def land_at(game, system):
    put(game, system, docked=False)
    commit(game, f"go {system}")


def refusal(game, line):
    return game.refused(f"prizes {line} --yes")["code"]


def adjudicated(start, career, draw=3):
    game = start(career)
    load_dice(game, "prize share", draw)
    take_prize(game, hits=HOLED)
    land_at(game, "Sol")
    return game


@pytest.mark.parametrize(
    ("career", "draw", "percent"),
    [("navy", n, 5 * n) for n in (1, 2, 3)] + [("privateer", n, 10 * n) for n in (1, 2, 3)],
)
def test_a_sale_pays_the_share_less_a_privateer_crews_twentieth(start, career, draw, percent):
    game, award = adjudicated(start, career, draw), WORTH * percent // 100
    (row,), before = game.run("prizes")["prizes"], cash(game)
    assert (row["realizable_credits"], row["settlement_credits"]) == (WORTH, award)

    game.run("prizes sell --yes")
    assert cash(game) - before == award - (award // 20 if career == "privateer" else 0)
    assert refusal(game, "sell") == "no_prize"
    assert history(game) == ["prize_taken", "prize_settled"]


def test_without_house_rules_the_crew_have_no_share(start):
    game = adjudicated(start, "privateer")
    game.set_rules(house_rules=False)
    assert game.run("prizes sell --yes")["amount_credits"] == WORTH * 30 // 100


def test_the_court_is_where_the_prize_was_taken_and_answers_by_mail(start):
    game = start("privateer")
    take_prize(game)
    assert "taken as a prize" in " ".join(game.screen("news events", "ada", Display(200)))
    assert refusal(game, "sell") == "not_yet_lodged"
    land_at(game, NEAR)
    game.advance_to(mail_reaches(NEAR, "Sol", mail_reaches("Sol", NEAR)) - 1)
    assert refusal(game, "sell") == refusal(game, "keep") == "not_yet_adjudicated"

    game.advance(1)
    put(game, "Sol")
    assert refusal(game, "keep") == "lodged_elsewhere"
    game.run("prizes sell --yes")


def test_an_advance_is_at_most_half_and_comes_off_the_payment(start):
    game, award = start("navy"), WORTH * 10 // 100
    load_dice(game, "prize share", 2)
    take_prize(game, hits=HOLED)
    assert refusal(game, f"advance --amount {award // 2 + 1}") == "beyond_advance"
    game.run("prizes advance --amount 1,000 --yes")
    assert game.run("prizes advance --yes")["amount_credits"] == award // 2 - 1000
    assert refusal(game, "advance") == "beyond_advance"

    land_at(game, "Sol")
    game.run("prizes sell --yes")
    assert total(game, "prize") == award


@pytest.mark.parametrize("advance", [0, 1_000_000])
def test_a_privateer_keeps_a_prize_under_a_lien_for_the_rest(start, advance):
    game, award = adjudicated(start, "privateer"), WORTH * 30 // 100
    if advance:
        game.run(f"prizes advance --amount {advance} --yes")
    before = cash(game)
    game.run("prizes keep Red Gannet --yes")

    _, kept = fleet(game)
    assert kept.principal == WORTH - (award - advance - award // 20)
    assert (kept.name, kept.title, kept.hits) == ("Red Gannet", Title.OWNED_WITH_LIEN, HOLED)
    assert lots_aboard(kept.id) and cash(game) == before
    assert game.run("ship condition Red Gannet")["warranty_jumps"] == 0


def test_each_kind_of_prize_has_only_its_own_ways(start):
    game = adjudicated(start, "navy")
    assert refusal(game, "keep") == "only_privateers_keep"
    assert refusal(game, "fence") == refusal(game, "launder") == "is_lawful"
    game.run("prizes sell --yes")
    take_prize(game, lawful=False)
    land_at(game, "Sol")
    assert {refusal(game, way) for way in ("sell", "keep", "advance")} == {"not_lawful"}


@pytest.mark.parametrize(
    ("port", "draw", "percent"), [("EZ Aquarii A", 1, 10), ("Sol", 1, 13), ("YZ Ceti", 16, 30)]
)
def test_a_fence_pays_10_to_30_percent_and_more_where_law_is_low(start, port, draw, percent):
    game = start("pirate")
    game.run("cruise begin --crew 40 --yes")
    fighting.set_captain(game, pressure=30)
    take_prize(game, lawful=False, hits=HOLED)
    load_dice(game, "fence", draw)
    put(game, port)
    before, price = cash(game), WORTH * percent // 100
    game.run("prizes fence --yes")

    assert cash(game) - before == price - price * 40 // 100
    record = game.run("career")
    assert (record["crew_pressure"], record["underworld_standing"]) == (5, 1)


def test_laundering_costs_the_gap_between_gross_and_realizable(start):
    game = start("pirate")
    take_prize(game, lawful=False, hits=HOLED)
    game.set_cash(PRICE - WORTH - 1)
    assert refusal(game, "launder") == "insufficient_funds"
    game.set_cash(PRICE - WORTH)
    game.run("prizes launder --yes")
    assert (cash(game), fleet(game)[1].title, fleet(game)[1].hits) == (0, Title.OWNED_CLEAR, HOLED)


def test_nobody_deals_with_a_fence_from_a_cell(game):
    take_prize(game, lawful=False)
    accuse(game)
    assert refusal(game, "fence") == refusal(game, "launder") == "detained"


def test_a_prize_in_company_is_lost_with_the_ship_and_a_lodged_one_is_not(start):
    game = adjudicated(start, "privateer")
    put(game, LAX)
    take_prize(game)
    game.do(lambda universe: abandonment.replace_ship(universe, game.ship()))
    assert [row["state"] for row in game.run("prizes")["prizes"]] == ["adjudicated"]


def test_bankruptcy_takes_the_prizes_too(start):
    game = adjudicated(start, "trader")
    game.set_cash(0)
    game.advance(2 * MONTH + DAY)
    game.run("bankruptcy Bo --yes")
    assert game.run("prizes")["prizes"] == []
    assert history(game)[-3:] == ["prize_forfeited", "went_bankrupt", "succeeded"]
