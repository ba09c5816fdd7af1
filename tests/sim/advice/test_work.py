"""`work`, `take` and their preview, on seed 1's chart unless a test says otherwise."""

from itertools import combinations, product
from random import Random

import pytest

from models.trade import PassageClass
from shell.display import Display
from shell.screen.figures import Calendar
from sim.advice import outlook
from sim.advice.loads import best_freight
from sim.core.units import DAY, HOUR
from sim.flight_plans.planning import Planner
from sim.trade import offers
from sim.trade.offers import Offer
from sim.worlds import atlas
from tests.sim.trade.support import give_lot, set_law
from tests.support.stranding import chart, put, stock

NEAR, GOOD, BARREN, POOR = "Alpha Centauri A", "Barnard's Star", "Proxima Centauri", "Luhman 16 B"
HOLD_TONS = 83
FREIGHT_DICE = {"A": (3, 10), "B": (3, 5), "C": (3, 2), "D": (3, 1), "E": (1, 1)}


def row(game, destination, options=""):
    return next(o for o in game.run(f"work {options}")["options"] if o["id"] == destination)


def reasons(game, options=""):
    return {h["destination"]: h["reason"] for h in game.run(f"work {options}")["hidden"]}


def text(game, line):
    return " ".join(" ".join(game.screen(line)).split())


def two_postings(starport, room):
    """The mean tons that fit, over every fall of the dice."""
    dice, times = FREIGHT_DICE[starport]
    posted = [sum(faces) * times for faces in product(range(1, 7), repeat=dice)]
    posted = [tons if tons >= 5 else 0 for tons in posted]
    return sum(min(room, a + b) for a in posted for b in posted) / len(posted) ** 2


def test_the_freight_chosen_is_the_best_subset():
    for seed in range(30):
        dice = Random(seed)
        sizes = [dice.randint(5, 30) for _ in range(9)]
        lots = [
            Offer(
                code=str(n),
                kind="freight",
                origin_id=1,
                destination_id=2,
                hops=1,
                issued=0,
                units=t,
                payment=3500 * t,
                brokerage=t * dice.randint(100, 300),
            )
            for n, t in enumerate(sizes)
        ]
        room = dice.randint(0, 120)
        subsets = (s for size in range(10) for s in combinations(lots, size))
        fitting = (s for s in subsets if sum(lot.units for lot in s) <= room)
        best = max(sum(lot.payment - lot.brokerage for lot in s) for s in fitting)
        load = best_freight(lots, room * 1000 + 999)
        assert sum(lot.units for lot in load) <= room
        assert sum(lot.payment - lot.brokerage for lot in load) == best


@pytest.mark.parametrize("starport", FREIGHT_DICE)
def test_usual_freight_follows_the_dice(starport):
    for room in (0, 20, HOLD_TONS):
        assert outlook.usual_tons(starport, room) == pytest.approx(two_postings(starport, room))


def test_a_row_s_net_is_its_pay_less_what_the_rulebook_charges(game):
    option, preview = row(game, GOOD), game.run(f"take {GOOD} --preview")
    fares = {"high": 25_000, "middle": 10_000, "steerage": 5000, "low": 2000}
    board = {o.code: o for o in game.do(lambda u: offers.offers_for(u, game.ship()))}
    load = [board[code] for code in option["offers"]]
    pay = sum(o.units * fares.get(o.passage, 3500) for o in load)
    days = option["arrives_at"] / DAY
    fuel = 500 * (40 + 2 * days / 7)  # a Jump-2 of 200 t, and the plant's 2 t a week
    other = sum(o.brokerage for o in load) + 2000 + 100  # the tape and the berth
    net = pay - fuel - other - preview["costs_credits"]["provisions"]
    assert option["payment_credits"] == pay
    assert option["net_credits"] == preview["net_credits"] == pytest.approx(net, abs=5)
    assert option["net_per_day_credits"] == pytest.approx(net / days, abs=2)


@pytest.mark.parametrize("seed", [1, 3])
def test_rows_are_ranked_by_this_voyage_and_the_next(new_game, seed):
    game = new_game(seed)
    game.enlist()
    options = game.run("work --passengers 0")["options"]
    ports = {name: entry.port for name, entry in chart(game).by_name.items()}
    rates = []
    for option in options:
        port = ports[option["id"]]
        tons = two_postings(port.starport, HOLD_TONS) if port.starport != "X" else 0
        assert option["onward_millitons"] == round(tons) * 1000
        # A hop takes 8 days and Cr25,000, and 2 to 6 days more where fuel must be fetched.
        net = option["net_credits"] + 3300 * tons - 25_000
        lots = game.run(f"take {option['number']} --preview")["offers"]
        at_stake = sum(
            lot["payment_credits"] + lot["penalty_credits"] + lot["liability_credits"]
            for lot in lots
        )
        least, most = (7.5, 9.5) if port.sells_fuel else (8, 16)
        days = option["arrives_at"] / DAY
        rates.append(rate := option["outlook_per_day_credits"])
        worst = net - option["late_chance"] * at_stake
        assert 0.95 * worst / (days + most) < rate < net / (days + least)
    assert rates == sorted(rates, reverse=True)
    assert options[0]["onward_millitons"] > 60_000
    assert not options[-1]["onward_millitons"]


def test_the_outlook_reads_no_other_port_s_board(game, monkeypatch):
    read, real = set(), offers.carriage_on
    monkeypatch.setattr(offers, "carriage_on", lambda u, id, day: read.add(id) or real(u, id, day))
    game.run("work")
    assert read == {game.ship().system_id}


def test_the_usual_load_is_near_what_a_port_does_post(game):
    def fits(universe, origin, day):
        posted = (o for d in range(day, day + 6) for o in offers.carriage_on(universe, origin, d))
        return min(
            HOLD_TONS, sum(o.tons for o in posted if o.destination_id == game.ship().system_id)
        )

    for name in (GOOD, POOR, BARREN):
        origin = chart(game).by_name[name].id
        seen = game.do(lambda u, id=origin: [fits(u, id, day) for day in range(0, 240, 6)])
        assert row(game, name)["onward_millitons"] / 1000 == pytest.approx(sum(seen) / 40, abs=6)


def test_a_port_that_posts_nothing_says_so_and_names_a_better(game):
    put(game, BARREN)
    listing = game.run("work")
    assert (listing["options"], listing["posts_work"]) == ([], False)
    assert listing["better_port"] in ("Sol", NEAR)
    assert game.screen("work")[-1] == f"Next: go {listing['better_port']}"


def test_a_row_takes_one_line_of_80_columns_with_real_times(game):
    calendar = Calendar(game.now, 28)
    lines = game.screen("work", display=Display(80), calendar=calendar)
    rows = len(game.run("work")["options"])
    assert [line.split()[0] for line in lines[1 : rows + 1]] == [str(n + 1) for n in range(rows)]


def test_the_next_step_is_a_day_of_voyages(game):
    assert game.screen("work")[-1] == "Next: take 1 --then 3"
    assert game.run("take 1 --then 3 --yes")["further_voyages"] == 3


def test_a_damaged_ship_is_sent_to_the_shop_first(game):
    game.set_ship(hits={"sensors": 1})
    assert game.screen("work")[-1] == "Next: repair, then work"


# Why a destination is hidden.


def test_hidden_when_it_might_be_late(game, monkeypatch):
    monkeypatch.setattr(offers, "contracts_on", lambda *_: ())  # some allow longer
    assert reasons(game)["Wolf 359"] == "too_late"
    assert row(game, "Wolf 359", "--risk 99")["late_chance"] > 0.02


def test_a_search_that_stopped_short_can_go_on(game):
    def ask(universe):
        planner, far = Planner(game.ship(), universe.now), ids["Wolf 359"].id
        assert planner.is_near(ids[NEAR].id, 10 * DAY) and not planner.is_near(far, 10 * DAY)
        assert planner.is_near(far, 60 * DAY) and not planner.is_near(far, 10 * DAY)
        return planner.nearby_route(far).end.name

    ids = chart(game).by_name
    assert game.do(ask) == "Wolf 359"


def test_hidden_when_nothing_fits(game):
    assert reasons(game, "--max 4 --passengers 0")[NEAR] == "too_big"


def test_hidden_when_it_would_not_pay_its_way(game):
    # 5 t earn Cr17,500, and the Jump's fuel alone is Cr20,000.
    assert "unprofitable" in reasons(game, "--max 5 --passengers 0").values()


def test_hidden_when_the_fuel_cannot_be_paid_for(game):
    stock(game, refined=0)
    game.set_cash(1000)
    assert reasons(game)[NEAR] == "unaffordable"


def test_hidden_when_there_is_no_fuel_to_get_there(game):
    put(game, "Alpha Centauri B")
    stock(game, refined=0)
    assert set(reasons(game).values()) == {"no_route"}


def test_hidden_when_there_is_no_food_for_the_trip(game):
    put(game, "Alpha Centauri B")
    stock(game, provisions=0)
    assert "no_supplies" in reasons(game).values()


def test_hidden_when_the_ship_could_not_leave_again(new_game):
    game = new_game(3)
    game.enlist()
    (name,) = (name for name, why in reasons(game).items() if why == "dead_end")
    assert not chart(game).by_name[name].sells_fuel
    for line in (f"go {name}", f"take {name} --risk 99"):
        assert "dead_end" in [c["code"] for c in game.run(f"{line} --preview")["cautions"]]


def test_hidden_when_customs_would_seize_the_captain_s_goods(game, monkeypatch):
    set_law(monkeypatch, game, GOOD, 8)  # which prohibits liquor, and inspects every ship
    give_lot(game, "liquor_and_other_intoxicants", tons=1)
    assert reasons(game)[GOOD] == "contraband"


def test_a_certain_fine_counts_against_a_row(game, monkeypatch):
    set_law(monkeypatch, game, GOOD, 8)  # which only restricts pharmaceuticals
    give_lot(game, "pharmaceuticals", tons=10)
    option = row(game, GOOD)
    fine = 10 * game.run("goods Pharmaceuticals")["goods"][0]["base_credits"] // 10
    rate = (option["net_credits"] - fine) * DAY / option["arrives_at"]
    assert option["net_per_day_credits"] == pytest.approx(rate, abs=2)


# The preview.


def test_filing_does_exactly_what_the_preview_said(game):
    game.run("work")
    preview, cash = game.envelope("take 1 --preview"), game.run("status")["cash_credits"]
    assert game.run(f"take 1 --yes --revision {preview['revision']}") == preview["data"]
    paid = sum(charge["amount_credits"] for charge in preview["data"]["charges_now"])
    assert game.run("status")["cash_credits"] == cash - paid
    taken = {task["id"] for task in game.run("tasks")["tasks"]}
    assert taken == {offer["id"] for offer in preview["data"]["offers"]}


@pytest.mark.parametrize("choice", ["1", NEAR])
@pytest.mark.parametrize("change", ["rival", "posting", "fuel"])
def test_a_preview_that_no_longer_holds_is_refused(game, choice, change):
    first = game.run("work")["options"][0]
    revision = game.envelope(f"take {choice} --preview")["revision"]
    if change == "rival":
        game.enlist("bob")
        game.run(f"take {first['offers'][0]} --yes", "bob")
    elif change == "posting":
        game.advance(7 * DAY)
    else:
        stock(game, refined=10_000)
    before = game.journal()
    assert game.refused(f"take {choice} --yes --revision {revision}")["code"] == "stale"
    assert (game.journal(), game.run("tasks")["tasks"]) == (before, [])


def test_a_preview_survives_the_time_taken_to_read_it(game):
    revision = game.envelope(f"take {NEAR} --preview")["revision"]
    game.advance(HOUR)
    game.run(f"take {NEAR} --yes --revision {revision}")


def test_the_preview_says_whether_mail_goes(game):
    assert "Mail a mailbag" in text(game, f"take {NEAR} --preview")
    assert "Mail none" in text(game, f"take {NEAR} --mail off --preview")
    assert game.run(f"go {NEAR} --preview")["carries_mail"]
    assert not game.run("go Jupiter --preview")["carries_mail"]
    assert not game.run(f"take {NEAR} --mail off --yes")["carries_mail"]
    game.run("wait docked")
    assert not game.journal(kind="mail")
    assert not game.run("go Sol --preview")["carries_mail"]


def test_the_preview_warns_of_a_bill_that_falls_before_the_pay(game):
    line = f"take {NEAR} --preview"
    assert game.run(line)["bills"] is None
    game.advance(25 * DAY)
    status = game.run("status")
    bill = {"due_at": 30 * DAY, "amount_credits": status["bills_credits"], "shortfall_credits": 0}
    assert game.run(line)["bills"] == bill
    assert "before this pay comes; covered" in text(game, line)
    game.set_cash(200_000)
    spent = sum(charge["amount_credits"] for charge in game.run(line)["charges_now"])
    short = status["bills_credits"] - (200_000 - spent)
    assert game.run(line)["bills"] == bill | {"shortfall_credits": short}
    assert f"Cr{short:,} short" in text(game, line)
    game.run(f"take {NEAR} --yes")
    game.advance_to(30 * DAY + 1)
    assert "installment_missed" in game.codes()


def test_a_voyage_without_work_is_warned_of_bills_too(game):
    game.advance(25 * DAY)
    game.set_cash(10_000)
    assert game.run(f"go {NEAR} --preview")["bills"]["due_at"] == 30 * DAY
    assert "before the plan ends. You would be" in text(game, f"go {NEAR} --preview")


def test_pay_in_the_mail_counts_toward_a_bill(game):
    game.run(f"take {NEAR} --yes")
    game.run("wait docked")
    game.advance(3 * DAY)
    game.set_cash(100_000)
    assert game.run("status")["pending_at"] < 30 * DAY
    bills = (game.run(f"take {o['id']} --preview")["bills"] for o in game.run("work")["options"])
    assert {b["shortfall_credits"] for b in bills if b and b["amount_credits"] < 300_000} == {0}


# Passengers.


def test_passengers_get_no_more_berths_than_there_are(game):
    board = {o.code: o for o in game.do(lambda u: offers.offers_for(u, game.ship()))}
    for option in game.run("work")["options"]:
        load = [board[code] for code in option["offers"]]
        low = sum(o.passengers for o in load if o.passage is PassageClass.LOW)
        assert low <= 4 and option["passengers"] - low <= 5  # the Samphire's berths
    assert 0 < row(game, NEAR, "--passengers 2")["passengers"] <= 2
    cabins = [o for o in board.values() if o.passage is PassageClass.MIDDLE and o.kind == "passage"]
    too_many = " ".join(o.code for o in cabins if atlas.system(o.destination_id).name == GOOD)
    assert game.refused(f"take {too_many} --yes")["code"] == "no_berths"


def test_food_is_bought_for_those_who_are_awake(game):
    stock(game, provisions=100)  # 20 days for the crew of five
    steps = game.run(f"take {NEAR} --passengers 0 --preview")["steps"]
    assert "buy_provisions" not in [step["step"] for step in steps]
    voyage = game.run(f"take {NEAR} --yes")
    assert "buy_provisions" in [step["step"] for step in voyage["steps"]]
    awake = sum(o["passengers"] for o in voyage["offers"] if o["passage"] != "low")
    assert 0 < awake < voyage["passengers"]
    before = game.ship().provisions
    game.run("wait docked")
    assert game.ship().provisions == before - (5 + awake) * (game.now // DAY)
