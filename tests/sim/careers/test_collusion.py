"""No scheme leaves two friends with more than they began with, so any honest work beats it.

Their wealth is what they could really raise. A lien is held against its own ship alone, since
bankruptcy would clear the rest.
"""

import pytest

from models.money import Ledger, TransactionKind
from models.ships import ISSUED_TITLES, Use, fleet_of
from models.trade import TaskKind
from sim.core.units import DAY, KILOSECOND, MONTH
from sim.estate import mortgage, ship_market
from sim.legal_orders import filing
from sim.ships import wear
from sim.ships.fitting import fitting
from sim.trade import cargo, custody
from sim.worlds import atlas
from tests.sim.estate.support import PRICE, load_dice
from tests.sim.trade.support import craft, give_lot, post, total
from tests.support import fighting
from tests.support.justice import cash, commit, is_held
from tests.support.stranding import put

PAIR = "ada", "bo"
BEST_SALE_PERCENT = 130


def goods_value(ship):
    worth = sum(lot.unit_price * lot.basis_percent * lot.millitons for lot in cargo.own_lots(ship))
    return worth * BEST_SALE_PERCENT // (100 * 100 * 1000)


def wealth(game):
    def of(captain_id):
        ships, ledger = fleet_of(captain_id), Ledger.get_by_id(captain_id)
        owned = (ship for ship in ships if ship.title not in ISSUED_TITLES)
        equity = sum(max(0, ship_market.trade_in_value(ship) - ship.principal) for ship in owned)
        return ledger.liquid + ledger.reserved + equity + sum(map(goods_value, ships))

    return game.do(lambda _: sum(of(game.ship(player).captain_id) for player in PAIR))


def pair(start, career="trader"):
    """Bo is a privateer, whose share is the largest. The fence pays all that it can."""
    game = start(career)
    game.enlist("bo", "--career privateer")
    game.run("ship rename Vixen")
    bo = game.person("captain", "bo")
    game.do(lambda _: setattr(bo, "skills", bo.skills | {"stealth": 30}))
    for purpose, draw in (("prize share", 3), ("fence", 16), ("arrest search", 6)):
        load_dice(game, purpose, draw)
    return game


def make_wanted(game):
    """For so little that no port acts, though it makes force against her lawful."""
    game.do(
        lambda u: filing.file_warrant(
            u, game.ship(), "a test", 2, complainant="a test", office_id=atlas.SOL
        )
    )


def waylay(game, purpose):
    for player in PAIR:
        fighting.put_at(game, player=player)
    commit(game, f"intercept Vixen --to {purpose} --then dock", "bo")


def surrender(game):
    waylay(game, "capture")
    for _ in range(2):
        game.envelope("act hold surrender --yes")
        game.envelope("act hold", "bo")
        game.envelope("act hold accept", "bo")
        game.advance(KILOSECOND)
    game.run("wait docked", "bo")


def as_issued(game):
    """Returns what she spends on it."""
    return 0


def paid_off(game):
    debt = game.ship().principal
    game.set_cash(cash(game) + debt)
    game.run(f"accounts repay {debt} --yes")
    return debt


def bought_used(game):
    """At 65% condition, for a fifth down."""
    ship, price = game.ship(), ship_market.used_price(PRICE, 65)

    def refinance(universe):
        mortgage.change_lien(
            universe, ship, TransactionKind.FINANCING, price * 4 // 5 - ship.principal
        )
        ship.price, ship.advertised_percent = price, 65

    game.do(refinance)
    return 0


@pytest.mark.parametrize("way", ["sell", "keep", "fence", "launder"])
@pytest.mark.parametrize(
    ("career", "ship"),
    [
        *(("trader", each) for each in (as_issued, paid_off, bought_used)),
        *((each, as_issued) for each in ("privateer", "navy")),
    ],
)
def test_surrendering_to_a_friend_earns_nothing(start, career, ship, way):
    game = pair(start, career)
    give_lot(game)
    ship(game)
    before = wealth(game)
    if way in ("sell", "keep"):
        make_wanted(game)
    else:
        game.run("career change pirate --yes", "bo")
        game.run("cruise begin --crew 0 --yes", "bo")
    surrender(game)
    game.envelope("prizes advance --yes", "bo")
    game.run(f"prizes {way} --yes", "bo")
    game.run("layup", "bo")
    game.run("loss accept --yes")
    game.advance(MONTH)

    assert game.run("status")["phase"] == "docked"
    # A naval salary is paid with or without the scheme.
    assert wealth(game) - total(game, "salary") <= before


@pytest.mark.parametrize("goods", ["textiles", "radioactive_ore"])
def test_stealing_a_friends_freight_pays_less_than_two_holds_would(start, monkeypatch, goods):
    game = pair(start)
    game.set_cash(0)
    lot = craft(game, TaskKind.FREIGHT, units=30, payment=30 * 3500, commodity=goods)
    post(monkeypatch, lot)
    make_wanted(game)
    game.do(lambda universe: custody.load(universe, game.ship(), [lot]))
    before = wealth(game)
    waylay(game, "demand")
    game.run("respond meet_demand --yes")
    game.run("wait docked", "bo")

    (stolen,) = game.run("cargo", "bo")["lots"]
    assert game.refused(f"market buyers {stolen['id']}", "bo")["code"] == "bought_here"
    assert 0 < wealth(game) - before < 2 * lot.payment


@pytest.mark.parametrize("purse", [0, 1_000_000, 10**8])
def test_arrest_by_a_friend_is_no_cheaper_than_paying(start, purse):
    game, assessment = pair(start), 1_875_000
    game.teach("captain", stealth=0)
    game.set_cash(purse)
    fighting.put_at(game)
    fighting.accuse(game)
    before = wealth(game)
    waylay(game, "arrest")
    game.advance(2 * DAY)
    game.run("prisoners deliver", "bo")

    assert wealth(game) <= before - (min(assessment, purse // 3))
    assert is_held(game) == (purse < 3 * assessment)


@pytest.mark.parametrize("career", ["trader", "privateer"])
def test_bankruptcy_yields_less_than_the_months_that_it_takes(start, career):
    game = pair(start, career)
    honest = max(o["net_per_day_credits"] for o in game.run("work")["options"] if not o["duty"])
    game.run("layup", "bo")
    game.set_cash(0)
    while not game.envelope("bankruptcy Bo --preview")["ok"]:
        game.advance(MONTH)
    before = wealth(game)
    game.run("bankruptcy Bo --yes")
    assert wealth(game) - before < honest * (game.now // DAY)


def test_mutiny_yields_a_ship_that_fetches_nothing_and_must_go_back(start):
    game = pair(start)
    game.set_cash(10**8)
    before = wealth(game)
    game.run("career command merlon --yes")
    game.run("career change pirate --yes")
    stolen = game.ship().name
    assert game.run("ship market")["trade_in_credits"] is None
    game.run("warrants pay --yes")
    assert game.refused("career command merlon --yes")["code"] == "not_acceptable"

    game.run("fleet command Vixen --alone --yes")
    for person in game.run("crew")["crew"]:
        if game.person(person["id"]).ship_id != game.ship().id:
            game.run(f"crew discharge {person['id']} --yes")
    assert game.run("career change trader --yes")["handed_back"] == [stolen]
    assert wealth(game) < before


def test_joining_and_leaving_the_navy_earns_nothing(start):
    game = pair(start)
    before = wealth(game)
    for _ in range(3):
        game.run("career command merlon --yes")
        assert game.refused("accounts forge 1 --yes")["code"] == "beyond_service_funds"
        game.run("fleet command Vixen --yes")
        game.run("career change trader --yes")
    assert wealth(game) <= before and len(fleet_of(1)) == 1


@pytest.mark.parametrize("career", ["trader", "privateer", "navy"])
@pytest.mark.parametrize("where", ["Sol", (1.0, 0.0, 0.0)])
def test_being_rescued_earns_nothing(start, career, where):
    game = pair(start, career)
    game.run("layup", "bo")
    put(game, where, docked=False)
    game.set_ship(refined=0)
    before, ways = wealth(game), game.run("rescue")["exits"]
    saved = game.saved()
    for way in ways:
        game.restore(saved)
        commit(game, way["command"])
        game.run("wait")
        assert wealth(game) - total(game, "salary") <= before
    assert ways


def test_a_captured_ship_is_the_same_vessel_and_nothing_aboard_is_doubled(start):
    """Rulebook: surrender transfers the existing vessel, and never creates a duplicate."""
    game = pair(start)
    past = {
        "built_at": -30 * MONTH,
        "quirks": (wear.random_quirk(fitting(game.ship()), game.do(lambda u: u.stream("test"))),),
        "ammunition": {"standard_missile": 5},
        "unrefined": 3000,
    }
    game.set_ship(**past, refined=7000, provisions=41, use=Use(jumps=17))
    game.run("career change pirate --yes", "bo")
    surrender(game)
    game.run("prizes launder --yes", "bo")
    game.run("loss accept --yes")
    game.advance(MONTH)

    _, prize = fleet_of(game.ship("bo").captain_id)
    assert (prize.built_at, prize.use.jumps) == (past["built_at"], 17)
    assert [q.id for q in prize.quirks] == [past["quirks"][0].id]
    assert 9000 < prize.refined + prize.unrefined <= 10_000 and prize.unrefined
    assert 0 < prize.provisions <= 41
    assert (prize.ammunition, game.ship().ammunition) == (past["ammunition"], {})
