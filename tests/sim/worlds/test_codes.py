from itertools import product

import pytest
from msgspec.structs import replace

from sim.worlds.catalogue import EARTH
from sim.worlds.codes import Description, TradeCode, describe, trade_codes
from sim.worlds.profiles import Profile


def test_trade_codes_of_every_physical_world_and_population():
    for size, air, water, people in product(range(11), range(16), range(11), range(11)):
        expected = {
            "Ag": 4 <= air <= 9 and 4 <= water <= 8 and 5 <= people <= 7,
            "As": size == air == water == 0,
            "Fl": air >= 10 and water >= 1,
            "Ga": 6 <= size <= 8 and air in (5, 6, 8) and 5 <= water <= 7,
            "Hi": people >= 9,
            "Ic": air <= 1 and water >= 1,
            "In": air in (0, 1, 2, 4, 7, 9) and people >= 9,
            "Na": air <= 3 and water <= 3 and people >= 6,
            "Ni": 4 <= people <= 6,
            "Po": 2 <= air <= 5 and water <= 3,
            "Ri": air in (6, 8) and 6 <= people <= 8,
            "Va": air == 0,
        }
        found = trade_codes(
            Profile(
                starport="C",
                size=size,
                atmosphere=air,
                hydrographics=water,
                population=people,
                government=0,
                law=0,
                tech_level=11,
                population_multiplier=1,
            )
        )
        assert [code.code for code in found] == [code for code in expected if expected[code]]


def test_high_technology_begins_at_tl_12():
    assert trade_codes(replace(EARTH, tech_level=12)) == (
        TradeCode("Ga", "Garden"),
        TradeCode("Hi", "High Population"),
        TradeCode("Ht", "High Technology"),
    )


def test_earth_described():
    assert describe(EARTH) == Description(
        diameter_km=12_800,
        gravity_g=1.0,
        atmosphere="Standard",
        tainted=False,
        protection=(),
        hydrographics_percent=(66, 75),
        population="Billions",
        government="Representative democracy",
        law_band="Medium",
        tech_level="Mature interstellar",
        starport_quality="Excellent",
    )


@pytest.mark.parametrize(
    ("field", "fact", "expected"),
    [
        ("hydrographics", "hydrographics_percent", {0: (0, 5), 1: (6, 15), 10: (96, 100)}),
        ("law", "law_band", {0: "None", 1: "Low", 3: "Low", 4: "Medium", 6: "Medium"}),
        ("law", "law_band", {7: "High", 9: "High", 10: "Extreme", 15: "Extreme"}),
        ("tech_level", "tech_level", {0: "None", 3: "Primitive to steam", 4: "Industrial"}),
        ("tech_level", "tech_level", {15: "High stellar", 20: "High stellar"}),
        ("atmosphere", "tainted", {2: True, 3: False, 4: True, 7: True, 9: True, 10: False}),
        ("atmosphere", "protection", {0: ("sealed_suit",), 2: ("respirator", "filter")}),
        ("size", "diameter_km", {0: 800, 1: 1600, 10: 16_000}),
        ("population", "population", {0: "Uninhabited", 10: "Tens of billions"}),
        ("government", "government", {0: "None", 15: "Totalitarian oligarchy"}),
    ],
)
def test_facts_at_the_edges_of_their_bands(field, fact, expected):
    found = {code: getattr(describe(replace(EARTH, **{field: code})), fact) for code in expected}
    assert found == expected
