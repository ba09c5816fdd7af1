"""Every command in a new universe, and in a large one with 1,000 captains and ten years behind it.

Run from the root: python -m bench aged [COMMAND...]
"""

import gc
import random
import shutil
import statistics
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import mail, worlds
from models.careers import Milestone
from models.money import JournalEntry, Ledger, Valuation
from models.people import Captain, all_captains
from models.players import NoticeRow, Player, player_named
from models.ships import Ship
from models.trade import Task
from sim.core.units import MONTH
from sim.core.universe import Universe
from sim.game import warm
from sim.legal_orders import filing
from sim.worlds import atlas, frontier
from sim.worlds.polities import FEDERATION
from tests.shell import stage
from tests.support import stranding
from tests.support.game import Game

CAPTAINS, AT_SOL, WANTED = 1000, 300, 100
OWN_VOYAGES, OTHERS_VOYAGES = 400, 30
"""The past voyages of the timed captain, and of each other captain.

A voyage leaves three Tasks, ten journal entries and eight notices.
"""
READS = 5
PLANNERS = {"work", "take", "go", "route", "rescue", "map", "mine"}
USUAL_MS, PLANNER_MS = 20, 50
WORST_SHOWN = 15
far_contact = partial(stranding.settled_contact, player="p0")
"""The finder of a system to discover. It uses the widest chart, as all near Sol are visited."""


def write_past(captain: Captain, voyages: int) -> None:
    """Insert the rows that this many past voyages would have left for a captain."""
    ledger, player = Ledger.get_by_id(captain.id), Player.get_by_id(captain.id)
    times = range(0, mail.HISTORY - MONTH, mail.HISTORY // voyages)
    entries = [time for time in times for _ in range(10)]
    JournalEntry.create_many(
        ("ledger_id", "number", "time", "account", "kind", "amount", "balance", "ship_id", "memo"),
        (
            (captain.id, n, t, "liquid", "fuel", 0, ledger.liquid, captain.ship_id, "Sol")
            for n, t in enumerate(entries, ledger.entries + 1)
        ),
    )
    ledger.entries += len(entries)
    notice_times = [time for time in times for _ in range(8)]
    NoticeRow.create_many(
        ("player_id", "cursor", "time", "code", "facts"),
        (
            (captain.id, n, t, "docked", '{"ship":"Petrel","system":"Sol"}')
            for n, t in enumerate(notice_times, player.notices + 1)
        ),
    )
    player.notices = player.notices_seen = player.notices + len(notice_times)
    blank = {name: 0 for name in Task._meta.sorted_field_names if name != "id"}
    task = blank | {"kind": "freight", "captain_id": captain.id, "ship_id": captain.ship_id}
    task |= {
        "origin_id": 1,
        "destination_id": 2,
        "commodity": "textiles",
        "passage": "none",
        "state": "paid",
        "millitons": 1000,
    }
    rows = (
        task | {"code": f"T{t}X{n}", "offer": f"T{t}X{n}", "issued": t}
        for t in times
        for n in range(3)
    )
    Task.create_many(tuple(blank), (tuple(row.values()) for row in rows))
    Valuation.create_many(
        ("ledger_id", "time", "amount"), ((captain.id, t, 10**7) for t in times[::3])
    )
    Milestone.create_many(
        ("captain_id", "time", "code", "facts"),
        ((captain.id, t, "career_changed", '{"career":"trader"}') for t in times),
    )


def populate(universe: Universe) -> None:
    """Spread the captains over the Federation, file warrants against some, and give each a past."""
    dice = random.Random(4)
    for number, captain in enumerate(all_captains()):
        ship = Ship.get_by_id(captain.ship_id)
        if number >= AT_SOL:
            ship.system_id = dice.choice(FEDERATION.members)
            ship.position = atlas.system(ship.system_id).position_pc
        if number >= CAPTAINS - WANTED:
            filing.file_warrant(
                universe,
                ship,
                "forgery",
                5000,
                complainant="the navy",
                office_id=ship.system_id,
            )
        write_past(captain, OTHERS_VOYAGES)


def build(path: Path) -> None:
    game = Game(path)
    game.do(
        lambda u: frontier.resolve(u.secret, [(0, 0, 0)], 3 * worlds.EXTENT_PC, worlds.EXTENT_PC)
    )
    game.advance(mail.HISTORY)
    for number in range(CAPTAINS):
        game.enlist(f"p{number}")
    for work in (worlds.explore, mail.serve_frontier, mail.write_history, populate):
        game.do(work)
    game.advance(1)
    game.close()
    print(f"  {path.stat().st_size / 1e6:.0f} MB")


def time_case(case: stage.Case, path: Path, old: bool) -> list[float]:
    """Return the CPU milliseconds of some previews, a game minute apart, and then of a commit."""
    game = Game(path)
    try:
        exploring = old and stage.SET_UPS.get(case.name) is stage.explorer
        line = case.line(stage.explorer(game, far_contact)) if exploring else case.set_up(game)
        if old and (player := player_named("ada")) and (captain := Captain.find(player.id)):
            game.do(lambda _: write_past(captain, OWN_VOYAGES))
        game.restart()  # empties the caches that the set-up filled
        # Warm the caches and freeze the heap, as the server does at its start.
        warm()
        gc.collect()
        gc.freeze()
        taken = []
        for option in ("--preview",) * READS + ("--yes",):
            game.advance(60)
            taken.append(worlds.cpu_ms(partial(mail.read, game, f"{line} {option}")))
        return taken
    finally:
        gc.unfreeze()
        game.close()
        path.unlink()


def main(*names: str) -> None:
    timed = {}
    with TemporaryDirectory() as folder:
        build(master := Path(folder) / "aged.db")
        for case in stage.CASES:
            if case.player != "ada" or case.name == "wait" or (names and case.name not in names):
                continue
            new = time_case(case, Path(folder) / "new.db", old=False)
            old = time_case(case, Path(shutil.copy(master, f"{master}.copy")), old=True)
            timed[case.name] = new, old
    report(timed)


def report(timed: dict[str, tuple[list[float], list[float]]]) -> None:
    median = statistics.median
    print(f"{len(timed)} commands")
    for label, side in (("new", 0), ("old", 1)):
        every = sorted(ms for pair in timed.values() for ms in pair[side])
        print(f"{label}: median {median(every):.1f} ms, p99 {every[len(every) * 99 // 100]:.1f}")
    ratios = {name: median(old) / median(new) for name, (new, old) in timed.items()}
    slower = [f"{n} {r:.1f}" for n, r in ratios.items() if r > 1.5 and median(timed[n][1]) > 1]
    print(
        f"old over new: median {median(ratios.values()):.2f}; above 1.5, and 1 ms: "
        f"{', '.join(slower)}"
    )
    for name, (new, old) in sorted(timed.items(), key=lambda each: -max(each[1][1]))[:WORST_SHOWN]:
        most = PLANNER_MS if name in PLANNERS or name.startswith("plan") else USUAL_MS
        miss = " MISS" if max(old) > most else ""
        print(f"{name}: new {median(new):.1f}, old {median(old):.1f}, worst {max(old):.1f}{miss}")
