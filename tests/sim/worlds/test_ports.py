import pytest
from msgspec.structs import replace

from sim.worlds.catalogue import EARTH
from sim.worlds.ports import baseline_port

PORTS = [baseline_port(replace(EARTH, starport=starport)) for starport in "ABCDEX"]


@pytest.mark.parametrize(
    ("service", "classes"),
    [
        ("has_berth", "ABCDE"),
        ("refined_fuel", "AB"),
        ("unrefined_fuel", "ABCD"),
        ("sells_fuel", "ABCD"),
        ("repair_shop", "ABC"),
        ("chandlery", "ABCD"),
        ("ordnance", "ABC"),
        ("personnel", "ABC"),
        ("banking", "ABCD"),
        ("authority", "ABCDE"),
        ("sells_tapes", "ABCD"),
    ],
)
def test_classes_that_offer_a_service(service, classes):
    assert "".join(port.starport for port in PORTS if getattr(port, service)) == classes


@pytest.mark.parametrize(
    ("figure", "by_class"),
    [
        ("yard_max_tons", [100_000, 20_000, 5000, 0, 0, 0]),
        ("medical", [3, 3, 2, 1, 0, 0]),
        ("common_lots_dice", [6, 4, 2, 1, 1, 0]),
        ("common_lot_size_dice", [2, 1, 1, 1, 1, 0]),
        ("common_lot_tons_multiplier", [10, 10, 10, 10, 10, 0]),
        ("trade_lots_dice", [4, 3, 2, 1, 1, 0]),
    ],
)
def test_capacity_by_class(figure, by_class):
    assert [getattr(port, figure) for port in PORTS] == by_class


def test_an_uninhabited_world_has_its_port_but_no_authority():
    port = baseline_port(replace(EARTH, starport="D", population=0))
    assert port.unrefined_fuel
    assert not port.authority
