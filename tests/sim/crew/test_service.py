"""Rulebook: Creating a command; Watches, condition, and morale; Skill training.

The starter trader has four crew on Cr1,000 a month, each with morale 70 and loyalty 60.
"""

import pytest

from models.people import PersonPlace, claimants_of
from sim.core.units import DAY, MONTH, WEEK
from sim.crew import payroll
from sim.ships import upkeep

CREW = "navigator", "engineer", "turret", "steward"


def next_payday(game, for_wages):
    """Upkeep is paid first."""
    game.set_cash(upkeep.charge(game.ship()).amount_credits + for_wages)
    game.advance_to((game.now // MONTH + 1) * MONTH)


def records(game, field):
    return [getattr(game.person(who), field) for who in CREW]


def test_wages_are_1000_a_position_a_month(game, spent):
    game.set_person("steward", strength=3, complement=3)
    game.advance(MONTH - 1)
    assert spent("payroll") == 0
    game.advance(1)
    assert (spent("payroll"), records(game, "morale")) == (6000, [70] * 4)


@pytest.mark.parametrize(
    ("career", "salary", "share", "record"),
    [("privateer", 1000, 5, (75, 65, 70)), ("navy", 0, 0, (70, 80, 70))],
)
def test_first_crews_terms(game, career, salary, share, record):
    game.enlist("bo", f"--career {career}")
    person = game.person("navigator", "bo")
    assert (person.salary, person.prize_share_percent) == (salary, share)
    assert (person.morale, person.loyalty, person.risk_tolerance) == record


def test_a_short_payroll_is_shared_in_proportion(game):
    game.set_person("steward", salary=9000)
    next_payday(game, 3000)
    assert records(game, "arrears") == [750, 750, 750, 6750]
    assert records(game, "morale") == [60] * 4


def test_each_unpaid_month_is_minus_10_and_clearing_arrears_plus_5(game):
    next_payday(game, 0)
    next_payday(game, 0)
    assert (records(game, "arrears"), records(game, "morale")) == ([2000] * 4, [50] * 4)
    next_payday(game, 12_000)
    assert (records(game, "arrears"), records(game, "morale")) == ([0] * 4, [55] * 4)


def test_back_pay_lifts_morale_only_when_it_clears_the_arrears(game):
    assert game.refused("crew pay")["code"] == "no_arrears"
    next_payday(game, 0)
    assert game.refused("crew pay")["code"] == "insufficient_funds"
    game.set_cash(3996)
    game.run("crew pay")
    assert (records(game, "arrears"), records(game, "morale")) == ([1] * 4, [60] * 4)
    game.set_cash(4)
    game.run("crew pay")
    assert records(game, "morale") == [65] * 4


@pytest.mark.parametrize(
    ("house_rules", "morale", "draw", "quits"),
    [
        (False, 20, 0, False),
        (False, 19, 99, True),
        (False, 19, 100, False),
        (True, 19, 89, True),
        (True, 19, 90, False),
    ],
)
def test_the_daily_chance_to_quit(game, load, house_rules, morale, draw, quits):
    game.set_rules(house_rules=house_rules)
    load("quit", draw + 1)  # of 10,000
    game.set_person("steward", morale=morale)
    game.advance(DAY)
    assert (game.ship().souls, "quit" in game.codes()) == (5 - quits, quits)


def test_nobody_quits_in_space_or_on_a_world_with_no_port(game, load):
    load("quit", 1)
    game.run("go proxima --yes")
    game.set_person("steward", morale=0)
    game.run("wait docked")
    game.advance(2 * DAY)
    assert game.ship().souls == 5
    for line in "leave steward", "discharge steward --yes", "hospital steward --yes":
        assert game.refused(f"crew {line}")["code"] == "no_facility"
    assert game.refused("crew market")["code"] == "no_exchange"


def test_arrears_remain_a_claim_after_someone_quits(game, load, spent):
    load("quit", 1)
    game.advance(2 * DAY)
    game.set_person("steward", morale=0, arrears=500)
    game.advance(DAY)
    assert [p.arrears for p in claimants_of(game.ship().captain_id)] == [0, 0, 0, 600]
    game.advance_to(MONTH)
    assert spent("payroll") == 3600


@pytest.mark.parametrize(
    ("house_rules", "who", "gain"),
    [(True, "engineer", 5), (True, "steward", 7), (False, "steward", 5)],
)
def test_completed_leave_restores_morale(game, house_rules, who, gain):
    game.set_rules(house_rules=house_rules)
    game.run(f"crew leave {who} 2")
    game.advance(2 * DAY - 1)
    assert (game.person(who).morale, game.ship().souls) == (70, 4)
    game.advance(1)
    assert (game.person(who).morale, game.ship().souls) == (70 + gain, 5)


def test_early_recall_costs_5_morale(game):
    assert game.refused("crew recall steward")["code"] == "not_ashore"
    game.run("crew leave steward 2")
    game.run("crew recall steward")
    game.advance(3 * DAY)
    assert (game.person("steward").morale, game.ship().souls) == (65, 5)


def test_an_operation_needs_its_positions_covered(game):
    game.run("crew leave engineer")
    assert game.refused("go barnard --yes")["duty"] == "engineer"
    game.run("crew assign captain pilot,engineer")
    game.run("go barnard --yes")


def test_discharge_pays_for_the_part_month_and_owes_the_rest(game, spent):
    assert game.refused("crew discharge captain --yes")["code"] == "not_for_captain"
    game.advance(MONTH // 2)
    game.set_cash(200)
    result = game.run("crew discharge steward --yes")
    assert (result["paid_credits"], result["arrears_credits"], game.ship().souls) == (200, 300, 4)
    next_payday(game, 9000)
    assert spent("payroll") == 3500


def test_a_specialist_asks_1000_times_the_square_of_level_plus_1():
    assert [payroll.hired_salary(level) for level in (0, 1, 2)] == [1000, 4000, 9000]


def test_the_exchange_has_six_a_day_for_all_captains(game):
    def offered(player):
        return [row["id"] for row in game.run("crew market", player)["candidates"]]

    game.enlist("bo")
    first = offered("ada")
    assert (len(first), offered("bo")) == (6, first)
    game.run("crew hire 1 --yes")
    assert game.refused("crew hire 1 --yes", "bo")["code"] == "stale"
    game.advance(DAY - 1)
    assert offered("bo") == first[1:]
    game.advance(1)
    assert len(set(offered("bo")) - set(first)) == 6


@pytest.mark.parametrize(("house_rules", "loyalty"), [(True, 65), (False, 60)])
def test_a_hire_has_one_skill_and_is_paid_from_signing_on(game, spent, house_rules, loyalty):
    game.set_rules(house_rules=house_rules)
    game.advance(MONTH // 2)
    game.run("crew market")
    hired = game.run("crew hire 1 --yes")
    person = game.person("6")
    assert list(person.characteristics.values()) == [8, 9, 8, 10, 7, 6]
    assert person.skills == {hired["skill"]: hired["level"]}
    assert (person.morale, person.loyalty, person.risk_tolerance) == (70, loyalty, 50)
    game.advance_to(MONTH)
    assert spent("payroll") == 4000 + 500 * (1 + hired["level"]) ** 2


def test_people_ashore_keep_their_quarters(game):
    team = game.run("crew")["free_places"] + 1
    game.set_person("steward", strength=team, complement=team)
    game.run("crew leave steward")
    game.run("crew market")
    assert game.refused("crew hire 1 --yes")["code"] == "no_quarters"


def test_reinforcements_are_paid_from_the_day_they_join(game, spent):
    assert game.refused("crew reinforce steward")["code"] == "at_full_strength"
    game.set_person("steward", complement=3)
    game.advance(MONTH // 2)
    game.run("crew reinforce steward")
    game.advance_to(MONTH)
    assert (game.ship().souls, spent("payroll")) == (7, 4000 + 2 * 500)


def test_another_ships_crew_is_moved_and_assigned_only_in_port(game, tender):
    game.run("crew transfer steward Petrel")
    game.run("crew assign steward medic")
    assert game.ship().souls == 4
    game.run("go barnard --yes")
    assert game.refused("crew rest steward")["code"] == "not_docked"
    game.run("crew rest turret")


def test_a_course_raises_one_level_on_its_last_week_and_stops(game):
    # The steward's Skill Total is 2 x 2 + 4 x 1.
    assert game.run("crew train steward computer --yes")["weeks"] == 8 + 1
    game.advance(9 * WEEK - 1)
    assert game.person("steward").skills["computer"] == 0
    game.advance(1)
    assert (game.person("steward").skills["computer"], game.person("steward").course) == (1, None)
    assert game.run("crew train steward computer --yes")["weeks"] == 9 + 2


def test_changing_course_discards_progress(game):
    assert game.refused("crew train steward jack --yes")["code"] == "jack_untrainable"
    assert game.refused("crew train steward etiquette --yes")["code"] == "already_training"
    game.advance(10 * WEEK)
    assert game.run("crew train steward admin --yes")["weeks_lost"] == 10
    game.run("crew train steward etiquette --yes")
    game.advance(11 * WEEK - 1)
    assert game.person("steward").skills["etiquette"] == 2
    game.advance(1)
    assert game.person("steward").skills["etiquette"] == 3


@pytest.mark.parametrize(("stocked", "most"), [(True, 2), (False, 5)])
def test_an_idle_healthy_captain_costs_a_handful_of_events_a_month(game, stocked, most):
    game.set_cash(9_000_000)
    if not stocked:
        game.set_ship(provisions=0)
        game.set_person("captain")
    game.advance(MONTH)
    ran, run = [], game.scheduler._run_event
    game.scheduler._run_event = lambda event: (ran.append(event.kind), run(event))
    game.advance(12 * MONTH)
    assert len(ran) <= 12 * most
    assert ("crew_day" in ran, game.person("captain").place) == (False, PersonPlace.ABOARD)
