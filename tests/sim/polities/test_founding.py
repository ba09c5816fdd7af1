"""Rulebook: Systems and charts; Survey and mapping; Creating a command."""

import math

import pytest

from models.mail import Letter
from models.players import player_named
from models.polities import League, Membership, Polity
from models.worlds import System
from shell.display import Display
from sim.core.units import DAY, YEAR
from sim.mail import post
from sim.mail.envelopes import Party, Role
from sim.polities import founding
from sim.ships.catalogue import starter_for
from sim.traffic import carriage
from sim.worlds import atlas, frontier
from sim.worlds.polities import polity_members, polity_of
from tests.shell import stage
from tests.support import polities, polity_conditions
from tests.support.carrying import jump
from tests.support.game import Game
from tests.support.rows import count_of, rows_of
from tests.support.stranding import put

_saved = {}


@pytest.fixture
def world(new_game):
    """Ada at Sol, and Bo at the capital of polity 1, which is in league 1."""
    game = new_game()
    if not _saved:
        game.enlist()
        league = game.do(lambda _: founding.create_league("Night Net").id)
        home = polities.found(game, "Marches", league, trade_combat=10, chaos_order=90)
        polities.enlist(game, home, "bo")
        _saved["world"] = game.saved()
    game.restore(_saved["world"])
    return game


def capital_id(polity_id=1):
    return Polity.get_by_id(polity_id).capital_id


def name_of(system_id):
    return atlas.system(system_id).name


def names(game, player):
    return [row["name"] for row in game.run("polities", player)["polities"]]


def headlines(game, player):
    return " ".join(game.screen("news events", player, Display(500)))


def reorient(game, *orientations):
    game.do(lambda u: founding.reorient(u, Polity.get_by_id(1), *orientations))


@pytest.mark.parametrize(("seed", "count"), [(3, 7), (17, 2)])
def test_each_founding_meets_every_condition(tmp_path, seed, count):
    """Each seed has an anchor that joins, and 3 has no seventh site without the trails."""
    game = Game(tmp_path / "db", seed)
    try:
        for number in range(count):
            before = polity_conditions.sky()
            polity_conditions.check_founding(polities.found(game, f"P{number}"), before)
        seeds = [atlas.system(member.id).seed for member in rows_of(Membership.select())]
        assert len(set(seeds)) == 10 * count
    finally:
        game.close()


def test_who_holds_a_system(world):
    federation, home = polity_of(43), polity_of(capital_id())
    assert federation.name == "Federation"
    assert federation.trade_combat == federation.chaos_order == 50
    assert (home.title, home.trade_combat, home.chaos_order) == ("Marches (Night Net)", 10, 90)
    assert polity_of(Polity.get_by_id(1).route[0]) is None


def test_settlement_reaches_twice_as_far_as_the_farthest_capital(world):
    extent = math.hypot(*atlas.system(capital_id()).position_pc)

    def settled_share(centre):
        world.do(lambda universe: frontier.resolve(universe.secret, [centre], 4))
        found = [atlas.system(id).profile.population > 0 for id in atlas.within(centre, 4)]
        return sum(found) / len(found)

    assert 2 * extent - 4 > 3 * 5.7
    assert settled_share((0, 0, 2 * extent - 4)) > 0.7
    assert settled_share((0, 0, 3 * extent + 4)) == 0


def test_a_caller_begins_at_the_capital_with_its_offers(world):
    offers = world.run("careers", "bo")["offers"]
    ships = [starter_for(offer["career"], "trade_orderly").name for offer in offers]

    assert [offer["ship_class"] for offer in offers] == ships
    assert world.ship("bo").class_name == ships[0] != world.ship("ada").class_name
    assert world.run("status", "bo")["system"] == name_of(capital_id())
    assert world.run("status")["system"] == "Sol"


def test_home_is_known_before_there_is_a_captain(world):
    world.run("register", "cy")
    world.do(lambda _: setattr(player_named("cy"), "home_polity_id", 1))
    assert names(world, "cy") == ["Marches"]
    assert world.run("polity", "cy")["polity"]["board"] == "Marches BBS"


def test_a_first_voyage_pays(world):
    assert world.run("work", "bo")["options"][0]["net_credits"] > 0
    world.run("take 1 --yes", "bo")
    world.run("wait paid", "bo")

    assert world.journal("bo", "task_income")
    assert world.run("surveys", "bo")["surveys"] == []
    assert world.faults() == []


def test_the_news_and_the_charts_come_to_sol_by_mail(world):
    capital, due = name_of(capital_id()), carriage.arrival(capital_id(), atlas.SOL, 0)
    assert due >= 7 * DAY * (len(Polity.get_by_id(1).route) + 1)
    assert "Marches (Night Net)" in headlines(world, "bo")
    world.run("layup")
    world.run("layup", "bo")

    world.advance_to(due - 1)
    assert names(world, "ada") == ["Federation"] and not world.run("leagues")["leagues"]
    assert "Marches" not in headlines(world, "ada")
    for line in ("polity Marches", f"system {capital}"):
        assert world.refused(line)["code"] == "unknown_name"

    world.advance_to(due)
    dossier = world.run(f"system {capital}")
    assert (dossier["polity"], dossier["board"]) == ("Marches (Night Net)", "Marches BBS")
    assert len(world.run("polity march")["members"]) == 10
    assert world.run("leagues")["leagues"] == [{"name": "Night Net", "polities": ["Marches"]}]
    assert capital in headlines(world, "ada")


def test_a_letter_reaches_sol_by_the_contact_route(world):
    world.run("mail send ada Hello --at Sol --weeks 52 --yes", "bo")
    world.run("layup")
    world.advance_to(carriage.arrival(capital_id(), atlas.SOL, 0))
    assert [letter["sender"] for letter in world.run("mail list")["messages"]] == ["bo"]


def test_a_polity_more_than_a_year_from_sol(new_game):
    game = new_game()
    game.enlist()
    game.run("layup")
    game.do(lambda universe: frontier.resolve(universe.secret, [(0, 0, 0)], 28))
    polities.enlist(game, polities.found(game, "Faraway"), "bo")
    refusal = game.refused("mail send ada Hello --at Sol --weeks 52 --yes", "bo")
    assert refusal["code"] == "beyond_the_post" and refusal["weeks"] > 52
    game.run("layup", "bo")

    due = carriage.arrival(capital_id(), atlas.SOL, 0)
    for day, listed in (-1, False), (0, True), (179, True), (180, False):
        game.advance_to(due + day * DAY)
        assert ("Faraway" in headlines(game, "ada")) is listed
    assert names(game, "ada") == ["Federation", "Faraway"]


def test_a_private_visit_shows_no_affiliation_and_earns_no_claim(world):
    member = polity_members(capital_id())[-1]
    put(world, member)

    dossier = world.run("system")
    assert (dossier["polity"], dossier["board"], dossier["summary"]["polity"]) == (None,) * 3
    assert names(world, "ada") == ["Federation"]
    assert world.refused(f"surveys claim {name_of(member)} --yes")["code"] == "not_your_survey"


def test_a_later_polity_has_the_news_that_sol_had(world):
    world.run("layup")
    world.run("layup", "bo")
    world.advance(1000 * DAY)
    polities.enlist(world, polities.found(world, "Aster"), "cy")

    assert names(world, "cy") == ["Aster", "Federation", "Marches"]
    assert len(world.run("polity Marches", "cy")["members"]) == 10
    assert world.run("work", "cy")["options"]


def test_background_news_stays_in_its_polity(world):
    world.advance(20 * DAY)
    members = set(map(name_of, polity_members(capital_id())))
    origins = {item["origin"] for item in world.run("news", "bo")["items"]}
    assert len(origins) > 1 and origins <= members


def test_an_order_takes_effect_as_it_arrives(world):
    capital, far = capital_id(), polity_members(capital_id())[-1]
    law = atlas.system(far).profile.law
    world.advance(1)
    reorient(world, 100, 0)
    due = carriage.arrival(capital, far, world.now)
    assert polity_of(capital).chaos_order == 0
    assert world.run("careers", "bo")["offers"][0]["ship_class"] == (
        starter_for("trader", "combat_chaotic").name
    )

    world.advance_to(due - 1)
    assert (polity_of(far).chaos_order, atlas.system(far).profile.law) == (90, law)
    world.advance_to(due)
    assert (polity_of(far).trade_combat, atlas.system(far).profile.law) == (100, law)


def test_a_captain_sees_the_last_order_that_has_reached_them(world):
    jump(world, Polity.get_by_id(1).route[0], "bo", seconds=1)
    lines = "polity", "polities", f"system {name_of(capital_id())}", "systems"
    before = [world.run(line, "bo") for line in lines]
    reorient(world, 100, 0)
    assert [world.run(line, "bo") for line in lines] == before

    world.advance_to(carriage.arrival(capital_id(), world.ship("bo").system_id, world.now))
    assert world.run("polity", "bo")["polity"]["chaos_order"] == 0
    assert world.run(lines[2], "bo")["profile"]["law"] == System.get_by_id(capital_id()).law


def test_only_the_capital_gives_orders(world):
    reorient(world, 100, 0)
    far = Party(Role.OFFICE, polity_members(capital_id())[-1])
    world.do(lambda u: post.send(u, far, far, far.id, founding.PolicyOrder("Marches", 1, 100, 0)))
    assert polity_of(far.id).chaos_order == 90


def test_an_order_that_changes_nothing_is_not_sent(world):
    sent = count_of(Letter)
    reorient(world, 10, 90)
    assert count_of(Letter) == sent


def test_a_rename_changes_the_charts_but_not_the_news(world):
    world.do(lambda _: founding.rename_league(League.get_by_id(1), "Day Net"))
    world.do(lambda _: founding.rename(Polity.get_by_id(1), "MARCHES"))
    assert world.run("system", "bo")["polity"] == "MARCHES (Day Net)"
    assert "Marches (Night Net)" in headlines(world, "bo")


def test_a_leagues_next_polity_goes_nearest_its_capital(world):
    polities.found(world, "Other")
    first = atlas.system(capital_id()).position_pc
    near, anywhere = (
        math.dist(polities.find_site(world, league).capital.position_pc, first)
        for league in (1, None)
    )
    assert near < anywhere


def test_a_site_is_lost_to_a_ship_that_surveys_it_first(world):
    site = polities.find_site(world)

    def drawn_up():
        return world.do(lambda universe: founding.draw_up(universe, site, "Late", board="Late BBS"))

    put(world, (0.0, 0.0, 90.0))
    assert drawn_up()
    put(world, site.capital.position_pc)
    assert drawn_up() is None


def test_with_no_site_it_is_refused(new_game):
    game = new_game()
    game.do(lambda _: frontier.close([(0, 0, 0)], 40))
    assert game.on_snapshot(founding.search_for(game.universe)).refusal.code == "no_site"


@pytest.mark.parametrize(
    ("name", "orientations", "code"),
    [
        (" marches ", {}, "polity_name_taken"),
        ("FEDERATION", {}, "polity_name_taken"),
        ("Unaligned", {}, "polity_name_taken"),
        ("\x1b[2J", {}, "bad_name"),
        ("New", {"chaos_order": 101}, "bad_orientation"),
        ("New", {"trade_combat": -1}, "bad_orientation"),
    ],
)
def test_bad_terms_are_refused_before_the_search(world, name, orientations, code):
    refused = world.attempt(
        lambda u: founding.draw_up(u, site=None, name=name, board="BBS", **orientations)
    )
    assert refused.refusal.code == code


def test_two_leagues_cannot_share_a_name(world):
    refused = world.attempt(lambda _: founding.create_league("night  NET"))
    assert refused.refusal.code == "league_name_taken"


def test_the_widest_names_fit_every_screen(world):
    world.do(lambda _: founding.rename_league(League.get_by_id(1), stage.WIDE_NAME))
    world.do(lambda _: founding.rename(Polity.get_by_id(1), stage.WIDE_NAME))
    for line in ("polities", "polity", "leagues", "system"):
        stage.check_fits(world.reply(line, "bo"))


def test_a_member_takes_up_only_the_orientations_that_were_signed(game):
    polities.found(game, "Marches")
    game.do(lambda universe: founding.reorient(universe, Polity.get_by_id(1), 10, 20))

    def alter(_):
        polity = Polity.get_by_id(1)
        polity.policies = (polity.policies[0], polity.policies[1]._replace(chaos_order=99))

    game.do(alter)
    game.advance(YEAR)
    # Only the capital had the order before the row was altered.
    assert sum(row["policy"] for _, row, _ in Membership.scan()) == 1
