"""The two pictures."""

import pytest

from shell.display import Display
from tests.support.stranding import put

PICTURES = "map", "map --side", "map --range 100", "map Epsilon Eridani", "map Sol", "orbits"


def picture(game, line, width=80):
    lines = game.screen(line, display=Display(width))
    return [row for row in lines if row.startswith("|")]


def place(rows, mark):
    ((column, row),) = [(text.index(mark), n) for n, text in enumerate(rows) if mark in text]
    return column, row


@pytest.mark.parametrize("width", [40, 80, 132])
def test_every_picture_is_ascii_and_fits(game, width):
    for line in PICTURES:
        lines = game.screen(line, display=Display(width))
        assert all(row.isascii() and len(row) <= width for row in lines), line
        assert "@" in "".join(picture(game, line, width)), line


def test_coreward_is_right_and_spinward_or_north_is_up(game):
    """Barnard's Star is coreward and spinward of Sol. Lalande 21185 is 2.3 pc north of it."""
    rows = picture(game, "map", 40)
    (x, y), (star_x, star_y) = place(rows, "@"), place(rows, "D")
    assert star_x > x and star_y < y
    assert place(rows, "k+2")[0] < x
    side = picture(game, "map --side", 40)
    assert place(side, "k")[1] < place(side, "@")[1] - 4


def test_capitals_are_exactly_the_stars_in_range(game):
    for star in game.run("map --range 5")["systems"]:
        assert star["key"].isupper() == (star["jump_number"] <= 2)


@pytest.mark.parametrize("width", [40, 80])
def test_every_stop_of_a_route_is_drawn(game, width):
    stops = game.run("map Epsilon Eridani")["route"]
    drawn = "".join(picture(game, "map Epsilon Eridani", width))
    assert stops[-1]["name"] == "Epsilon Eridani"
    assert all(f"({stop['key']})" in drawn for stop in stops)


def test_a_wide_map_names_its_stars(game):
    assert "Barnard's Star" in "".join(picture(game, "map"))


def test_empty_space_has_a_map_and_no_orbits(game):
    put(game, (500.0, 0.0, 3000.0))
    assert "@" in "".join(picture(game, "map", 40))
    assert game.refused("orbits")["code"] == "no_system_here"
