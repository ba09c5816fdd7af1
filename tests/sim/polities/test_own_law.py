"""Neither orientation replaces a world's Law Level. Rulebook: Where traffic exists."""

import sqlite3
from contextlib import closing

import pytest

from models.polities import Polity
from sim.contacts.security import policing_of
from sim.worlds import atlas
from sim.worlds.polities import polity_members
from tests.format import pins
from tests.support import format_internals, polities


@pytest.mark.parametrize("order", [0, 100])
def test_a_founding_leaves_each_world_the_law_that_it_rolled(new_game, order):
    game = new_game()
    site = polities.find_site(game)
    polity = Polity.get_by_id(polities.found_on(game, site, "Marches", chaos_order=order))
    rolled = {world.seed: world.profile.law for world in site.worlds}
    for member in map(atlas.system, polity_members(polity.capital_id)):
        law = rolled[member.seed]
        assert member.profile.law == law
        assert policing_of(member.id).security == (order + 10 * min(law, 10)) // 2


def test_a_released_universe_gets_its_own_law_back(tmp_path):
    folder = pins.unpack_universe(pins.RELEASES[0], tmp_path)
    with closing(sqlite3.connect(next(tmp_path.rglob("universe.db")))) as db, db:
        own = dict(db.execute("SELECT id, law FROM system"))
        # This is what the release did to the members at Chaos-Order 100.
        db.execute(
            "UPDATE system SET law = MIN(15, law + 8) WHERE id IN (SELECT id FROM membership)"
        )
        assert dict(db.execute("SELECT id, law FROM system")) != own
    with closing(format_internals.open_saved_game(folder)):
        assert {id: atlas.system(id).profile.law for id in own} == own
