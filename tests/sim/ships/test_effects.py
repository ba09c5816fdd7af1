"""What fittings do outside a fight. Cepheus Engine: Additional Ship Components."""

import pytest
from msgspec.structs import replace

from models.encounters import Cause, Encounter
from models.flight import Station
from models.ships import lots_aboard
from models.trade import PassageClass
from sim.core.units import DAY, HOUR
from sim.encounters import hostile
from sim.ships import drafting
from sim.ships.catalogue import catalogue_ship
from sim.ships.construction.calculator import work_out
from sim.ships.effects import EFFECTS, effect_of
from sim.trade import cargo, losses
from sim.trade.passenger_space import Berths
from tests.shell.stage import check_fits
from tests.sim.encounters.support import file, stop
from tests.sim.encounters.test_loss import lose
from tests.sim.estate.support import NEAR, load_dice, sail
from tests.sim.trade.support import TON, facts, give_lot, total
from tests.support.stranding import put

SAMPHIRE = catalogue_ship("samphire").design
WEAPONS = "personal_weapons_and_armor"
"""These goods are prohibited at Sol's Law of 5."""


def fitted(**parts):
    return replace(SAMPHIRE, components=SAMPHIRE.components | parts)


def modifiers(game, rule):
    rolls = game.run("why 100")["rolls"]
    return dict(next(roll for roll in rolls if roll["rule"] == rule)["modifiers"])


def tons_aboard(game):
    return game.do(lambda _: sum(lot.millitons for lot in lots_aboard(game.ship().id))) / TON


def test_every_part_has_one_line_and_the_shipyard_shows_it(game):
    parts = game.run("draft parts")["parts"]
    assert {part["id"] for part in parts} == EFFECTS.keys()
    assert all(10 < len(part["effect"]) < 78 for part in parts)
    check_fits(game.reply("draft parts"))


def test_every_part_is_explained_on_the_sheet_of_a_design_that_has_it():
    bare = {item.id for item in work_out(SAMPHIRE).items}
    for name, part in drafting.fittings().items():
        if part.group != "crew":
            new = work_out(drafting.with_fitting(SAMPHIRE, name, 1)).items
            assert all(effect_of(i) is EFFECTS[name] for i in new if i.id not in bare), name


@pytest.mark.parametrize(
    "line", ["fit washroom", "fit launch_hangar", "mount reserved_fire_control"]
)
def test_a_part_that_does_nothing_must_be_confirmed(game, line):
    game.run("draft new samphire --yes")
    assert game.refused(f"draft {line}")["code"] == "confirm"
    assert any(text.startswith("! ") for text in game.screen(f"draft {line} --preview"))
    game.run(f"draft {line} --yes")


def test_an_order_names_the_parts_that_do_nothing(game):
    game.set_cash(10**9)
    for line in ("new samphire --yes", "fit library", "fit washroom 3 --yes", "fit washroom 2"):
        game.run(f"draft {line}")
    order = game.run("draft commission --preview")
    assert [part["id"] for part in order["idle_parts"]] == ["washroom"]
    assert order["idle_credits"] == 200_000


def test_a_jump_with_a_library_recreation_cartography_and_a_mail_array(game):
    game.become(fitted(library=1, crew_recreation=2, cartography_room=1, mail_array=1))
    (before,) = game.run("crew navigator")["crew"]
    sail(game)
    (after,) = game.run("crew navigator")["crew"]
    gained = before["training_ends_at"] - after["training_ends_at"]
    assert 154 * HOUR <= gained <= 185 * HOUR  # as long as the Jump: 148 + 6D6 hours
    assert after["morale"] == before["morale"] + 5
    assert modifiers(game, "jump_initiation")["cartography room"] == 1
    assert 25_100 < total(game, "mail") < 26_000


@pytest.mark.parametrize(("tons", "high", "middle"), [(0, 0, 0), (1, 2, 5)])
def test_a_ton_of_luxuries_is_a_level_of_steward(game, tons, high, middle):
    game.become(fitted(luxuries=tons) if tons else SAMPHIRE)
    game.set_person("steward", skills={})
    game.set_person("captain", skills={})
    berths = game.do(lambda universe: Berths(universe, game.ship()))
    assert [berths.room_for(PassageClass.HIGH), berths.room_for(PassageClass.MIDDLE)] == [
        high,
        middle,
    ]


def test_a_galley_halves_the_price_of_the_places_that_it_serves():
    # The Samphire has 18 waking places, and a package costs Cr13,400.
    prices = [work_out(fitted(galley=n)).monthly_provisions_credits for n in (9, 18, 40)]
    assert prices == [10_050, 6_700, 6_700]


def test_an_office_helps_with_permits_and_searches(game):
    game.become(fitted(office=1))
    give_lot(game, "liquor_and_other_intoxicants", 1)
    game.run("cargo permit K7M2Q --yes")
    game.run("market buyers K7M2Q --yes")
    game.run("wait market")
    assert [modifiers(game, rule)["office"] for rule in ("permit", "buyer_search")] == [1, 1]


def test_probes_help_to_prospect_and_a_laboratory_to_mine(game):
    game.become(fitted(mining_drones=1, probe_drones=1, laboratory=1))
    put(game, "Sol", station=Station(body="Main Belt"))
    load_dice(game, "prospecting", 1)
    game.teach("captain", trade_prospector=6)
    file(game, "mine --days 1")
    game.advance(2 * DAY)
    assert modifiers(game, "prospecting")["probe drones"] == 1
    assert modifiers(game, "mining")["laboratory"] == 1


def test_a_gymnasium_helps_against_fatigue(game):
    game.become(fitted(gymnasium=1))
    game.run("crew assign steward steward,medic")
    game.run(f"go {NEAR} --yes")
    game.advance(DAY + 1)
    assert modifiers(game, "fatigue")["gymnasium"] == 2


@pytest.mark.parametrize(("extra", "healed"), [({}, [2, 0]), ({"sickbay_extra_bed": 1}, [2, 2])])
def test_each_bed_heals_one_patient_and_the_worst_hurt_comes_first(game, extra, healed):
    game.become(fitted(sickbay=1, **extra))
    # With END 7 left, a serious wound neither heals nor worsens by itself.
    wounds = {
        "navigator": {"STR": 3, "DEX": 3, "END": 1},
        "engineer": {"STR": 2, "DEX": 2, "END": 1},
    }
    for who, lost in wounds.items():
        game.set_person(who, wounds=lost, duties=())
    game.advance(DAY + 1)
    left = [sum(game.person(who).wounds.values()) for who in wounds]
    assert [7 - left[0], 5 - left[1]] == healed


def test_an_operating_theater_allows_free_surgery_in_jump(game):
    game.become(fitted(operating_theater=1))
    game.run(f"go {NEAR} --yes")
    game.advance(DAY + 1)
    for who in ("navigator", "engineer"):
        game.set_person(who, wounds={"STR": 3, "DEX": 3, "END": 3})
    load_dice(game, "surgery", 3)
    game.run("crew surgery navigator --yes")
    assert game.refused("crew surgery navigator --yes")["code"] == "in_surgery"
    assert game.refused("crew surgery engineer --yes")["code"] == "theater_busy"
    game.run("wait crew")
    # The steward's Medicine 1 and the theater's +1 make 8, and a bare success restores 2.
    (worked,) = facts(game, "surgery_worked")
    assert (worked["points"], worked["fee_credits"]) == (2, 0)


@pytest.mark.parametrize(("faces", "kept"), [((4, 5), 4), ((5, 5), 0)])
def test_customs_find_a_compartment_on_10(game, faces, kept):
    game.become(fitted(concealed_compartment=4))
    give_lot(game, WEAPONS, 10)
    load_dice(game, "customs search", *faces)
    game.do(lambda universe: cargo.inspect(universe, game.ship()))
    assert tons_aboard(game) == kept
    assert facts(game, "confiscated")[0]["cargo_millitons"] == (10 - kept) * TON


def test_a_pirate_cannot_demand_what_is_hidden_or_in_the_vault(game):
    game.become(fitted(concealed_compartment=4, vault=1))
    give_lot(game, tons=20)
    stop(game)

    def demand(_):
        encounter = Encounter.get_by_id(game.ship().id)
        encounter.demand_percent = 50
        return hostile.demanded(game.ship(), encounter)

    assert [amount for _, amount in game.do(demand)] == [5 * TON]


@pytest.mark.parametrize(("cause", "kept"), [(Cause.DESTROYED, 6), (Cause.CAPTURED, 0)])
def test_a_vault_keeps_6_tons_through_hits_and_destruction_but_not_capture(game, cause, kept):
    game.become(fitted(vault=1))
    give_lot(game, tons=10)
    game.do(lambda universe: losses.lose_share(universe, game.ship(), 100, {}))
    assert tons_aboard(game) == 6
    lose(game, cause)
    game.run("loss accept --yes")
    game.advance(31 * DAY)
    assert tons_aboard(game) == kept
