"""Samples of what this build works out from a universe's secret, as rows by topic and subject."""

import tempfile
from collections import defaultdict
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from tests.support import format_internals as internals

DAY = 86_400
CATALOGUE = range(1, 44)
FRONTIER_PC = (0.0, 0.0, 0.0), (40.0, -25.0, 10.0), (-900.0, 300.0, 120.0)
"""The shell around Sol, a place that is still settled, and one too far off for that."""
SYSTEMS_OPENED = 20
"""How many systems of each part of the frontier have their stars and bodies sampled."""
PORTS = "Sol", "Alpha Centauri A", "Barnard's Star", "Ross 154", "Sirius A", "Proxima Centauri"
LISTS = {
    "offers": ("offers --all", "offers"),
    "ship market": ("ship market", "ships"),
    "crew market": ("crew market", "candidates"),
    "timetables": ("services", "sailings"),
    "sailings in sight": ("traffic", "vessels"),
}
"""For each topic, the command that lists it in port and the field that holds its rows."""
_SHOWN_ONLY = {"number", "text"}
_SIGNED_STORIES = 5


def _sample_worlds(game, found):
    def add(subject, topics):
        for topic, rows in topics.items():
            found[topic].setdefault(subject, []).extend(rows)

    def add_system(system_id, subject, opened):
        add(subject, internals.system_rows(system_id))
        if opened:
            add(subject, game.do(partial(internals.contents_rows, system_id=system_id)))

    for system_id in CATALOGUE:
        name = internals.system_rows(system_id)["names"][0]["name"]
        add_system(system_id, name, opened=True)
    for position in FRONTIER_PC:
        ids = [each for each in internals.resolve_frontier(game, position) if each not in CATALOGUE]
        for number, system_id in enumerate(ids):
            add_system(system_id, f"frontier near {position}", opened=number < SYSTEMS_OPENED)


def _sample_background(game, found):
    for system_id in CATALOGUE:
        topics = game.do(partial(internals.background_rows, system_id=system_id))
        for topic, rows in topics.items():
            found[topic].setdefault(f"system {system_id}", []).extend(rows)


def _sample_port(game, found, port, player):
    def listed(line, field):
        # A small port refuses to list a market that it lacks.
        return game.envelope(line, player).get("data", {}).get(field, [])

    def add(topic, rows):
        kept = [{key: row[key] for key in row if key not in _SHOWN_ONLY} for row in rows]
        found[topic][f"{port} on day {game.now // DAY}"] = kept

    internals.dock_at(game, port, player)
    for topic, (line, field) in LISTS.items():
        add(topic, listed(line, field))
    markets = listed(f"market report {port}", "markets")
    sides = [(side, market[side]) for market in markets for side in ("buy", "sell")]
    add("prices", [{"side": side, "goods": g, "dm": dms[g]} for side, dms in sides for g in dms])
    items = game.run(f'news --all --from "{port}"', player)["items"]
    news = [item for item in items if not item["real"]]
    add("news", news)
    first = sorted(item["id"] for item in news)[:_SIGNED_STORIES]
    add("signed news", [game.run(f"export {each}", player) for each in first])


@cache
def samples():
    """Return rows by topic and subject, from the universe of seed 1."""
    found = defaultdict(dict)
    with tempfile.TemporaryDirectory() as name, closing(internals.new_game(Path(name))) as game:
        _sample_worlds(game, found)
        game.advance_to(3 * DAY + 5000)
        _sample_background(game, found)
        game.enlist("early")
        for port in PORTS:
            _sample_port(game, found, port, "early")
        # A first visit opens services, and in time brings offers for the new port.
        discovered = internals.nearest_settled_contact(game, "early")
        internals.dock_at(game, discovered, "early")
        game.run("layup --yes", "early")
        game.advance_to(200 * DAY + 50_000)
        _sample_background(game, found)
        game.enlist("late")
        for port in (*PORTS, discovered):
            _sample_port(game, found, port, "late")
    return dict(found)
