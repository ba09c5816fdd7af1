"""Pilot (Spacecraft) does not grant Pilot (Small Craft). Rulebook: Tasks."""

import pytest

from sim.encounters import combatants


@pytest.mark.parametrize(
    ("hull", "house_rules", "gain"), [("hobby", True, 3), ("hobby", False, 0), ("dulse", True, 0)]
)
def test_the_skill_counts_in_a_hull_under_100_tons(game, hull, house_rules, gain):
    game.set_rules(house_rules=house_rules)
    game.become(hull)
    dms = []
    for level in (0, 3):
        game.teach("captain", pilot_small_craft=level)
        captain, *_ = combatants.crew_units_of(game.universe, game.ship())
        dms.append(captain.dms["evasive_maneuvers"])
    assert dms[1] - dms[0] == gain
