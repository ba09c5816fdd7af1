"""The tables that a player can look things up in."""

import re

from shell.commands.player.help import TOPICS
from sim.people.traits import SKILL_NAMES


def test_the_weapon_table_gives_damage_and_range(game):
    (rack,) = game.run("weapons missile_rack")["weapons"]
    assert list(rack["range_dms"].values()) == [None, None, 0, 0, 0, 0, 0]
    assert (rack["damage_dice"], rack["ammunition"]) == (1, "standard_missile")
    assert game.screen("weapons turret_plasma_gun")[1].split()[3:8] == [
        "2D+4",
        "-2",
        "-2",
        "-2",
        "0",
    ]


def test_help_says_what_every_skill_is_for():
    named = re.findall(r"^- (.+?):", TOPICS["skills"].text, re.MULTILINE)
    assert sorted(", ".join(named).split(", ")) == sorted(SKILL_NAMES)


def test_a_part_that_no_rule_reads_is_marked(game):
    effects = {part["id"]: part["has_effect"] for part in game.run("draft parts")["parts"]}
    assert all(effects[id] for id in ("fuel_scoops", "brig_cell", "stateroom", "pulse_laser"))
    assert not any(effects[id] for id in ("washroom", "launch_hangar", "pipit"))
    assert "washroom*" in " ".join(game.screen("draft parts components"))
