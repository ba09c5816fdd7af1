"""A ship that departs does not carry someone left ashore, and no news of them reaches it."""

from models.people import PersonPlace
from sim.core.units import DAY, MONTH
from sim.crew import day
from sim.people import health
from sim.ships import upkeep


def test_someone_left_ashore_waits_on_full_pay_and_rejoins(game, fly, spent):
    game.run("crew leave turret 3")
    fly("barnard")
    assert (game.ship().souls, game.person("turret").morale) == (4, 70)
    assert game.refused("crew recall turret")["code"] == "elsewhere"
    game.advance_to(MONTH)
    assert spent("payroll") == 4000
    fly("sol")
    assert (game.ship().souls, game.person("turret").morale) == (5, 75)
    assert (game.codes().count("rejoined"), game.codes().count("waits_ashore")) == (1, 0)


def test_the_days_spent_waiting_ashore_are_full_rest(game, fly, load):
    load("rest", 1, 6)
    # END 5 is a DM of -1, which stops all healing on duty, and on the one day of leave.
    game.set_person("turret", wounds={"END": 3})
    game.run("crew leave turret 1")
    fly("barnard")
    fly("sol")
    assert game.person("turret").wounds == {}


def test_a_stay_in_hospital_is_billed_on_return(game, fly, spent):
    game.set_person("steward", wounds={"STR": 5, "DEX": 6})
    game.run("crew hospital steward 2 --yes")
    fly("barnard")
    assert spent("medical") == 0
    fly("sol")
    assert (spent("medical"), game.person("steward").care_hold) == (40_000, 0)


def test_the_result_of_surgery_waits_for_the_ships_return(game, load):
    load("surgery", 4)
    game.set_person("steward", wounds={"STR": 3, "DEX": 3, "END": 2})
    game.run("crew surgery steward --yes")
    game.do(lambda universe: day.leave_behind(universe, game.ship()))
    game.advance(DAY - 1)
    assert game.codes() == []
    game.do(lambda universe: day.meet_again(universe, game.ship()))
    steward = game.person("steward")
    assert (steward.place, health.points_lost(steward)) == (PersonPlace.ABOARD, 2)


def test_only_the_days_since_morale_fell_carry_a_chance_to_quit(game, fly, load):
    load("quit", 10_000)
    game.set_person("turret", morale=24)
    game.run("crew leave turret 1")
    fly("barnard")
    game.set_cash(upkeep.charge(game.ship()).amount_credits)
    game.advance_to(MONTH)
    game.set_cash(1_000_000)
    chances, usual = [], game.universe.dice

    def dice(purpose, subject):
        chances.append(purpose)
        return usual(purpose, subject)

    game.universe.dice = dice
    fly("sol")
    assert game.person("turret").morale == 24 + 5 - 10
    assert chances.count("quit") == game.now // DAY - 30


def test_the_crew_of_a_ship_left_behind_go_on_healing(game, fly, tender):
    game.run("crew transfer steward Petrel")
    game.injure("steward", 2)
    fly("barnard")
    assert game.person("steward").wounds == {"END": 2}
    fly("sol")
    assert game.person("steward").wounds == {}
