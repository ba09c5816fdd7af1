"""The docs' links lead somewhere, their commands exist, and their transcripts are real."""

import re
from pathlib import Path

import pytest

from shell.display import Display
from shell.syntax.declaration import command, coordinator_command, operator_command, sysop_command

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TABLES = command, operator_command, sysop_command, coordinator_command
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"```.*?```", "", read(page), flags=re.DOTALL)


def anchors(page):
    titles = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@every_page
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), (name, anchor)


def test_the_readme_lists_every_page():
    assert {str(page.relative_to(ROOT)) for page in PAGES[1:]} <= set(
        re.findall(r"docs/[\w/-]+\.md", read(PAGES[0]))
    )


@every_page
def test_every_option_that_is_named_exists(page):
    for quoted in re.findall(r"`([a-z][^`]* --[^`]*)`", prose(page)):
        first, second, *_ = words = quoted.partition('"')[0].split()
        groups = [table.groups[first] for table in TABLES if first in table.groups]
        meant = [found for group in groups if (found := group.get(second) or group.get(""))]
        named = {word.partition("=")[0] for word in words if re.match(r"--[a-z]", word)}
        assert not groups or any(named <= each.options.keys() for each in meant), quoted


def test_the_readmes_transcript_is_real(new_game):
    """In a universe of seed 1. A line of dots stands for lines left out."""
    game = new_game(1, encounters=True)
    game.enlist()
    (transcript,) = re.findall(r"```text\n(.*?)```", read(PAGES[0]), re.DOTALL)
    _, *turns = re.split(r"^[\w ]+> (.*)\n", transcript, flags=re.MULTILINE)
    assert turns
    for typed, shown in zip(turns[::2], turns[1::2], strict=True):
        screen = iter(game.screen(typed, display=Display(80)))
        for line in shown.splitlines():
            assert line == "..." or line in screen, (typed, line)
