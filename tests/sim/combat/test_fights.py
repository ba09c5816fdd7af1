"""Fights between real ships, through the commands."""

import pytest
from msgspec.structs import replace

from models.encounters import Combatant, Fight, RemovedVessel, VesselRole
from models.people import people_aboard
from models.ships import Peril
from shell.context import ServerOptions
from shell.display import Display
from shell.screen.figures import Calendar
from sim.combat.rules import ADJACENT, DISTANT, Action
from sim.combat.vessel import IDENTIFIED, CombatLogEntry, Objective
from sim.core.units import DAY, KILOSECOND
from sim.encounters import fights, interception, scan
from sim.yards import jobs
from tests.sim.estate.support import load_dice
from tests.support import fighting
from tests.support.rows import count_of


def attack(game, player, victim):
    def begin(universe):
        contact = scan.contact_of(universe, game.ship(victim))
        interception.attack(
            universe, game.ship(player), contact, lawful=False, objective=Objective.CAPTURE
        )

    game.do(begin)


@pytest.fixture
def duel(game):
    """The privateer bob has attacked ada, at the departure locus, and nobody is coming."""
    game.enlist("bob", "--career privateer --ship Hawk")
    for player in ("ada", "bob"):
        fighting.put_at(game, player=player)
    attack(game, "bob", "ada")
    game.do(lambda _: setattr(fight_of(game), "coming", ()))
    return game


def fight_of(game, player="ada"):
    return fights.latest_of(fighting.captain(game, player))[0]


def alter(game, change):
    def rewrite(_):
        change(battle := fights.battle_of(fight := fight_of(game)))
        fights.store(fight, battle)

    game.do(rewrite)


def at_range(game, band):
    def move(battle):
        for vessel in battle.vessels:
            vessel.ranges = dict.fromkeys(vessel.ranges, band)

    alter(game, move)


def turn(game, ada="hold", bob="hold"):
    game.run(f"act {ada} --yes")
    game.run(f"act {bob} --yes", "bob")
    game.advance(KILOSECOND)


def test_a_turn_is_a_thousand_seconds_for_everyone(duel):
    due = duel.now + 1000
    assert [duel.run("combat", each)["due_at"] for each in ("ada", "bob")] == [due, due]
    duel.run("act hold")
    duel.run("act hold", "bob")
    duel.advance(999)
    assert duel.run("combat")["turn"] == 1
    duel.advance(1)
    assert duel.run("combat")["turn"] == 2
    assert duel.refused("act fire --turn 1")["code"] == "turn_is_over"


def test_an_order_amends_the_safe_one_station_by_station(duel):
    def order(line):
        return set(duel.run(line, "bob")["order"]["actions"])

    screen = duel.run("combat", "bob")
    assert order("act") == {*screen["default_order"]["actions"]} >= {"open_range"}
    assert order("act fire close") >= {"attack", "close_range", "evasive_maneuvers"}
    assert order("act aim") & {"attack", "evasive_maneuvers", "open_range"} == {"attack"}
    assert order("act hold lock") == {"sensor_targeting"}
    assert order("act auto evade") >= {"attack", "evasive_maneuvers"}
    assert duel.run("act auto", "bob")["order"] is duel.run("combat", "bob")["order"] is None


def test_a_bad_order_leaves_the_last_one_standing(duel):
    given = duel.run("act hold fire")["order"]
    for line, code in {
        "act open board": "cannot_now",
        "act close open": "one_a_station",
        "act run jam": "no_hand_free",
        "act fire --target 2": "no_such_enemy",
        "act surrender": "confirm",
    }.items():
        assert duel.refused(line)["code"] == code
    assert duel.run("combat")["order"] == given


def test_a_refusal_names_actions_as_they_are_typed(duel):
    for line, message in {
        "act close open": "One station cannot both close and open. Choose one.",
        "act patch": "You cannot patch: nothing needs patching. See: combat",
        "act run jam": "Nobody is free to jam. Leave out another action that needs the captain.",
    }.items():
        assert duel.refused(line)["message"] == message


@pytest.mark.parametrize(("initiative", "told"), [(4, "1 reaction"), (9, "3 reactions")])
def test_the_screen_gives_the_reactions_that_initiative_allows(duel, initiative, told):
    alter(duel, lambda battle: setattr(battle.vessels[1], "initiative", initiative))
    assert duel.screen("combat")[1].endswith(f"; init {initiative}, {told}")


def test_chosen_reactions_are_shown(duel):
    assert not any(line.startswith("React") for line in duel.screen("act fire"))
    for line in ("act fire --react fire_sand,dodge", "combat"):
        assert "React  fire_sand, dodge" in duel.screen(line)


def test_the_screen_warns_while_an_offer_to_surrender_binds(duel):
    """docs/play/combat.md: an offer binds through the next turn."""
    warned = []
    for order in ("hold", "hold surrender", "hold"):
        turn(duel, order)
        warned.append("offer to surrender" in " ".join(duel.screen("combat")))
    assert warned == [False, True, False]


def test_a_shot_that_sand_stops_is_not_put_down_to_armor(duel):
    entry = CombatLogEntry(turn=1, actor=0, what="glanced", target=1, detail="", count=2)
    alter(duel, lambda battle: battle.deeds.append(entry))
    assert duel.run("combat log")["entries"][-1]["text"] == "landed 2 shots harmlessly"


def test_an_enemys_order_is_hidden(duel):
    before = duel.run("combat")
    duel.run("act fire close", "bob")
    assert duel.run("combat") == before


def test_with_no_order_the_controller_does_what_the_screen_said(duel, monkeypatch):
    said, resolve, given = duel.run("combat")["controller_order"], fights.turn.resolve, []
    monkeypatch.setattr(
        fights.turn, "resolve", lambda b, d: given.append(b.vessels[1].order) or resolve(b, d)
    )
    duel.advance(KILOSECOND)
    assert list(given[0].actions) == said["actions"]


def test_the_controllers_settings_apply_at_once_and_persist(duel):
    assert duel.run("controller") == {"objective": "defeat", "threshold_percent": 70}
    duel.run("controller set --threshold 0")
    assert "break_pursuit" not in duel.run("combat")["controller_order"]["actions"]
    duel.run("controller set escape")
    assert "open_range" in duel.run("combat")["controller_order"]["actions"]
    assert (duel.ship().objective, duel.ship().threshold) == ("escape", 0)


def test_damage_and_ammunition_commit_with_the_turn(duel):
    duel.become("teasel")
    alter(duel, lambda b: setattr(b.vessels[1], "build", scan.own_build(duel.ship())))
    load_dice(duel, "combat", 4)
    before = duel.run("ship", "bob")["ammunition"]
    turn(duel, "hold --react point_defense", "hold fire")
    assert duel.ship().hits["hull"] >= 3
    assert (
        duel.run("ship", "bob")["ammunition"]["standard_missile"] == before["standard_missile"] - 2
    )
    assert duel.run("combat")["missiles"] == [2, 2]
    assert "46 standard missiles" in " ".join(duel.screen("ship", "bob"))


def test_a_patch_expires_with_the_fight_and_recovery_begins(duel):
    duel.set_ship(hits={"jump_drive": 2})
    alter(duel, lambda battle: battle.vessels[1].hits.update(jump_drive=2))
    load_dice(duel, "combat", 6)
    turn(duel, "hold patch")
    assert duel.run("combat")["hits"].get("jump_drive", 0) < 2
    at_range(duel, DISTANT)
    turn(duel, "hold open")
    assert (duel.ship().peril, duel.ship().hits) == (Peril.NONE, {"jump_drive": 2})
    assert jobs.job_of(duel.ship())
    assert [duel.run("combat log", each)["outcome"] for each in ("ada", "bob")] == [
        "withdrawn",
        "won",
    ]


def surrender(game):
    turn(game, "hold surrender")
    turn(game, "hold open", "hold accept")


def board(game):
    at_range(game, ADJACENT)
    load_dice(game, "combat", 6, 6, 1)
    turn(game, "hold --react dodge", "hold board")


def destroy(game):
    game.set_ship(hits={"hull": 4, "structure": 3})
    load_dice(game, "combat", 4)
    turn(game, "hold --react point_defense", "hold fire")


@pytest.mark.parametrize(
    ("end", "cause", "days", "prizes"),
    [
        (surrender, "surrendered", 30, 1),
        (board, "captured", 30, 1),
        (lambda game: turn(game, "hold abandon"), "abandoned", 7, 1),
        (destroy, "destroyed", 14, 0),
    ],
)
def test_each_loss_has_its_report_and_leaves_one_ship_at_most(duel, end, cause, days, prizes):
    duel.set_person("captain", characteristics=duel.person("captain").characteristics | {"END": 15})
    end(duel)
    report = duel.run("loss")
    assert (report["cause"], report["recovers_at"]) == (cause, duel.now + days * DAY)
    assert len(duel.run("prizes", "bob")["prizes"]) == prizes
    assert (duel.ship().peril, duel.ship("bob").peril) == (Peril.LOST, Peril.NONE)
    assert duel.run("combat log")["outcome"] == cause


def test_boarders_wound_real_people(duel):
    def harm():
        aboard = (p for each in ("ada", "bob") for p in people_aboard(duel.ship(each).id))
        return [(p.strength, len(p.injuries)) for p in aboard]

    before = harm()
    at_range(duel, ADJACENT)
    turn(duel, "hold --react dodge", "hold board")
    while duel.ship().peril is Peril.COMBAT and fights.battle_of(fight_of(duel)).boardings:
        turn(duel)
    assert harm() != before


def test_a_third_player_joins_against_the_attacker(duel):
    duel.enlist("cy", "--career privateer --ship Tern")
    fighting.put_at(duel, player="cy")
    turn(duel)
    attack(duel, "cy", "bob")
    assert duel.codes().count("joined_fight") == 2
    assert [(v["name"], v["enemy"]) for v in duel.run("combat")["vessels"]] == [
        ("Hawk", True),
        ("Tern", False),
    ]
    assert duel.run("combat", "cy")["initiative"] == 7
    duel.run("act hold", "cy")
    turn(duel, "hold abandon")
    assert [duel.ship(each).peril for each in ("bob", "cy")] == [Peril.COMBAT] * 2
    assert {entry["turn"] for entry in duel.run("combat log", "cy")["entries"]} == {2}


def test_a_responder_joins_when_it_arrives(duel):
    police = fighting.stranger(duel, VesselRole.POLICE, "postern")
    coming = ((duel.now + 2 * KILOSECOND, police),)
    duel.do(lambda _: setattr(fight_of(duel), "coming", coming))
    for present in (1, 2):
        turn(duel)
        assert len(duel.run("combat", "bob")["vessels"]) == present
    assert RemovedVessel.find(police.code).fight_id == fight_of(duel).id


def test_only_a_captains_latest_fight_is_kept(game):
    fighting.put_at(game)
    for number in range(3):
        other = replace(fighting.stranger(game, VesselRole.MERCHANT, "dulse"), code=f"V{number}")

        def begin(universe, other=other):
            own = Combatant(scan.contact_of(universe, game.ship()), lawful=True)
            fights.start(universe, game.ship(), own, Combatant(other, lawful=False))

        game.do(begin)
        at_range(game, DISTANT)
        load_dice(game, "combat", 6)
        game.run("act hold open")
        game.advance(KILOSECOND)
    assert (count_of(Fight), game.ship().peril) == (1, Peril.NONE)


@pytest.mark.parametrize(("columns", "most_lines"), [(80, 16), (40, 22)])
def test_the_screen_fits_one_page(duel, columns, most_lines):
    alter(duel, lambda battle: battle.vessels[0].sensed.update({1: IDENTIFIED}))
    duel.advance(KILOSECOND)
    calendar = Calendar(duel.now, rate=28)
    for player in ("ada", "bob"):
        lines = duel.screen("combat", player, Display(columns=columns), calendar)
        assert lines[0] == "Turn 2, 35s left"
        assert len(lines) <= most_lines
        assert max(map(len, lines)) < columns


def test_the_account_hides_what_an_unidentified_enemy_did_aboard(duel):
    alter(duel, lambda battle: battle.vessels[1].sensed.update({0: 0}))
    load_dice(duel, "combat", 6)
    turn(duel, bob=f"hold {Action.SENSOR_TARGETING} evade")
    told = {each: duel.run("combat log", each)["entries"][-1]["text"] for each in ("ada", "bob")}
    assert told == {"ada": "evaded", "bob": "evaded, locked on"}


class TestDrill:
    def test_it_leaves_no_mark(self, game):
        before = [game.run(line) for line in ("ship", "warrants", "prizes", "career")]
        game.run("drill fauchard")
        while game.ship().peril is Peril.COMBAT:
            said = " ".join(game.screen("wait"))
            assert ("docked" in said) == (game.ship().peril is Peril.NONE)
        assert game.run("combat log")["outcome"]
        assert [game.run(line) for line in ("ship", "warrants", "prizes", "career")] == before

    def test_it_is_only_for_practice(self, new_game):
        game = new_game(options=ServerOptions(rate=None, practice=False))
        game.enlist()
        assert game.refused("drill bodkin")["code"] == "only_in_practice"


def test_magazines_are_filled_at_the_price_of_a_pack(game):
    assert game.refused("ammunition buy")["code"] == "magazines_full"
    game.set_ship(ammunition={"sandcaster_canister": 15})
    cash = game.run("status")["cash_credits"]
    assert game.run("ammunition buy")["price_credits"] == 2_500
    assert game.run("ship")["ammunition"] == {"sandcaster_canister": 20}
    assert game.run("status")["cash_credits"] == cash - 2_500
