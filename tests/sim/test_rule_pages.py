"""The pages that map the rulebook to the game name only what exists, and miss no house rule."""

import re
from pathlib import Path

from shell.commands.player.help import TOPICS
from shell.session.requests import table_for
from tests.support.game import caller

ROOT = Path(__file__).parents[2]
SIM, DOCS = ROOT / "sim", ROOT / "docs"
RULES, HOUSE_RULES = (
    (DOCS / name).read_text(encoding="utf-8")
    for name in ("develop/rules.md", "play/house-rules.md")
)
PASS_IT_ON = {"game.py", "core/universe.py", "combat/vessel.py", "encounters/fights.py"}
"""These hand the setting to others, and decide nothing by it."""


def modules_in(page):
    return set(re.findall(r"`([\w/]+\.py)`", page))


def test_every_module_exists():
    named = modules_in(RULES)
    assert named
    assert {name for name in named if not (SIM / name).is_file()} == set()


def test_every_command_and_option_exists():
    commands = table_for(caller("ada")).commands
    cells = re.findall(r"^\| .+? \| (`.+?) \|", RULES, re.MULTILINE)
    assert cells
    for line in re.findall(r"`(.+?)`", " ".join(cells)):
        name, _, option = line.partition(" --")
        if name.startswith("help "):
            assert name.removeprefix("help ") in TOPICS
        else:
            options = {each.name.replace("_", "-") for each in commands[name].parameters}
            assert not option or option in options, line


def test_the_list_of_what_the_setting_turns_off_is_complete():
    readers = {
        path.relative_to(SIM).as_posix()
        for path in SIM.rglob("*.py")
        if "house_rules" in path.read_text(encoding="utf-8")
    }
    assert modules_in(HOUSE_RULES) == readers - PASS_IT_ON
