"""Generate and store as many systems as the original's largest published universe, and play in it.

Run from the root: python -m bench worlds
"""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from models.database import database
from models.ships import Phase
from models.worlds import ChartEntry, ResolvedSphere, SurveyPoint, System, last_system_id
from shell.session.requests import Suggest
from shell.syntax import completion
from sim.charting import known
from sim.core.cache import forget_derived, forget_everything
from sim.core.universe import Universe
from sim.flight import survey
from sim.flight.routes import Aim, Search
from sim.flight_plans.planning import RouteOptions, start_from
from sim.flight_plans.projection import ProjectedShip
from sim.ships import berth
from sim.worlds import atlas, frontier
from sim.worlds.ephemeris import approaches
from tests.support.game import Game, caller

EXTENT_PC = 28.993534
SURVEYED = 5000
HOPS = 30
REPEATS = 5


@contextmanager
def timed(work: str) -> Iterator[None]:
    cpu, wall = time.process_time(), time.perf_counter()
    yield
    print(f"{work}: {time.process_time() - cpu:.2f} s CPU, {time.perf_counter() - wall:.2f} s wall")


def generate(game: Game) -> None:
    """Generate the systems, timed up to the checkpoint that puts them in the database file."""
    database.pragma("synchronous", "full")
    with timed("Generate and store"):
        game.do(lambda u: frontier.resolve(u.secret, [(0, 0, 0)], 3 * EXTENT_PC, EXTENT_PC))
        database.pragma("wal_checkpoint(truncate)")
    ((systems,),) = last_system_id()
    print(f"  {systems:,} systems, {game.path.stat().st_size / 1e6:.1f} MB")


def explore(universe: Universe) -> None:
    """Chart the systems nearest Sol as if captain 1 had been to each, without the voyages."""
    ids = np.array(atlas.within((0, 0, 0), 40))
    rows = [System.get_by_id(system_id) for system_id in ids.tolist()]
    parsecs = np.linalg.norm([(row.x_pc, row.y_pc, row.z_pc) for row in rows], axis=1)
    order = parsecs.argsort().tolist()
    charted = [n for n in order if parsecs[n] <= parsecs[order[SURVEYED]] + frontier.SURVEY_PC]
    for rank, row in enumerate(rows[n] for n in charted):
        ChartEntry.create(captain_id=1, system_id=row.id, surveyed=rank < SURVEYED, time=0)
        if rank < SURVEYED and row.visited_at is None:
            row.visited_at = 0
            row.locus_km, row.source_km = approaches(atlas.system(row.id))
            position = {"x_pc": row.x_pc, "y_pc": row.y_pc, "z_pc": row.z_pc}
            SurveyPoint.create(captain_id=1, **position)
            ResolvedSphere.create(**position, radius_pc=frontier.SURVEY_PC)
    forget_derived()
    print(f"  {SURVEYED:,} surveyed, of {len(charted):,} charted")


def move(game: Game, system_id: int) -> None:
    """Put the captain's ship in a system and dock it, without the voyage."""

    def emerge(universe: Universe) -> None:
        ship = game.ship()
        ship.system_id, ship.position = system_id, atlas.system(system_id).position_pc
        berth.set_phase(universe, ship, Phase.HOLDING)
        survey.survey_surroundings(universe, ship)
        berth.dock(universe, ship)

    game.do(emerge)


def cpu_ms(action: Callable[[], object]) -> float:
    began = time.process_time()
    action()
    return (time.process_time() - began) * 1000


def time_arrivals(game: Game) -> None:
    """Time arrivals on the rim of the universe, where each one resolves new space."""
    rim = game.do(lambda _: atlas.within((3 * EXTENT_PC, 0, 0), 30))
    rim.sort(key=lambda id: -float(np.linalg.norm(atlas.system(id).position_pc)))
    times = [cpu_ms(lambda: move(game, system_id)) for system_id in rim[:REPEATS]]  # noqa: B023
    print(f"Arrival on the frontier: median {statistics.median(times):.0f} ms CPU")


def long_route(game: Game) -> str:
    """Return a `go --preview` line for a destination that is `HOPS` Jumps away."""

    def search(universe: Universe) -> str:
        projected = ProjectedShip(game.ship(), universe.now)
        start = start_from(projected, projected.tank.fuel, RouteOptions())
        routes = Search(start, known.chart_of(1, game.now), Aim.FASTEST).routes()
        return next(route.end.name for route in routes if len(route.hops) == HOPS)

    line = f"go {game.do(search)} --preview"
    print(f"  {line}: {game.run(line)['hops']} Jumps")
    return line


def complete(game: Game) -> None:
    names = game.ask(Suggest(caller("ada"), "go", "destination")).answer
    assert isinstance(names, list)
    completion.candidates(completion.Slot("Br", []), names)


def time_commands(game: Game, route: str) -> None:
    """Time some commands, both cold, as the first after a restart, and warm."""
    actions: dict[str, Callable[[], object]] = {"completion": lambda: complete(game)}
    for line in (route, "systems", "map", "work", "rescue"):
        actions[line] = lambda line=line: game.screen(line)  # type: ignore[misc]
    for name, action in actions.items():
        time_action(name, action)


def time_action(name: str, action: Callable[[], object]) -> None:
    cold, warm = [], []
    for _ in range(REPEATS):
        forget_everything()
        known.preload()
        cold.append(cpu_ms(action))
        warm.append(cpu_ms(action))
    print(f"{name}: {statistics.median(cold):.0f} ms cold, {statistics.median(warm):.0f} ms warm")


@contextmanager
def large_universe() -> Iterator[Game]:
    """Yield a game in a large universe, with one rich captain who has charted much of it."""
    with TemporaryDirectory() as folder:
        game = Game(Path(folder) / "worlds.db")
        generate(game)
        game.enlist()
        game.set_cash(10**9)
        game.do(explore)
        yield game
        game.close()


def main() -> None:
    with large_universe() as game:
        route = long_route(game)
        time_commands(game, route)
        move(game, game.do(lambda _: known.chart_of(1, game.now).by_name[route.split()[1]].id))
        forget_derived()
        print(f"rescue, 30 hops from home: {cpu_ms(lambda: game.screen('rescue')):.0f} ms cold")
        time_arrivals(game)


if __name__ == "__main__":
    main()
