"""Dead ends and exits. RESCUE_SEEDS=2000 runs more of the random mixtures."""

import os
import random

import pytest

from models.flight import Station, StationSide
from models.money import Account
from models.people import Captain, ServiceTerms
from models.ships import ISSUED_TITLES, PaymentStatus, Phase, lots_aboard
from sim.core.units import DAY, WEEK
from sim.estate import abandonment
from sim.mail import knowledge
from sim.ships import consumption, stores
from sim.ships.fitting import fitting
from sim.worlds import atlas
from sim.worlds.planets import planetary_system
from tests.sim.estate.support import DEBT, PRICE, ledger, load_dice
from tests.support.game import acknowledging
from tests.support.stranding import chart, lose_people, put, stock

REAL_DAY = 28 * DAY
CAREERS = "trader", "privateer", "navy"
CALLS = "tender", "relief", "tow", "assistance", "abandon", "defer"
CAN_FLY = "in_open_space", "no_fuel_here", "lien_in_default"
NO_PORT, NO_FUEL, NO_SHOP = "Proxima Centauri", "Alpha Centauri B", "Luhman 16 B"
"""In the universe of seed 1 these are of class X, E and D."""
VOID, FAR = (0.7, -0.6, 0.3), (20.0, 15.0, -9.0)
DRIVES = "jump_drive", "maneuver_drive", "power_plant", "bridge"


def type_in(game, printed):
    """As a player would: with a name for NAME, and yes to every question."""
    line = printed.replace("NAME", "Bo Quill")
    if line.startswith("wait"):
        return game.envelope(line)  # a plan may come to a halt meanwhile
    preview = game.envelope(f"{line} --preview")
    assert preview["ok"], (line, preview)
    return game.run(f"{line} --yes{acknowledging(preview)}")


def follow_advice(game):
    """Returns the commands, and the time spent unable to fly."""
    load_dice(game, "jump initiation", 6)  # another misjump would be another dead end
    load_dice(game, "jump", 6)
    typed, stuck, flying = [], 0, False
    while (advice := game.run("rescue"))["exits"]:
        assert len(typed) < 60, typed
        began, printed = game.now, advice["exits"][0]["command"]
        if advice["trouble"]:
            flying = advice["trouble"]["code"] in CAN_FLY
        typed.append(printed)
        type_in(game, printed)
        stuck += 0 if flying else game.now - began
    assert advice["trouble"] is None, (advice, typed)
    return typed, stuck


def check_flies(game):
    ship = game.ship()
    near = [s for s in chart(game).nearest_first(ship.position) if s.sells_fuel]
    lines = (f"go {s.name} --preview" for s in near[:9] if s.id != ship.system_id)
    line = next((line for line in lines if game.envelope(line)["ok"]), None)
    assert line, game.run("status")
    type_in(game, line.removesuffix(" --preview"))
    assert game.ship().phase is not Phase.DOCKED or game.ship().feedstock


def check_rescued(game):
    typed, stuck = follow_advice(game)
    assert stuck <= REAL_DAY, (stuck / DAY, typed)
    check_flies(game)
    assert game.faults() == []
    return typed


def beggar(game):
    game.set_cash(0)
    game.set_cash(0, account=Account.RESTRICTED)


def dry(game):
    stock(game, refined=0, unrefined=0)


def default(game):
    beggar(game)
    game.advance(61 * DAY)


def crew(person):
    return person.terms is not ServiceTerms.CAPTAIN


def at(where, *then, hits=None, **options):
    def set_up(game):
        put(game, where, **options)
        game.set_ship(hits=hits or {})
        for each in then:
            each(game)

    return set_up


def losing(doomed, fate):
    return lambda game: lose_people(game, doomed, fate)


def hungry(game):
    stock(game, provisions=0)


DEAD_ENDS = {
    "misjump": (at(FAR, hits={"jump_drive": 1}), "rescue call abandon"),
    "dry in the void": (at(VOID, dry), "rescue call abandon"),
    "dry off a port": (at("Sol", dry, station=Station(StationSide.NORTH)), "rescue call tender"),
    "no fuel at the port": (at(NO_PORT, dry), "rescue call tender"),
    "no food at the port": (at(NO_FUEL, hungry), "rescue call tender"),
    "no cash": (at("Sol", dry, hungry), "rescue call defer"),
    "no berth fee": (at(NO_FUEL), "rescue call defer"),
    "disabled at a shop": (at("Sol", hits={"jump_drive": 2}), "rescue call defer"),
    "disabled with no shop": (at(NO_SHOP, hits={"bridge": 2}), None),
    "wrecked": (at("Sol", hits={"power_plant": 3}), "rescue call abandon"),
    "default": (default, None),
    "crew gone": (at("Sol", losing(crew, "gone")), "rescue call relief"),
    "crew dead in the void": (at(VOID, losing(crew, "dead")), None),
    "captain dead": (at("Sol", losing(lambda p: not crew(p), "dead")), "captain succeed NAME"),
    "all dead": (at(VOID, losing(bool, "dead")), "captain succeed NAME"),
    "all unconscious": (at(NO_PORT, losing(bool, "unconscious")), None),
    "laid up": (lambda game: game.run("layup"), "layup end"),
}


@pytest.mark.parametrize("career", CAREERS)
@pytest.mark.parametrize("dead_end", DEAD_ENDS)
def test_the_advice_frees_a_captain_with_no_cash(new_game, dead_end, career):
    game, (set_up, first) = new_game(), DEAD_ENDS[dead_end]
    game.enlist(options=f"--career {career}")
    set_up(game)
    beggar(game)
    typed = check_rescued(game)
    assert first in (None, typed[0] if typed else None)


def mixture(new_game, seed):
    dice = random.Random(seed)
    game = new_game(dice.randrange(1, 4))
    game.enlist(options=f"--career {dice.choice(CAREERS)}")
    if dice.random() < 0.15:
        default(game)
    if dice.random() < 0.15:
        game.set_cash(10**6)
        game.envelope("assistance buy --yes")
    near = chart(game).nearest_first((0, 0, 0))
    system, where = dice.choice(near[: dice.choice([8, 80])]), dice.random()
    if where < 0.3:
        reach = dice.choice([1, 2, 30])
        put(game, tuple(axis + dice.uniform(-reach, reach) for axis in system.position_pc))
    elif where < 0.65:
        put(game, system.id)
    else:
        bodies = game.do(lambda _: planetary_system(atlas.system(system.id)).bodies)
        body = dice.choice(bodies)
        away = Station(body="" if body.is_primary else body.name)
        put(
            game,
            system.id,
            station=dice.choice([away, Station(StationSide.NORTH), Station(StationSide.SOUTH)]),
        )
    spec = fitting(game.ship())
    struck = (dice.choice(DRIVES + spec.installations) for _ in range(dice.choice([0, 0, 1, 2, 5])))
    game.set_ship(hits={name: dice.choice([1, 2, 2, 3]) for name in struck})
    fuel = int(spec.fuel_millitons * dice.choice([0, 0.01, dice.random(), 1]))
    crude = dice.choice([0, 0, fuel // 2])
    stock(game, refined=fuel - crude, unrefined=crude, provisions=dice.choice([0, 20, 300]))
    if dice.random() < 0.4:
        share, fate = dice.choice([0.3, 0.7, 1]), dice.choice(["gone", "dead", "unconscious"])
        lose_people(game, lambda _: dice.random() < share, fate)
    beggar(game)
    game.set_cash(dice.choice([0, 0, 150, 30_000, 10**8]))
    return game


@pytest.mark.parametrize("seed", range(int(os.environ.get("RESCUE_SEEDS", "30"))))
def test_the_advice_frees_a_captain_from_any_mixture_of_dead_ends(new_game, seed):
    check_rescued(mixture(new_game, seed))


def worth(game):
    """Money, equity and stores at the port's prices, less what is owed or destroyed."""
    ship, books, spec = game.ship(), ledger(game), fitting(game.ship())
    tank = consumption.tank_at(ship, game.now)
    aboard = tank.refined // 2 + tank.unrefined // 10
    aboard += stores.provisions_value(spec, consumption.provisions_at(ship, game.now))
    hull = 0 if ship.title in ISSUED_TITLES else ship.price - abandonment.wreckage_price(ship)
    return books.liquid + books.restricted + aboard + hull - books.principal - books.deferred


def calls(game):
    return [way["id"] for way in game.run("rescue")["exits"] if way["id"] in CALLS]


@pytest.mark.parametrize("seed", range(int(os.environ.get("RESCUE_SEEDS", "20"))))
def test_no_exit_adds_to_a_captains_worth_or_travels_faster_than_a_jump(new_game, seed):
    game = mixture(new_game, seed)
    if not (open_now := calls(game)):
        return
    before, began, origin = worth(game), game.now, game.ship().system_id
    entries = len(game.journal())
    game.run(f"rescue call {random.Random(seed).choice(open_now)} --yes")
    game.envelope("wait docked")
    pay = [e for e in game.journal()[entries:] if e["kind"] in ("salary", "allowance")]
    assert worth(game) - max(0, sum(entry["amount_credits"] for entry in pay)) <= before
    assert game.ship().system_id == origin or game.now - began >= WEEK
    assert game.faults() == []


@pytest.mark.parametrize("career", CAREERS)
def test_a_ship_that_can_fly_is_offered_no_help(new_game, career):
    game = new_game()
    game.enlist(options=f"--career {career}")
    game.set_cash(10**6)
    game.run("assistance buy --yes")
    game.set_ship(hits={"jump_drive": 1, "sensors": 3, "hold": 2})
    for set_up in (lambda: None, lambda: put(game, NO_FUEL), lambda: put(game, VOID)):
        set_up()
        assert calls(game) == []
        assert {game.refused(f"rescue call {way} --yes")["code"] for way in CALLS} == {
            "not_a_way_out"
        }


def test_a_hand_who_is_only_off_watch_is_put_back(game):
    game.run("crew rest engineer")
    (way,) = game.run("rescue")["exits"]
    assert way["command"] == "crew assign 3 engineer"


@pytest.mark.parametrize("design", ["bollard", "orache"])
def test_a_short_legged_design_is_not_a_dead_end_at_home(game, design):
    game.become(design)
    game.set_person("steward", duties=("pilot", "engineer"), strength=2, complement=2)
    assert game.run("rescue")["exits"] == []


def test_a_port_without_fuel_names_the_nearest_with_some(game):
    put(game, NO_FUEL)
    assert [way["command"] for way in game.run("rescue")["exits"]] == ["go Alpha Centauri A"]


def test_a_ship_cut_off_at_a_port_can_be_left(game):
    put(game, FAR)
    for contact in chart(game).nearest_first(FAR)[:40]:
        put(game, contact.id)
        if game.run("system")["port"]["unrefined_fuel"] or game.run("rescue")["trouble"]:
            break
    assert calls(game)[0] == "abandon"
    check_rescued(game)


def test_a_destroyed_drive_is_replaced_by_one_who_can_pay(game):
    game.set_ship(hits={"jump_drive": 3})
    game.set_cash(10**8)
    assert "replace" in [way["id"] for way in game.run("rescue")["exits"]]
    check_rescued(game)


def test_a_jump_drive_is_mended_at_the_port_in_reach(game):
    put(game, "Sol", station=Station(StationSide.SOUTH))
    game.set_ship(hits={"jump_drive": 2})
    game.set_person("engineer", skills={"engineer_jump": 1})
    advice = game.run("rescue")
    assert advice["trouble"]["code"] == "disabled"
    assert "go Sol" in [way["command"] for way in advice["exits"]]


def test_a_tender_is_not_sold_where_it_would_not_help(game):
    put(game, NO_PORT)
    dry(game)
    game.set_ship(hits={"jump_drive": 3})
    assert "tender" not in calls(game)


def test_unpaid_help_is_owed_with_a_quarter_added(game):
    put(game, "Sol", station=Station(StationSide.NORTH))
    dry(game)
    game.set_cash(1000)
    price = game.run("rescue call tender --yes")["exit"]["price_credits"]
    assert (ledger(game).liquid, ledger(game).deferred) == (0, -(-(price - 1000) * 5 // 4))


def test_waiting_for_help_takes_no_fuel_or_food(game):
    put(game, NO_PORT, station=Station(StationSide.NORTH))
    lose_people(game, crew, "gone")
    stock(game, refined=40_000, provisions=0)
    game.run("rescue call relief --yes")
    game.run("wait docked")
    assert (game.now, game.ship().refined) == (14 * DAY, 40_000)
    assert "starving" not in game.codes()


def test_abandoning_loses_the_freight_and_keeps_the_lien_and_its_dates(game):
    game.run("work")
    game.run("take 1 --yes")
    load_dice(game, "jump", 1)
    load_dice(game, "jump initiation", 1)
    game.envelope("wait docked")
    assert "misjumped" in game.codes()
    dry(game)
    began, due = game.now, game.ship().installment_due
    game.set_ship(ammunition={})
    game.run("rescue call abandon --yes")
    game.run("wait docked")
    ship = game.ship()
    assert (game.now - began, ship.system_id, ship.phase) == (7 * DAY, atlas.SOL, Phase.DOCKED)
    assert (ship.principal, ship.installment_due, ship.lapse) == (DEBT, due, PaymentStatus.NONE)
    assert (game.do(lambda _: lots_aboard(ship.id)), ship.ammunition) == ([], {})


def test_abandoning_a_used_ship_does_not_buy_equity_in_a_new_one(game):
    game.set_ship(price=PRICE - 10**7)
    put(game, FAR)
    equity = game.ship().price - game.ship().principal
    game.run("rescue call abandon --yes")
    game.run("wait docked")
    assert game.ship().price - game.ship().principal == equity


@pytest.mark.parametrize("cash", [0, 10**7, 10**8])
def test_destroyed_parts_are_paid_for_or_go_on_the_lien_with_a_quarter_added(game, cash):
    game.set_ship(hits={"jump_drive": 3})
    put(game, FAR)
    game.set_cash(cash)
    parts = abandonment.wreckage_price(game.ship())
    others = 10_000 + 2 * abandonment.outfit_price(game.ship())
    game.run("rescue call abandon --yes")
    game.run("wait docked")
    unpaid = parts - min(parts, max(0, cash - others))
    assert parts > 10**7 and ledger(game).principal == DEBT - (-unpaid * 5 // 4)
    assert ledger(game).deferred == (0 if cash else -(-others * 5 // 4))


@pytest.mark.parametrize("career", CAREERS)
def test_a_wrecked_drive_leaves_no_debt_that_outlasts_bankruptcy(new_game, career):
    game = new_game()
    game.enlist(options=f"--career {career}")
    game.set_ship(hits={"jump_drive": 3})
    beggar(game)
    game.run("rescue call abandon --yes")
    game.run("wait docked")
    assert ledger(game).deferred < 10**6 and game.faults() == []
    if career == "trader":
        default(game)
        advance = game.run("bankruptcy Bo --yes")["advance_credits"]
        assert (ledger(game).principal, ledger(game).deferred) == (DEBT + advance, 0)


@pytest.mark.parametrize("cash", [0, 150, 5000])
def test_a_rescued_captain_with_no_cash_can_load_freight_and_be_paid(game, cash):
    dry(game)
    hungry(game)
    game.set_cash(cash)
    follow_advice(game)
    option = game.run("work --passengers 0")["options"][0]
    type_in(game, f"take {option['number']}")
    game.run("wait paid")
    assert option["cargo_millitons"] > 50_000 and ledger(game).liquid > 50_000


def test_no_news_reaches_a_ship_under_tow(game):
    put(game, NO_PORT)
    game.set_ship(hits={"maneuver_drive": 3})
    game.set_cash(10**8)
    game.run("rescue call tow --yes")
    heard = game.do(lambda universe: knowledge.view_of(1, universe.now).horizon(0, universe.now))
    game.advance(13 * DAY)
    assert (
        game.do(lambda universe: knowledge.view_of(1, universe.now).horizon(0, universe.now))
        == heard
    )


def test_assistance_costs_350000_runs_a_year_and_is_spent_by_one_use(game):
    game.set_cash(400_000)
    assert game.run("assistance buy --yes")["ends_at"] == 365 * DAY
    assert ledger(game).liquid == 50_000
    assert game.refused("assistance buy --yes")["code"] == "already_assisted"
    put(game, VOID)
    dry(game)
    assert not game.envelope("assistance cancel --yes")["ok"]
    load_dice(game, "assistance", 3)
    assert game.run("rescue call assistance --yes")["exit"]["price_credits"] == 0
    game.run("wait docked")
    assert (game.now, game.run("status")["system"]) == (3 * WEEK, "Alpha Centauri A")
    assert (ledger(game).liquid, Captain.get_by_id(1).assisted_until) == (50_000, 0)


def test_cancelling_assistance_refunds_nothing(game):
    game.set_cash(350_000)
    game.run("assistance buy --yes")
    game.run("assistance cancel --yes")
    assert (ledger(game).liquid, game.run("rescue")["assisted_until_at"]) == (0, None)
