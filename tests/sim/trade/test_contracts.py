"""Rulebook: Carriage and tasks. Offers' terms, claims, and every way that a Task can end."""

from collections import Counter

import pytest

from models.trade import CARRIAGE, SOURCING, PassageClass, TaskKind
from shell.session.requests import Run, table_for
from shell.syntax import parser
from sim.core.scheduler import Job
from sim.core.units import DAY, WEEK
from sim.trade import custody, offers, tasks
from sim.worlds import atlas, local_events
from tests.sim.estate.support import NEAR, buy_second, ledger, load_dice
from tests.sim.trade.support import (
    CODE,
    TON,
    craft,
    facts,
    fly,
    give_lead,
    give_lot,
    post,
    set_law,
    states,
    system_id,
    total,
)
from tests.support.game import caller
from tests.support.stranding import put

OTHER = "Barnard's Star"
RATES = {
    "freight": 3500,
    "purchase_order": 6000,
    "forward_sale": 7000,
    "supply_commitment": 12_000,
    "charter": 25_000,
    "courier": 30_000,
    "combat_bounty": 50_000,
}
FARES = {"high": 25_000, "middle": 10_000, "steerage": 5000, "low": 2000}
STAKES = {
    TaskKind.FREIGHT: (0, 4000, 24_000),
    TaskKind.PASSAGE: (0, 2000, 100_000),
    TaskKind.PURCHASE_ORDER: (8000, 8000, 8000),
    TaskKind.FORWARD_SALE: (16_000, 12_000, 12_000),
    TaskKind.SUPPLY_COMMITMENT: (16_000, 16_000, 16_000),
    TaskKind.CHARTER: (5000, 10_000, 100_000),
    TaskKind.COURIER: (2000, 15_000, 100_000),
    TaskKind.COMBAT_BOUNTY: (0, 0, 0),
}
"""The collateral, penalty and liability of what `craft` makes."""
every_kind = pytest.mark.parametrize("kind", TaskKind)


@pytest.mark.parametrize("house_rules", [True, False])
def test_offers_keep_to_the_rulebooks_terms(game, house_rules):
    game.set_rules(house_rules=house_rules)

    def boards(universe):
        for day in range(-40, 10):
            yield from offers.contracts_on(universe, atlas.SOL, day)
            yield from offers.carriage_on(universe, atlas.SOL, day) if day > 3 else ()

    board = game.do(lambda universe: list(boards(universe)))
    lanes = game.do(lambda _: {e.stops[-1]: e.scarcity for e in offers._lanes(atlas.SOL, 0)})
    for offer in board:
        kind, c = offer.kind, lanes[offer.destination_id]
        rate = FARES[offer.passage] if kind is TaskKind.PASSAGE else RATES[kind]
        units = offer.tons or offer.passengers or 1
        base = rate * units * (1 if offer.passage is PassageClass.LOW else offer.hops)
        assert offer.payment == pytest.approx(base * (1 + 0.5 * c + 0.05 * c * c), abs=1)
        assert 5 <= units <= 30 if offer.tons else 1 <= units <= 6
        extra = offer.deadline - offer.issued - (14 + 7 * offer.hops) * DAY
        assert extra in (
            (0, 14 * DAY) if house_rules and kind not in offers.REGULAR_KINDS else (0,)
        )
        assert offer.grace == {"passage": 3, "charter": 1, "courier": 1}.get(kind, 0) * DAY
        brokered = units if kind is TaskKind.FREIGHT else 0
        assert 100 * brokered <= offer.brokerage <= 300 * brokered
    assert {offer.kind for offer in board} == set(TaskKind)
    classes = {offer.passage for offer in board if offer.kind is TaskKind.PASSAGE}
    assert classes == (set(FARES) if house_rules else {"middle"})


def test_a_boom_or_a_slump_changes_only_what_is_posted_during_it(game):
    def rates(universe, upset):
        events = local_events.begun(universe, atlas.SOL, 0, 400 * WEEK)
        day = next(event for event in events if event.upset == upset).began // DAY
        for first in (day - 3, day):
            lots = (o for d in range(3) for o in offers.carriage_on(universe, 1, first + d))
            yield min(lot.payment // lot.tons for lot in lots if lot.tons)

    assert game.do(lambda u: [*rates(u, "boom"), *rates(u, "slump")]) == [3500, 4375, 3500, 2975]


def settled(game, *expected):
    """The ledger is in these states, and a restart changes nothing."""
    before = game.run("tasks --all"), game.journal()
    game.restart()
    game.advance(0)
    assert (game.run("tasks --all"), game.journal()) == before
    assert set(states(game)) == set(expected)
    assert game.faults() == []


def pass_days_until(game, condition):
    while not condition():
        assert game.now < 120 * DAY, "it never happened"
        game.advance(DAY)


def claim_by_mail(game, monkeypatch, kind, **fields):
    """From OTHER, once word of the offer has come. Its deadline is day 56."""
    post(monkeypatch, craft(game, kind, hops=6, **fields))
    put(game, OTHER)
    pass_days_until(game, lambda: game.run("offers --from Sol --all")["offers"])
    game.run(f"claim {CODE} --yes")


def until_answered(game, player="ada"):
    pass_days_until(game, lambda: "claimed" not in states(game, player))


@every_kind
def test_a_task_won_by_mail_is_paid_once_whatever_the_restarts(game, monkeypatch, kind):
    game.set_cash(10**7)
    claim_by_mail(game, monkeypatch, kind)
    settled(game, "claimed")
    assert ledger(game).reserved == STAKES[kind][0]
    status = game.run("status")
    assert (status["cargo_millitons"], status["passengers"]) == (0, 0)
    assert game.run("cargo")["room_millitons"] == (75 if kind is TaskKind.FREIGHT else 83) * TON
    assert status["free_berths"]["cabin"] == 5 - (kind in CARRIAGE and kind is not TaskKind.FREIGHT)
    until_answered(game)
    settled(game, "awarded")
    if kind in SOURCING:
        give_lot(game, origin=OTHER)
    fly(game, "Sol")
    settled(game, "aboard" if kind in CARRIAGE else "awarded")
    fly(game, NEAR)
    if kind is TaskKind.COMBAT_BOUNTY:
        settled(game, "awarded")
        game.do(lambda universe: custody.complete(universe, game.ship(), tasks.find(1, CODE)))
    in_parts = kind is TaskKind.SUPPLY_COMMITMENT
    still_open = ["awarded"] if in_parts else []
    settled(game, "delivered", *still_open)
    assert (total(game, "task_income"), ledger(game).reserved) == (0, STAKES[kind][0])
    while set(states(game)) != {"paid"}:
        assert game.now < 120 * DAY
        game.advance(WEEK)
        game.restart()
    game.advance(5 * WEEK)
    settled(game, "paid")
    income = [entry["amount_credits"] for entry in game.journal(kind="task_income")]
    assert income == ([25_000] * 4 if in_parts else [100_000])
    assert (ledger(game).reserved, total(game, "task_penalty")) == (0, 0)
    assert game.run("status")["cargo_millitons"] == (2 * TON if kind in SOURCING else 0)


@every_kind
def test_every_other_ending_survives_a_restart(game, monkeypatch, kind):
    codes = ["CANCELS", "RETURNS", "EXCUSED", "DEFAULT"]
    post(monkeypatch, *(craft(game, kind, code) for code in codes))
    game.set_cash(10**7)
    game.teach("captain", etiquette=3)
    collateral, *_ = STAKES[kind]
    first = "-1" if kind is TaskKind.SUPPLY_COMMITMENT else ""
    for code in codes:
        game.run(f"claim {code} --yes")
    assert ledger(game).reserved == 4 * collateral
    giving_up = "return" if kind in CARRIAGE else "cancel"
    for code in codes[:2]:
        game.run(f"tasks {giving_up} {code}{first} --yes")
    ended = "returned" if kind in CARRIAGE else "cancelled"
    settled(game, ended, "aboard" if kind in CARRIAGE else "awarded")
    assert (ledger(game).reserved, total(game, "task_penalty")) == (2 * collateral, 0)
    game.advance(64 * DAY)
    settled(game, ended, "defaulted")
    assert (ledger(game).reserved, total(game, "task_penalty")) == (0, -2 * sum(STAKES[kind]))
    load_dice(game, "dispute", 6)
    game.run(f"tasks dispute EXCUSED{first} Lost in a storm --yes")
    settled(game, ended, "defaulted", "excused")
    refund = sum(STAKES[kind]) // (4 if first else 1)
    assert total(game, "task_penalty") == refund - 2 * sum(STAKES[kind])
    assert not game.envelope(f"tasks dispute EXCUSED{first} Again --yes")["ok"]
    assert total(game, "task_income") == 0


@every_kind
def test_a_local_claim_beats_one_in_the_mail_whose_sender_cannot_tell(game, monkeypatch, kind):
    game.enlist("bo")
    claim_by_mail(game, monkeypatch, kind)
    game.run(f"claim {CODE} --yes", "bo")
    game.enlist("cy")
    assert game.refused(f"claim {CODE} --yes", "cy")["code"] == "no_such_offer"
    game.advance(13 * DAY)
    settled(game, "claimed")
    until_answered(game)
    settled(game, "declined")
    assert (ledger(game).reserved, game.run("cargo")["room_millitons"]) == (0, 83 * TON)
    assert set(states(game, "bo")) <= {"awarded", "aboard"}


def test_of_two_claims_by_mail_the_first_to_arrive_wins(game, monkeypatch):
    for rival in ("bo", "cy"):
        game.enlist(rival)
        put(game, OTHER, rival)
    claim_by_mail(game, monkeypatch, TaskKind.COURIER)
    game.run(f"claim {CODE} --yes", "bo")
    game.advance(4 * DAY)
    game.run(f"claim {CODE} --yes", "cy")
    for player in ("ada", "bo", "cy"):
        until_answered(game, player)
    ends = [(*states(game, p), ledger(game, p).reserved) for p in ("ada", "bo", "cy")]
    assert sorted(ends) == [("awarded", 2000), ("declined", 0), ("declined", 0)]
    assert ends[2][0] == "declined"


def test_an_award_shows_elsewhere_only_when_its_closure_notice_arrives(game, monkeypatch):
    post(monkeypatch, craft(game, TaskKind.COURIER, hops=6))
    game.enlist("bo")
    put(game, OTHER)
    assert game.run("offers --from Sol")["offers"] == []
    assert game.refused(f"claim {CODE} --yes")["code"] == "no_such_offer"
    game.advance(9 * DAY)
    seen = (
        game.run("offers --from Sol"),
        game.run("market report"),
        game.run(f"claim {CODE} --preview"),
    )
    game.run(f"claim {CODE} --yes", "bo")
    lines = "offers --from Sol", "market report", f"claim {CODE} --preview"
    assert tuple(map(game.run, lines)) == seen
    game.advance(WEEK - 1)
    assert game.run("offers --from Sol --all")["offers"]
    game.advance(3 * DAY)
    assert game.run("offers --from Sol --all")["offers"] == []


@pytest.mark.parametrize("players", [("ada", "ada"), ("ada", "bo")])
@pytest.mark.parametrize("verbs", [("claim", "claim"), ("take", "claim"), ("claim", "take")])
def test_of_two_connections_in_one_turn_exactly_one_wins(game, monkeypatch, players, verbs):
    post(monkeypatch, craft(game, TaskKind.CHARTER))
    game.enlist("bo")
    jobs = []
    for channel, (who, verb) in enumerate(zip(map(caller, players), verbs, strict=True)):
        call = parser.parse(table_for(who), parser.tokenize(f"{verb} {CODE} --yes"))
        jobs.append(Job(channel, [Run(who, call)]))
    game.scheduler.submit(jobs)
    done = []
    while len(done) < 2:
        done += game.turn().jobs
    won, lost = (job.outcomes[0].refusal for job in done)
    assert won is None and lost.code in ("no_such_offer", "not_docked")
    assert (states(game), states(game, "bo")) == (["aboard"], [])
    assert (ledger(game).reserved, ledger(game, "bo").reserved) == (5000, 0)


@pytest.mark.parametrize("delay", [0, 1, DAY // 2, 3 * DAY])
def test_a_withdrawal_reopens_the_offer_to_others(game, monkeypatch, delay):
    game.enlist("bo")
    claim_by_mail(game, monkeypatch, TaskKind.COURIER)
    game.advance(delay)
    game.run(f"tasks cancel {CODE} --yes")
    settled(game, "cancelled")
    assert game.refused(f"claim {CODE} --yes")["code"] == "already_tried"
    assert game.run("offers --from Sol --all")["offers"] == []
    game.advance_to(21 * DAY - 1)
    game.run(f"claim {CODE} --yes", "bo")
    game.advance(2 * WEEK)
    assert (states(game), states(game, "bo")) == (["cancelled"], ["aboard"])


def hand_over_at(game, second):
    """Arrive in good time, and wait outside the port."""
    load_dice(game, "jump initiation", 6)
    load_dice(game, "jump", 6)
    game.run(f"go {NEAR} --authority hold --yes")
    game.run("wait")
    game.advance_to(second)
    game.run("plan resume --yes")
    game.advance(4 * WEEK)


@pytest.mark.parametrize(
    ("kind", "late", "pay"),
    [
        (TaskKind.PASSAGE, 0, 100_000),
        (TaskKind.PASSAGE, 1, 90_000),
        (TaskKind.PASSAGE, DAY + 1, 80_000),
        (TaskKind.PASSAGE, 3 * DAY, 70_000),
        (TaskKind.PASSAGE, 3 * DAY + 1, 0),
        (TaskKind.CHARTER, DAY, 90_000),
        (TaskKind.COURIER, DAY + 1, 0),
        (TaskKind.FREIGHT, 0, 100_000),
        (TaskKind.FREIGHT, 1, 0),
    ],
)
def test_each_late_day_begun_costs_a_tenth_until_grace_ends(game, monkeypatch, kind, late, pay):
    post(monkeypatch, craft(game, kind))
    game.run(f"claim {CODE} --yes")
    hand_over_at(game, 21 * DAY + late)
    assert total(game, "task_income") == pay
    assert total(game, "task_penalty") == (0 if pay else -sum(STAKES[kind]))
    assert game.run("status")["passengers"] == game.run("status")["cargo_millitons"] == 0


def test_part_of_an_order_pays_part_and_goods_bought_there_fill_none(game, monkeypatch):
    post(monkeypatch, craft(game, TaskKind.FORWARD_SALE))
    game.run(f"claim {CODE} --yes")
    give_lot(game, tons=3, origin="Sol")
    give_lot(game, tons=20, code="LOCAL")
    assert game.refused(f"tasks deliver {CODE} --yes")["code"] == "not_at_destination"
    fly(game, NEAR)
    assert states(game) == ["awarded"]
    (short,) = facts(game, "order_short")
    assert (short["aboard_millitons"], short["wanted_millitons"]) == (3 * TON, 8 * TON)
    game.run(f"tasks deliver {CODE} --yes")
    game.run("wait paid")
    assert (total(game, "task_income"), total(game, "task_penalty")) == (37_500, 0)
    assert [lot["id"] for lot in game.run("cargo")["lots"]] == ["LOCAL"]


def test_the_market_knows_what_an_order_lacks(game, monkeypatch):
    post(monkeypatch, craft(game, TaskKind.SUPPLY_COMMITMENT))
    game.run(f"claim {CODE} --yes")
    give_lot(game, tons=1, origin="Sol")
    give_lot(game, tons=20, code="LOCAL")
    give_lead(game, commodity="radioactive_ore", code="DEAR")
    give_lead(game, percent=100)
    assert [lead["id"] for lead in game.run("market")["leads"]] == ["HKEJ", "DEAR"]
    assert game.run("buy 1 --preview")["ordered_millitons"] == 7 * TON
    assert "lose money" not in " ".join(game.screen("buy 1 7 --preview"))
    shown = game.run(f"tasks show {CODE}")
    assert (shown["task"]["id"], shown["goods_aboard_millitons"]) == (f"{CODE}-1", TON)


def test_a_real_offer_heard_of_in_the_next_system_can_be_won_and_performed(game):
    put(game, NEAR)
    game.set_cash(10**7)

    def couriers():
        heard = game.run("offers --from Sol --kind courier")["offers"]
        return [o for o in heard if o["hops"] == 1 and o["closes_at"] > game.now + 11 * DAY]

    pass_days_until(game, couriers)
    offer = couriers()[0]
    game.run(f"claim {offer['id']} --yes")
    fly(game, "Sol")
    fly(game, offer["destination"])
    game.run("wait paid")
    assert total(game, "task_income") == offer["payment_credits"]


def test_an_award_that_finds_the_goods_at_their_destination_delivers_them(game, monkeypatch):
    claim_by_mail(game, monkeypatch, TaskKind.PURCHASE_ORDER, to=OTHER)
    give_lot(game)
    until_answered(game)
    assert states(game) == ["delivered"]


def test_a_ship_left_behind_does_not_act_on_an_award_it_cannot_have_heard(game, monkeypatch):
    buy_second(game)
    offer = craft(game, TaskKind.PURCHASE_ORDER, origin=OTHER, to="Sol", hops=6)
    post(monkeypatch, offer)
    give_lot(game)
    game.advance_to(10 * DAY)
    game.run(f"claim {CODE} --yes")
    game.run("fleet command Petrel --yes")
    fly(game, NEAR)
    until_answered(game)
    assert states(game) == ["awarded"]


def forget(game, *skills):
    for row in game.run("crew")["crew"]:
        own = game.person(row["id"]).skills
        game.set_person(row["id"], skills={key: own[key] for key in own if key not in skills})


def test_passengers_need_berths_and_staff_when_claimed_and_when_they_board(game, monkeypatch):
    claim_by_mail(game, monkeypatch, TaskKind.PASSAGE)
    forget(game, "etiquette")
    until_answered(game)
    fly(game, "Sol")
    assert facts(game, "cannot_board") == [{"task": CODE, "skill": "Etiquette"}]
    assert game.refused(f"tasks load {CODE}")["code"] == "no_staff"
    game.teach("steward", etiquette=0)
    game.run(f"tasks load {CODE}")
    assert game.run("ship")["passengers"] == 1


@pytest.mark.parametrize(
    ("passage", "skills", "house_rules", "room"),
    [
        ("high", {"etiquette": 0}, True, 2),
        ("high", {"etiquette": 1}, True, 4),
        ("high", {"etiquette": 0}, False, 5),
        ("middle", {"etiquette": 0}, True, 5),
        ("middle", {}, False, 0),
        ("steerage", {}, True, 5),
        ("low", {"medicine": 0}, True, 4),
        ("low", {}, True, 0),
    ],
)
def test_berths_and_staff_limit_passengers(game, monkeypatch, passage, skills, house_rules, room):
    game.set_rules(house_rules=house_rules)
    forget(game, "etiquette", "medicine")
    game.teach("steward", **skills)
    codes = [f"PARTY{letter}" for letter in "ABCDEF"]
    post(
        monkeypatch,
        *(craft(game, TaskKind.PASSAGE, c, passage=PassageClass(passage)) for c in codes),
    )
    assert sum(game.envelope(f"claim {code} --yes")["ok"] for code in codes) == room
    assert game.run("status")["passengers"] == room
    assert game.ship().souls == 5 + (0 if passage == "low" else room)


def test_a_low_passenger_who_does_not_wake_pays_no_fare(game, monkeypatch):
    game.teach("steward", medicine=1)
    post(monkeypatch, craft(game, TaskKind.PASSAGE, passage=PassageClass.LOW, units=2))
    game.run(f"claim {CODE} --yes")
    # The medic succeeds, for +1. With the berth's +4, a 3 wakes and a 2 does not.
    load_dice(game, "revival", 3, 4, 1, 2, 1, 1)
    fly(game, NEAR)
    assert game.run("tasks")["tasks"][0]["earned_credits"] == 50_000


def test_a_dispute_stays_an_obligation_until_the_ruling_returns(game, monkeypatch):
    post(monkeypatch, craft(game, TaskKind.CHARTER, hops=6))
    game.run(f"claim {CODE} --yes")
    fly(game, OTHER)
    load_dice(game, "dispute", 6)
    game.run(f"tasks dispute {CODE} They would not leave --yes")
    game.advance(13 * DAY)
    assert states(game) == ["aboard"]
    assert "dispute" not in [roll["rule"] for roll in game.run("why 20")["rolls"]]
    game.advance(WEEK)
    settled(game, "excused")
    assert (ledger(game).reserved, game.run("status")["passengers"]) == (0, 0)


def test_offers_hides_what_cannot_be_in_time_and_claim_warns_of_it(game):
    listed, everything = (game.run(f"offers --kind contracts{o}") for o in ("", " --all"))
    late = set(listed["too_late"])
    assert late and not late & {offer["id"] for offer in listed["offers"]}
    for offer in everything["offers"]:
        spare = offer["deadline_at"] + offer["grace_seconds"] - offer["hops"] * WEEK
        assert offer["id"] in late if spare < 0 else spare < 2 * WEEK or offer["id"] not in late
        preview = game.envelope(f"claim {offer['id']} --preview")
        assert not preview["ok"] or preview["data"]["too_late"] == (offer["id"] in late)
    assert len(game.screen("offers")) < 24


def test_a_claim_warns_of_goods_that_cost_more_than_it_pays_or_are_banned(game, monkeypatch):
    set_law(monkeypatch, game, NEAR, 12)
    post(monkeypatch, craft(game, TaskKind.PURCHASE_ORDER, commodity="cybernetics"))
    shown = " ".join(game.screen(f"claim {CODE} --preview"))
    assert "more than it pays" in shown and "prohibits these goods" in shown


def test_brokerage_beyond_the_cash_is_owed_with_a_quarter_added(game, monkeypatch):
    post(monkeypatch, *(craft(game, TaskKind.FREIGHT, code) for code in (CODE, "ANOTHER")))
    game.set_cash(2001)
    voyage = game.run(f"take {CODE} ANOTHER --no-tape --yes")
    (caution,) = (c for c in voyage["cautions"] if c["code"] == "brokerage_on_credit")
    assert caution["facts"]["debt_credits"] == ledger(game).deferred == 2 * 1252
    assert ledger(game).liquid == 2001 + total(game, "berthing")
    assert Counter(states(game)) == {"aboard": 2}


def test_nothing_that_is_done_at_one_berth_makes_money(game, monkeypatch):
    """Claiming, loading on credit, giving up, defaulting and being excused."""
    board = [craft(game, kind, f"OFFER{n}{kind[:2]}".upper()) for n, kind in enumerate(TaskKind)]
    post(monkeypatch, *board)
    assert system_id(game, NEAR) == board[0].destination_id
    load_dice(game, "dispute", 6)
    give_lot(game, origin="Sol")
    for offer, cash in zip(board, (0, 500, *[50_000] * 6), strict=True):
        game.set_cash(cash)
        books = ledger(game)
        worth = books.liquid + books.reserved - books.deferred
        game.run(f"claim {offer.code} --yes")
        code = game.run("tasks")["tasks"][0]["id"]
        for verb in ("deliver", "default", "dispute", "return", "cancel", "dispute"):
            game.envelope(f"tasks {verb} {code}{' Unfair' if verb == 'dispute' else ''} --yes")
            books = ledger(game)
            assert books.liquid + books.reserved - books.deferred <= worth
