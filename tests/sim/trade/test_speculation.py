"""Rulebook: Markets and negotiation; Prohibited trade; Law, legality, and services.

Textiles list at Cr3,000 a ton. Sol's tariff is 5% + 5 x 0.5%.
"""

import random
from collections import Counter
from fractions import Fraction
from math import ceil

import pytest

from models.trade import MarketSide, market_jobs_of
from sim.core.dice import Dice
from sim.core.units import DAY, HOUR, MINUTE, MONTH, WEEK
from sim.trade import dealing, prices, searches
from sim.trade.commodities import COMMODITIES, legality
from sim.worlds import atlas, local_events
from tests.sim.estate.support import NEAR, ledger, load_dice, rebuild_sol
from tests.sim.trade.support import (
    TON,
    facts,
    fly,
    give_lead,
    give_lot,
    set_law,
    total,
)
from tests.support.stranding import put

LIQUOR, ARMS = "liquor_and_other_intoxicants", "personal_weapons_and_armor"
RESTRICTED_FROM = {
    ARMS: 2,
    "military_supplies": 3,
    LIQUOR: 5,
    "gambling_equipment": 6,
    "live_animals": 7,
    "pharmaceuticals": 8,
    "cybernetics": 9,
}


def tariff(price):
    """At Sol. The rulebook does not say how much of it falls on exports."""
    return ceil(price * Fraction(75, 1000) * Fraction(prices.EXPORT_SHARE_PERCENT, 100))


def attempt(game, line, purpose, effect):
    """No one DM lets two dice reach every Effect, so the errand's is replaced."""
    dm = game.run(line)["target"] + effect - 7
    game.do(lambda _: setattr(market_jobs_of(1)[-1], "modifiers", (("loaded", dm),)))
    load_dice(game, purpose, 3, 4)
    game.run("wait market")
    return game.run("market")["leads"]


def test_the_catalogue_has_six_common_goods_and_35_others():
    assert Counter(goods.common for goods in COMMODITIES.values()) == {True: 6, False: 35}
    rolls = {10 * tens + units for tens in range(1, 7) for units in range(1, 7)}
    assert {goods.d66 for goods in COMMODITIES.values() if not goods.common} == rolls - {66}


def test_seven_goods_are_restricted_and_three_levels_higher_prohibited():
    for goods in COMMODITIES:
        legal = RESTRICTED_FROM.get(goods, 16)
        expected = (["legal"] * legal + ["restricted"] * 3 + ["prohibited"] * 16)[:16]
        assert [legality(goods, law) for law in range(16)] == expected


@pytest.mark.parametrize(
    ("line", "skill", "target", "unit"),
    [
        ("market search", "broker", 8, HOUR),
        ("market search --online", "computer", 8, HOUR),
        ("market search --private", "streetwise", 12, DAY),
        ("market buyers K7M2Q", "broker", 8, HOUR),
        ("market buyers K7M2Q --online", "computer", 8, HOUR),
        ("market buyers GUNS --online", "computer", 10, HOUR),
        ("market buyers GUNS --private", "streetwise", 12, DAY),
        ("haggle HKEJ", "broker", 8, MINUTE),
        ("haggle GUNS", "broker", 10, MINUTE),
    ],
)
def test_each_errand_has_the_rulebooks_task(game, line, skill, target, unit):
    give_lot(game)
    give_lot(game, ARMS, code="GUNS")
    give_lead(game, commodity="basic_electronics")
    give_lead(game, MarketSide.BUYER, ARMS, code="GUNS", lot="GUNS")
    charming = unit != HOUR
    scores = {"EDU": 6 if charming else 12, "CHA": 12 if charming else 6}
    game.set_person("captain", characteristics=game.person("captain").characteristics | scores)
    game.teach("captain", **{skill: 7})
    load_dice(game, "errand time", 5)
    begun = game.run(line)
    assert begun["target"] == target
    assert begun["dm"] == 9 or line == "haggle GUNS"  # which has a trade code too
    assert [game.run(each)["in_hand"][0]["ready_at"] for each in ("status", "ship")] == [
        5 * unit
    ] * 2


def test_each_earlier_search_of_that_side_place_and_month_is_minus_one(game):
    def dm(line="market search"):
        return game.run(f"{line} --preview")["dm"]

    first = dm()
    give_lot(game, origin="Barnard's Star")
    for line in ("market search", "market search --online"):
        game.run(line)
        game.run("wait market")
    assert (dm(), dm("market buyers K7M2Q")) == (first - 2, first)
    game.advance_to(MONTH - 1)
    assert dm() == first - 2
    game.advance(1)
    assert dm() == first


@pytest.mark.parametrize(
    ("starport", "effect", "common", "trade"),
    [
        ("A", 6, 12, 8),
        ("A", 5, 6, 4),
        ("A", 0, 6, 4),
        ("A", -1, 6, 0),
        ("A", -5, 6, 0),
        ("A", -6, 0, 0),
        ("B", 0, 4, 3),
        ("C", 0, 2, 2),
        ("D", 0, 1, 1),
        ("E", 0, 1, 1),
    ],
)
def test_a_search_finds_the_ports_dice_of_lots(game, monkeypatch, starport, effect, common, trade):
    rebuild_sol(monkeypatch, starport)
    monkeypatch.setattr(Dice, "roll", lambda _, number=1: 3 * number)
    leads = attempt(game, "market search --max 500", "supplier_search", effect)
    sizes = [e["cargo_millitons"] // TON for e in leads if e["commodity"].startswith("basic_")]
    assert (len(sizes), len(leads) - len(sizes)) == (3 * common, 3 * trade)
    assert set(sizes) <= set(range(20, 121, 10) if starport == "A" else range(10, 61, 10))
    assert all(e["legality"] != "prohibited" and e["ton_credits"] is None for e in leads)


def test_the_broker_canvasses_until_a_lot_fits(game, monkeypatch):
    monkeypatch.setattr(Dice, "roll", lambda _, number=1: 3 * number)
    leads = attempt(game, "market search --max 3", "supplier_search", 0)
    # No common lot is under 20 tons, so only the trade lots remain.
    assert len(leads) == 12 and all(lead["cargo_millitons"] <= 3 * TON for lead in leads)


def test_canvassing_has_the_odds_of_rolling_again(game):
    """Of 1D x 5 and 2D x 5 tons, 10 or less is 2 in 6 and 1 in 36."""
    goods = [COMMODITIES["electronics"], COMMODITIES["sporting_equipment"]]
    port = game.do(lambda _: atlas.port(atlas.SOL))
    drawn = searches._draw_lots(goods, port, 10, 13_000, Dice(b"test"))
    counts = Counter((each.id, tons) for each, tons in drawn)
    expected = {("electronics", 5): 6000, ("electronics", 10): 6000, (goods[1].id, 10): 1000}
    assert counts == pytest.approx(expected, rel=0.08)


@pytest.mark.parametrize("house_rules", [True, False])
def test_only_house_rules_sell_unique_objects_and_permits(game, house_rules):
    game.set_rules(house_rules=house_rules)
    leads = attempt(game, "market search --max 1", "supplier_search", 6)
    unique = [lead for lead in leads if lead["commodity"] == "unique_object"]
    assert bool(unique) == house_rules
    assert {lead["list_credits"] for lead in unique} <= set(range(50_000, 300_001, 25_000))
    give_lead(game, commodity=LIQUOR, percent=100)
    game.teach("captain", trade_cargomaster=3)
    price = COMMODITIES[LIQUOR].base_credits_per_ton
    paid = game.run("buy HKEJ 1 --yes")["total_credits"]
    assert paid == price * (107 if house_rules else 110) // 100
    assert game.run("cargo")["lots"][0]["needs_permit"] == house_rules


@pytest.mark.parametrize(
    ("effect", "bought", "sold"),
    [(6, 80, 130), (5, 90, 115), (0, 90, 115), (-1, 100, 102), (-5, 100, 102), (-6, 120, 100)],
)
def test_the_effect_sets_the_quote(game, effect, bought, sold):
    give_lot(game, "basic_raw_materials", basis_percent=90)
    give_lead(game, commodity="basic_raw_materials")
    give_lead(game, MarketSide.BUYER, "basic_raw_materials", code="WANT", lot="K7M2Q")
    attempt(game, "haggle HKEJ", "negotiation", effect)
    leads = attempt(game, "haggle WANT", "negotiation", effect)
    assert [lead["ton_credits"] for lead in leads] == [45 * sold, 50 * bought]
    ranges = [list(facts(game, f"{side}_quoted")[0].values())[-5:] for side in MarketSide]
    assert ranges == [[4000, 4500, 5000, 5500, 6000], [4000, 4950, 5900, 6850, 7800]]


def test_only_the_strongest_trade_code_counts(game):
    held = set(game.run("systems")["systems"][0]["trade_codes"].split())
    for goods in COMMODITIES.values():
        give_lead(game, commodity=goods.id, code=goods.id.upper())
    dms = {lead["commodity"]: lead["dm"] for lead in game.run("market")["leads"]}
    for goods in COMMODITIES.values():
        pairs = (entry.split(":") for entry in goods.purchase_dms)
        best = max((int(dm) for code, dm in pairs if code in held), default=0)
        assert dms[goods.id] - dms["basic_electronics"] == best
    assert len(set(dms.values())) > 2


def test_a_purchase_adds_a_tenth_and_its_tariff_is_collected_on_leaving(game):
    give_lead(game, percent=90)
    cash = ledger(game).liquid
    game.run("buy HKEJ 3.333 --yes")
    held = tariff(Fraction("8999.1"))
    assert (cash - ledger(game).liquid, ledger(game).reserved) == (9900 + held, held)  # 9,899.01
    assert total(game, "tariff") == 0
    assert game.refused("market buyers " + game.run("cargo")["lots"][0]["id"])["code"] == (
        "bought_here"
    )
    fly(game, NEAR)
    assert (total(game, "tariff"), ledger(game).reserved) == (-held, 0)


def test_a_tow_does_not_dodge_the_tariff_or_keep_a_search(game):
    put(game, "Luhman 16 B")  # class D, with no repair shop
    give_lead(game, percent=100)
    game.run("buy HKEJ --yes")
    held = ledger(game).reserved
    assert held > 0
    game.run("market search")
    game.set_ship(hits={"maneuver_drive": 3})
    game.set_cash(10**8)
    game.run("rescue call tow --yes")
    assert (total(game, "tariff"), game.run("status")["in_hand"]) == (-held, [])


@pytest.mark.parametrize("seed", range(3))
def test_splitting_a_deal_gains_nothing(game, seed):
    dice = random.Random(seed)
    pieces = [dice.choice((1, 7, dice.randrange(1, 400))) for _ in range(20)]
    give_lot(game, basis_percent=90)
    give_lead(game, percent=90)
    give_lead(game, MarketSide.BUYER, code="WANT", lot="K7M2Q", percent=115)
    for piece in pieces:
        game.run(f"buy HKEJ {piece / TON:.3f} --yes")
        game.run(f"sell WANT {piece / TON:.3f} --yes")
    price = Fraction(2700 * sum(pieces), TON)
    assert 0 <= -total(game, "cargo_purchase") - price * Fraction(110, 100) < 20
    assert 0 <= price * Fraction(115, 100) - total(game, "cargo_sale") < 20
    assert ledger(game).reserved >= tariff(price)
    assert game.run("status")["cargo_millitons"] == 10 * TON


def test_a_deal_is_bounded_by_the_lot_the_hold_the_cash_and_the_limit(game, monkeypatch):
    give_lead(game, tons=100, percent=100)
    assert game.refused("buy HKEJ 101 --yes")["code"] == "more_than_offered"
    assert game.refused("buy HKEJ 84 --yes")["code"] == "hold_too_small"
    assert game.refused("buy HKEJ 1 --limit 2999 --yes")["code"] == "past_limit"
    assert game.refused("sell HKEJ --yes")["code"] == "wrong_side"
    game.set_cash(2 * (3300 + tariff(3000)) + 5)
    assert game.run("buy HKEJ --yes")["cargo_millitons"] == 2 * TON
    assert game.refused("buy HKEJ --yes")["code"] == "insufficient_funds"
    monkeypatch.setattr(dealing, "MOST_LOTS", 1)
    assert game.refused("buy HKEJ 0.001 --yes")["code"] == "too_many_lots"


@pytest.mark.parametrize(("found", "expires"), [(0, MONTH), (26 * DAY, 33 * DAY + HOUR)])
def test_a_counterparty_stays_to_the_months_end_or_for_a_week(game, found, expires):
    game.advance_to(found)
    load_dice(game, "errand time", 1)
    attempt(game, "market search", "supplier_search", 0)
    game.advance_to(expires - 1)
    lead = game.run("market")["leads"][0]["id"]
    game.advance(1)
    assert game.run("market")["leads"] == []
    assert game.refused(f"haggle {lead}")["code"] == "not_on_offer"


def test_a_rejected_supplier_is_harder_for_a_week_and_a_buyer_leaves(game):
    give_lot(game)
    give_lead(game, percent=120)
    give_lead(game, MarketSide.BUYER, code="WANT", lot="K7M2Q", percent=100)
    assert game.refused("haggle HKEJ")["code"] == "already_quoted"
    game.run("market reject HKEJ --yes")
    game.run("market reject WANT --yes")
    assert [lead["id"] for lead in game.run("market")["leads"]] == ["HKEJ"]
    game.advance(WEEK - 1)
    assert game.run("haggle HKEJ --preview")["target"] == 10
    game.advance(1)
    assert game.run("haggle HKEJ --preview")["target"] == 8


@pytest.mark.parametrize(
    ("held", "options", "wanted"), [(50, "", 15), (4, "", 4), (50, "--max 2.5", 2.5)]
)
def test_a_buyer_wants_a_rolled_lot_within_the_cargo_and_the_maximum(
    game, monkeypatch, held, options, wanted
):
    give_lot(game, "electronics", held)  # 1D x 5
    monkeypatch.setattr(Dice, "roll", lambda _, number=1: 3 * number)
    (lead,) = attempt(game, f"market buyers K7M2Q {options}", "buyer_search", 0)
    assert lead["cargo_millitons"] == wanted * TON
    assert len(attempt(game, "market buyers K7M2Q", "buyer_search", -1)) == 1


def test_freight_is_not_for_sale_and_a_unique_object_only_by_auction(game):
    give_lot(game, "unique_object", 1)
    freight = game.run("offers --kind freight")["offers"][0]["id"]
    game.run(f"claim {freight} --yes")
    assert not game.envelope(f"market buyers {freight}")["ok"]
    assert game.refused("market buyers K7M2Q")["code"] == "only_by_auction"
    game.run("market auction K7M2Q")
    assert game.refused("market auction K7M2Q")["ready_at"] == MONTH
    (lead,) = attempt(game, f"haggle {game.run('market')['leads'][0]['id']}", "negotiation", 0)
    assert game.refused(f"sell {lead['id']} 0.5 --yes")["code"] == "indivisible"
    assert game.run(f"sell {lead['id']} --yes")["proceeds_credits"] == 115_000


def test_prohibited_goods_need_an_introduction_which_may_be_to_an_agent(game):
    give_lot(game, ARMS, 2)
    assert game.refused("market buyers K7M2Q")["code"] == "needs_introduction"
    leads = attempt(game, "market search --private", "supplier_search", 2)
    assert [lead["commodity"] for lead in leads] == [ARMS] * 3
    attempt(game, "market buyers K7M2Q --private", "buyer_search", -6)
    assert "met_an_agent" in game.codes() and game.run("cargo")["lots"] == []


@pytest.mark.parametrize(("law", "cash"), [(7, 10**6), (8, 10**6), (8, 1234)])
def test_law_8_inspects_confiscates_and_fines_a_tenth(game, monkeypatch, law, cash):
    set_law(monkeypatch, game, NEAR, law)
    give_lot(game, ARMS, 2, "Sol")
    give_lot(game, "pharmaceuticals", 1, "Sol", "PILLS", needs_permit=False)
    load_dice(game, "jump", 6)
    game.run(f"go {NEAR} --yes" + (" --ack 1" if law == 8 else ""))
    game.set_cash(cash)
    game.advance(5 * DAY)
    game.run("wait docked")
    fine = COMMODITIES[ARMS].base_credits_per_ton * 2 // 10 if law == 8 else 0
    assert len(game.run("cargo")["lots"]) == (1 if law == 8 else 2)
    warrants = [notice["bounty_credits"] for notice in facts(game, "warrant_served")]
    assert sum(warrants) - total(game, "fine") == fine
    assert bool(warrants) == (cash < fine) and not (warrants and ledger(game).liquid)


@pytest.mark.parametrize(("die", "fee", "fined"), [(6, 2, 0), (1, 0, 10)])
def test_a_permit_costs_two_percent_and_saves_a_fine_of_ten(game, monkeypatch, die, fee, fined):
    set_law(monkeypatch, game, NEAR, 8)
    give_lot(game, "pharmaceuticals", 1, "Sol")
    load_dice(game, "permit", die)
    game.run("cargo permit K7M2Q --yes")
    assert not game.envelope("cargo permit K7M2Q --yes")["ok"]
    fly(game, NEAR)
    percent = COMMODITIES["pharmaceuticals"].base_credits_per_ton // 100
    assert (total(game, "permit"), total(game, "fine")) == (-fee * percent, -fined * percent)
    assert len(game.run("cargo")["lots"]) == 1


def test_a_strike_shuts_the_exchange_until_it_ends(game):
    events = game.do(lambda u: list(local_events.begun(u, atlas.SOL, 0, 400 * WEEK)))
    assert 20 < len(events) < 60 and all(3 <= (e.ends - e.began) / DAY <= 10 for e in events)
    strike = [event for event in events if event.upset == "exchange_closed"][-1]
    game.run("layup")
    game.advance_to(strike.began - 1)
    game.run("layup end")
    game.run("market search --preview")
    game.advance(1)
    assert game.refused("market search")["ready_at"] == strike.ends
    game.advance_to(strike.ends)
    game.run("market search")


def test_nothing_rerolls_a_search_or_a_quote(new_game):
    def play(meddle):
        game = new_game()
        game.enlist()
        game.enlist("bo")
        seen = []
        for line in ("market search", "haggle 1", "haggle 2", "market search"):
            meddle(game, line)
            game.run(f"{line} --once {len(seen)}")
            meddle(game, f"{line} --once {len(seen)}")
            game.advance(6 * HOUR)
            meddle(game, line)
            seen.append(game.run("market")["leads"])
        game.advance(20 * DAY)
        return [*seen, game.run("market")["leads"]]

    def meddle(game, line):
        game.envelope(line if "--once" in line else f"{line} --preview")
        game.envelope("haggle NOBODY")
        game.envelope("market odds 1")
        game.envelope("market search", "bo")
        game.restart()

    plain = play(lambda *_: None)
    assert plain == play(meddle) and plain[-1] == plain[-2]
    assert sum(lead["ton_credits"] is not None for lead in plain[-1]) == 2


def test_leaving_abandons_a_search_which_still_counts(game):
    first = game.run("market search")["dm"]
    game.run("go departure locus --yes")
    game.run("wait")
    fly(game, "port")
    assert game.run("market")["leads"] == []
    assert game.run("market search")["dm"] == first - 1


def test_one_captains_counterparty_is_unknown_to_another(game):
    give_lead(game, percent=80)
    game.enlist("bo")
    assert game.run("market", "bo")["leads"] == []
    assert game.refused("buy HKEJ --yes", "bo")["code"] == "not_on_offer"


def test_the_market_fits_a_screen_with_the_most_valuable_first(game):
    leads = attempt(game, "market search", "supplier_search", 6)
    worth = [lead["list_credits"] * lead["cargo_millitons"] for lead in leads]
    kinds = len({lead["commodity"] for lead in leads})
    assert len({lead["commodity"] for lead in leads[:kinds]}) == kinds < len(leads) > 40
    assert worth[:kinds] == sorted(worth[:kinds], reverse=True) and worth[0] == max(worth)
    assert len(game.screen("market")) < 24 < len(leads) < len(game.screen("market --all"))
    attempt(game, f"haggle {len(leads)}", "negotiation", 0)
    assert any(line.startswith(f"{len(leads)} ") for line in game.screen("market"))


def test_goods_can_be_named_in_place_of_a_row_or_a_lot(game):
    give_lot(game)
    give_lead(game, tons=20, code="MOST")
    give_lead(game, tons=2, percent=90)
    give_lead(game, MarketSide.BUYER, tons=3, code="WANT", lot="K7M2Q", percent=115)
    assert game.run("sell TEX --preview")["proceeds_credits"] == 3 * 3450
    assert game.run("buy textiles --yes")["cargo_millitons"] == 2 * TON
    assert game.refused("cargo dump textiles --yes")["code"] == "ambiguous_name"
    game.run("cargo dump K7M2Q --yes")
    assert game.run("cargo dump textiles --yes")["cargo_millitons"] == 2 * TON


def test_a_purchase_warns_when_it_leaves_too_little_for_the_bills(game):
    give_lead(game, percent=100)
    assert "next bills" not in " ".join(game.screen("buy HKEJ --preview"))
    game.set_cash(100_000)
    assert "next bills" in " ".join(game.screen("buy HKEJ --preview"))
    assert game.run("buy HKEJ --yes")["cash_left_credits"] == ledger(game).liquid
