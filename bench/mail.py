"""The original's 35-system run, and reading the news in a large and old universe.

Run from the root: python -m bench mail
"""

import gc
import random
import statistics
from collections import Counter
from functools import partial
from itertools import count, product
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import worlds
from models.discoveries import Disclosure
from models.mail import StandingFiling
from models.traffic import Loss, Passage, Service
from shell.display import Display
from shell.screen.figures import Calendar
from shell.screen.page import Page
from sim.charting.disclosures import PublicChart
from sim.core.cache import forget_everything
from sim.core.units import DAY, HOUR, MONTH, WEEK, Seconds
from sim.core.universe import Universe
from sim.mail import background, envelopes
from sim.mail.envelopes import PUBLIC, Message, Party, Role
from sim.news import standings
from sim.traffic import carriage, services
from sim.traffic.network import network
from sim.worlds import atlas, frontier
from tests.support.carrying import jump
from tests.support.game import Game
from tests.support.rows import rows_of

SYSTEMS, DAYS = range(1, 36), range(29)
ORIGINAL = Counter(departures=4114, messages=3777, envelopes=16_113)
SEED = 1
"""A seed whose worlds are at least as busy as the original's, on every count."""

HISTORY: Seconds = 3650 * DAY
PASSAGES, LOSSES, BROADCASTS, DISCLOSURES, STANDINGS = 50_000, 500, 20_000, 2000, 6000
READS = 100
LINES = "news", "trace 2", "news events", "news stories", "standings", "systems"


def run_month(universe: Universe) -> Counter[str]:
    """Count a month's sailings, messages and envelopes, and the envelopes that are delivered."""
    done: Counter[str] = Counter()
    end = len(DAYS) * DAY
    for line in (line for system_id in SYSTEMS for line in services.departures(system_id)):
        leaves = -1
        while (leaves := line.next_departure(leaves + 1)) < end:
            done["departures"] += 1
    for system_id, day in product(SYSTEMS, DAYS):
        issue = background.edition(universe, system_id, day)
        done["messages"] += sum(issue.counts.values())
        copies = list(background.envelopes_of(universe, issue))
        arrives = carriage.arrivals(system_id, {bound for _, bound in copies}, issue.dispatched)
        done["envelopes"] += len(copies)
        done["delivered"] += sum(
            arrives[bound] <= min(end, issue.dispatched + background.LIFE[kind])
            for kind, bound in copies
        )
    return done


def month(folder: Path) -> None:
    game = Game(folder / "month.db", SEED)
    forget_everything()
    with worlds.timed("35 systems, 28 days"):
        done = game.do(run_month)
    print("  " + ", ".join(f"{number:,} {what}" for what, number in done.items()))
    game.close()
    assert done >= ORIGINAL, "this seed is less busy than the original"


def serve_frontier(universe: Universe) -> None:
    """Give every link the least service, since working out each one's volume takes minutes."""
    dice, period = random.Random(1), services.LONGEST_WAIT
    links = [
        (home, away, services.FEWEST_VESSELS, period, dice.randrange(period), 0)
        for home in atlas.visited_ids()
        for away, _ in atlas.neighbours(home, 2)
        if home < away and not network().find(home, away)
    ]
    # A monthly service joins each isolated group, so that news can come from every system.
    group = {system_id: {system_id} for system_id in atlas.visited_ids()}

    def join(one: int, other: int) -> bool:
        small, large = sorted((group[one], group[other]), key=len)
        if small is large:
            return False
        large |= small
        group.update(dict.fromkeys(small, large))
        return True

    for home, away, *_ in (*links, *((s.home_id, s.away_id) for s in rows_of(Service.select()))):
        join(home, away)
    for parsecs, home in product((3, 4), atlas.visited_ids()):
        for away, _ in atlas.neighbours(home, parsecs):
            if join(home, away):
                links.append((home, away, 1, MONTH, dice.randrange(MONTH), 0))
    Service.create_many(("home_id", "away_id", "vessels", "period", "phase", "opens"), links)
    forget_everything()


def _broadcast(universe: Universe, system_id: int, message: Message, time: Seconds) -> None:
    letter = envelopes.write(universe, Party(Role.OFFICE, system_id), PUBLIC, message, time)
    letter.written = time
    envelopes.sign(universe, letter, system_id, time)


def write_history(universe: Universe) -> None:
    """Write passages, losses and broadcasts, spread evenly over the years and visited systems."""
    dice, visited = random.Random(2), atlas.visited_ids()
    links = [link for outward in network().outward.values() for link in outward]

    def times(number: int, span: Seconds = HISTORY - WEEK) -> list[Seconds]:
        return sorted(dice.sample(range(HISTORY - WEEK - span, HISTORY - WEEK), number))

    Passage.create_many(
        ("origin_id", "destination_id", "departed", "arrived", "captain_id", "ship_name"),
        (
            (link.origin_id, link.destination_id, time, time + 6 * DAY, 1, "Petrel")
            for time, link in zip(times(PASSAGES), dice.choices(links, k=PASSAGES), strict=True)
        ),
    )
    for time, link in zip(times(LOSSES), dice.choices(links, k=LOSSES), strict=True):
        assert link.line
        place = {"service_id": link.line.service_id, "vessel": 0, "system_id": link.origin_id}
        Loss.create(**place, lost=time, replaced=time + services.REPLACEMENT)
    for time in times(DISCLOSURES):
        system_id = dice.choice(visited)
        Disclosure.create(system_id=system_id, origin_id=system_id, dispatched=time, captain_id=1)
        system = atlas.system(system_id)
        chart = PublicChart(
            system=system.name,
            position_pc=system.position_pc,
            stars=(),
            uwp=system.profile.uwp,
            inhabitants=0,
            captain="kim",
            ship="Petrel",
        )
        _broadcast(universe, system_id, chart, time)
    for time, worth in zip(times(STANDINGS, standings.LIFE), count()):
        filed = {"origin_id": dice.choice(visited), "dispatched": time, "worth": worth}
        StandingFiling.create(captain_id=1, ship_name="Petrel", discoveries=0, **filed)
    for time in times(BROADCASTS):
        _broadcast(universe, dice.choice(visited), standings.Bankrupted("kim", "Petrel"), time)
    forget_everything()


def large_universe(folder: Path) -> Game:
    game = Game(folder / "news.db")
    game.do(lambda u: frontier.resolve(u.secret, [(0, 0, 0)], 40, worlds.EXTENT_PC))
    game.advance(HISTORY)
    game.enlist()
    game.set_cash(10**9)
    game.do(worlds.explore)
    game.do(serve_frontier)
    game.do(write_history)
    return game


def read(game: Game, line: str) -> None:
    reply = game.reply(line)
    assert reply.refusal is None, reply.refusal
    reply.show_result(Page(Display(), Calendar(game.now)))


def read_news(game: Game) -> None:
    """Time reading the news four times a game day, and every tenth time in a new port."""
    dice = random.Random(3)
    times: dict[str, list[float]] = {line: [] for line in LINES}
    for number in range(READS):
        game.advance(6 * HOUR)
        if number % 10 == 0:
            lines = services.departures(game.ship().system_id)
            jump(game, dice.choice(lines).destination_id, seconds=1)
        for line, taken in times.items():
            taken.append(worlds.cpu_ms(partial(read, game, line)))
    for line, taken in times.items():
        print(f"{line}: median {statistics.median(taken):.1f} ms CPU, worst {max(taken):.1f}")


def read_after_restart(game: Game) -> None:
    for line in ("news", "systems", "map"):
        opening = worlds.cpu_ms(game.restart)
        gc.freeze()  # as the server does
        first = worlds.cpu_ms(partial(read, game, line))
        print(f"{line}, first after a restart of {opening:.0f} ms: {first:.1f} ms CPU")


def main() -> None:
    with TemporaryDirectory() as folder:
        month(Path(folder))
        game = large_universe(Path(folder))
        read_after_restart(game)
        read_news(game)
        game.close()


if __name__ == "__main__":
    main()
