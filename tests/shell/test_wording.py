"""Everything that the rules can report has words, and the reference page is fresh."""

import ast
import dataclasses
import importlib
import pkgutil
import re
import string
import subprocess
import sys
from pathlib import Path

import pytest

from shell.commands.player.help import TOPICS
from shell.screen.figures import Calendar
from shell.syntax.misuse import Misuse
from shell.wording.rolls import RULES
from shell.wording.sentences import TEMPLATES, WEIGHTS, sentence
from sim.core.facts import Facts, Notice, Refusal, Report
from tests.shell.stage import check_fits

ROOT = Path(__file__).parents[2]
PACKAGES = ("sim", "shell", "server")


def kinds_of_fact():
    for package in PACKAGES:
        for module in pkgutil.walk_packages([str(ROOT / package)], f"{package}."):
            importlib.import_module(module.name)
    waiting, found = [Facts], []
    while waiting:
        kind = waiting.pop()
        waiting += kind.__subclasses__()
        # A class with subclasses only groups them.
        if not kind.__subclasses__() and kind.__module__.split(".")[0] in PACKAGES:
            found.append(kind)
    return found


KINDS = kinds_of_fact()


def test_every_kind_of_fact_has_its_own_code_and_sentence():
    assert len(KINDS) > 100 and Misuse not in KINDS
    assert [kind for kind in KINDS if TEMPLATES.get(kind.code, [None])[0] is not kind] == []


def test_a_sentence_uses_only_the_facts_that_its_kind_carries():
    for kind, template in TEMPLATES.values():
        used = {name for _, name, _, _ in string.Formatter().parse(template) if name}
        assert used <= {field.name for field in dataclasses.fields(kind)}, kind
        # With no docstring, `worded` would find the signature that dataclasses write there.
        assert not template.startswith(f"{kind.__name__}("), kind


def test_no_fact_hides_a_key_of_the_error_envelope():
    for kind in KINDS:
        names = {field.name for field in dataclasses.fields(kind)}
        assert not (issubclass(kind, Refusal) and names & {"code", "message", "line", "committed"})


def test_every_notice_has_a_place_in_the_digest():
    assert {kind.code for kind in KINDS if issubclass(kind, Notice)} == WEIGHTS.keys()


def test_every_recorded_roll_has_a_rule_for_why():
    recorded = {
        node.args[2].value
        for path in (ROOT / "sim").rglob("*.py")
        if "record_roll(" in (source := path.read_text(encoding="utf-8"))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).endswith("record_roll")
        and isinstance(node.args[2], ast.Constant)
    }
    assert recorded and recorded <= RULES.keys()


def test_facts_are_worded_by_their_units():
    facts = {"needed_millitons": 40_500, "aboard_millitons": 1}
    assert "needs 40.5 t of fuel and the tanks hold 0.001 t" in sentence(
        Report("fuel_short", facts)
    )
    under_way = Report("under_way", {"ready_at": 28 * 3600})
    assert "about day 1 04:00." in sentence(under_way)
    assert "about Thu 10:00 (day 1)." in sentence(under_way, Calendar(0, 28, 0, "Asia/Tokyo"))


@pytest.mark.parametrize("topic", TOPICS)
def test_a_topic_fits_every_screen(game, topic):
    reply = game.reply(f"help {topic}")
    assert reply.answer.result.paragraphs
    check_fits(reply)


def test_advice_names_only_commands_that_exist(game):
    texts = [template for _, template in TEMPLATES.values()] + [t.text for t in TOPICS.values()]
    advised = set(re.findall(r"(?:with|[Ss]ee): ([a-z]+)\b", " ".join(texts)))
    assert {"register", "work"} <= advised
    assert advised <= {each["name"].split()[0] for each in game.run("help")["commands"]}


def test_the_scripting_manuals_examples_are_understood(game):
    manual = (ROOT / "docs/play/scripting.md").read_text(encoding="utf-8")
    lines = re.findall(r"^    (?!ssh|python3)([a-z].*)", manual, re.MULTILINE)
    assert len(lines) > 5
    game.run("work")
    for line in lines:
        if "--follow" not in line:
            reply = game.reply(f"{line} --preview")
            assert reply.refusal is None, (line, reply.refusal)


def test_the_reference_page_is_fresh():
    printed = subprocess.run(
        [sys.executable, "-m", "shell.reference"], capture_output=True, check=True, cwd=ROOT
    )
    assert printed.stdout == (ROOT / "docs/play/commands.md").read_bytes(), "run: make docs"
