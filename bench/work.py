"""`work` in a large universe: at its busiest port, and at the slowest of many.

Run from the root: python -m bench work
"""

import statistics

from bench.worlds import cpu_ms, large_universe, move, time_action
from sim.charting import known
from sim.core.universe import Universe
from sim.trade import offers
from sim.worlds import atlas
from tests.support.game import Game

PORTS_TRIED = 1000


def ports_by_offers(universe: Universe) -> list[tuple[int, int]]:
    """Return the count of offers and the id of each port on the captain's chart, busiest first."""
    entries = known.chart_of(1, universe.now).entries.values()
    ports = (entry.id for entry in entries if entry.port and entry.port.has_berth)
    return sorted(((len(offers.open_offers(universe, id)), id) for id in ports), reverse=True)


def warm_ms(game: Game, system_id: int) -> float:
    """Return the CPU milliseconds of `work` at a port.

    It is the better of two runs, so that a garbage collection does not choose the slowest port.
    """
    move(game, system_id)
    return min(cpu_ms(lambda: game.screen("work")) for _ in range(2))


def time_at(game: Game, title: str, count: int, system_id: int) -> None:
    move(game, system_id)
    listing = game.run("work")
    rows, hidden = len(listing["options"]), len(listing["hidden"])
    print(f"  {atlas.system(system_id).name}: {count} offers, {rows} rows, {hidden} hidden")
    time_action(f"work, at the {title}", lambda: game.screen("work"))


def main() -> None:
    with large_universe() as game:
        ports = game.do(ports_by_offers)
        time_at(game, f"busiest of {len(ports):,} ports", *ports[0])
        # A quiet port can be slower than a busy one, if its destinations are hard to reach.
        sample = ports[:: max(1, len(ports) // PORTS_TRIED)]
        times = {port: warm_ms(game, port[1]) for port in sample}
        print(
            f"work, at {len(times)} ports: median {statistics.median(times.values()):.0f} ms warm"
        )
        time_at(game, "slowest of those", *max(times, key=times.__getitem__))
