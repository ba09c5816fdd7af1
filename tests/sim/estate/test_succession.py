"""Rulebook: Finance and title. The successor's sheet is from the recovered figures."""

from models.people import people_of
from models.ships import Phase
from sim.core.units import DAY, MONTH
from tests.sim.estate.support import (
    DEBT,
    INSTALLMENT,
    MONTHLY,
    NEAR,
    PAYROLL,
    buy_second,
    fleet,
    ledger,
    load_dice,
)

# A month's bills, 48 t of refined fuel, and provisions for a crew berth, 5 rooms and 4 low berths.
ADVANCE = MONTHLY + 24_000 + 3_000 + 10_000 + 400


def go_broke(game, months=2):
    load_dice(game, "neglect", 1)
    game.set_cash(0)
    game.advance(months * MONTH)


def lose_all_hands(game):
    """In space, where the plan then holds."""
    game.run(f"go {NEAR} --yes")
    for person in game.run("crew")["crew"]:
        for _ in range(game.person(person["id"]).strength):
            game.injure(person["id"], 99)
    assert game.refused("captain succeed Bo --yes")["code"] == "still_flying"
    game.advance(DAY)


def test_bankruptcy_needs_a_default_that_cannot_be_paid(game):
    go_broke(game, months=1)
    assert game.refused("bankruptcy Bo --yes")["code"] == "not_in_default"
    game.advance(MONTH)
    game.set_cash(INSTALLMENT)
    assert game.refused("bankruptcy Bo --yes")["code"] == "can_still_pay"
    game.set_cash(INSTALLMENT - 1)
    game.run("bankruptcy Bo --preview")
    assert game.refused(f"go {NEAR} --yes")["code"] == "impounded"


def test_bankruptcy_liquidates_the_fleet_and_keeps_the_history(game):
    buy_second(game)
    game.run("fleet command Petrel --yes")
    game.run("ship commission dulse --yes")
    go_broke(game)
    game.set_cash(50_000)
    history = game.journal()

    terms = game.run("bankruptcy Bo Quill --yes")

    (ship,) = fleet(game)
    assert len(terms["ships_lost"]) == 3
    assert (ship.class_name, ship.title, ship.lapse) == ("Samphire", "owned_with_lien", "none")
    assert (ship.principal, ledger(game).liquid) == (DEBT + ADVANCE, ADVANCE)
    assert game.journal()[: len(history)] == history
    assert game.run("accounts")["arrears_credits"] == 0  # wages come before the lender
    assert all(order["lifted_at"] for order in game.run("warrants")["instruments"])
    assert game.run("yard")["free_tons"] == 100_000
    captain = game.run("captain")["captain"]
    assert (captain["name"], set(captain["characteristics"].values())) == ("Bo Quill", {9})
    assert captain["skills"] == {
        "jack_of_all_trades": 2,
        "leadership": 1,
        "pilot_spacecraft": 0,
        "astrogation": 0,
        "engineer_jump": 0,
    }
    game.run("work")
    game.run("take 1 --yes")


def test_unpaid_wages_outlast_a_bankruptcy(game):
    go_broke(game)
    game.run("bankruptcy Bo --yes")
    assert game.run("accounts")["arrears_credits"] == 2 * PAYROLL


def test_a_bankrupt_officer_keeps_the_warrant_and_can_sail(new_game):
    game = new_game()
    game.enlist(options="--career navy")
    credit = ledger(game).restricted
    game.teach("captain", stealth=20)  # or Sol would arrest the captain for it
    load_dice(game, "audit", 1)
    game.run("accounts forge 10 --yes")
    buy_second(game)
    go_broke(game)

    game.run("bankruptcy Bo --yes")

    assert [ship.title for ship in fleet(game)] == ["institution_owned"]
    assert (ledger(game).principal, ledger(game).restricted) == (0, credit)
    in_force = [row["kind"] for row in game.run("warrants")["instruments"] if not row["lifted_at"]]
    assert in_force == ["warrant"]
    game.run(f"go {NEAR} --yes")
    assert game.faults() == []


def test_a_successor_takes_over_the_ship_and_the_books(game):
    assert game.refused("captain succeed Bo --yes")["code"] == "captain_lives"
    game.injure("captain", 99)
    ship, history = game.ship().id, game.journal()
    assert game.refused(f"go {NEAR} --yes")["code"] == "captain_dead"
    game.run("captain succeed Bo --yes")
    assert (game.ship().id, game.ship().souls, game.journal()) == (ship, 5, history)
    game.run(f"go {NEAR} --yes")


def test_a_dead_ship_in_space_is_replaced_at_home(game):
    lose_all_hands(game)
    cash = ledger(game).liquid
    game.run("captain succeed Bo --yes")
    (ship,) = fleet(game)
    assert (game.run("status")["system"], ship.number, ship.souls) == ("Sol", 2, 5)
    assert (ship.principal, ledger(game).liquid) == (DEBT + ADVANCE, cash + ADVANCE)


def test_the_navy_does_not_replace_an_officers_private_ship(new_game):
    game = new_game()
    game.enlist(options="--career navy")
    buy_second(game)
    game.run("fleet command Petrel --yes")
    credit, lost = ledger(game).restricted, game.ship().class_name
    game.injure("captain", 99)
    game.set_ship(phase=Phase.HOLDING)
    game.run("captain succeed Bo --yes")

    assert [ship.title for ship in fleet(game)] == ["institution_owned", "owned_with_lien"]
    assert (game.ship().class_name, ledger(game).restricted) == (lost, credit)
    aboard = [p for p in people_of(game.ship().captain_id) if p.ship_id == game.ship().id]
    assert {person.terms for person in aboard} == {"captain", "salaried"}
    assert game.faults() == []
