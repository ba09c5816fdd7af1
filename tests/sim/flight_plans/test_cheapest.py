"""The cheapest route, against the full quote of every short course."""

import pytest

from sim.charting import known
from sim.flight.fuel_costs import FuelAccount, Stock
from sim.ships.stores import Grade
from tests.support import route_quotes


@pytest.mark.parametrize(("seed", "refines"), [(1, True), (2, False)])
def test_no_course_costs_less(new_game, seed, refines):
    game, compared = new_game(seed=seed), 0
    game.enlist()
    if not refines:
        game.teach("engineer", engineer_power=-3)
    for system_id in range(8, 44, 3):
        goal = known.chart_of(game.ship().captain_id, game.now).entries[system_id]
        costs = game.do(lambda u, goal=goal: route_quotes.costs(game.ship(), u.now, goal, 4))
        if len(costs) > 1:
            preview = game.run(f"go {goal.name} --by cheapest --preview")
            assert sum(preview["costs_credits"].values()) <= min(costs), goal.name
            compared += 1
    assert compared >= 3


@pytest.mark.parametrize(
    ("grade", "credits"), [(Grade.REFINED, 20_000), (Grade.UNREFINED, 4000), (None, 0)]
)
def test_fuel_costs_what_its_source_charges(grade, credits):
    """Rulebook: Capacity and stores. Refined fuel is Cr500 a ton, and unrefined is Cr100."""
    empty = FuelAccount(Stock(usual=0, worst=0, worth_credits=0, has_unrefined=False))
    account = empty.at_source(40_000, grade, refines=True).after_burning(40_000, 40_000)
    assert account.settled.spent_credits == credits
