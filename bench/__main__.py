"""Run every benchmark, or those named: python -m bench [NAME...]

These run only on request: duels [COUNT], fit, aged [COMMAND...],
bots [SEEDS] [BOT...], soak [SEEDS] [FIRST], kills [COUNT], fit-lineups [PASSES],
lineups [COUNT] [FIRST] [FIGHTS] [exact], cheapest, to-sol. `hog` takes [LOAD...].
"""

import sys

import uvloop

from bench import (
    aged,
    bots,
    capacity,
    cheapest,
    combat,
    commands,
    crowd,
    door,
    duels,
    hog,
    idle,
    kills,
    lineup_fit,
    lineups,
    mail,
    polities,
    soak,
    startup,
    to_sol,
    work,
    worlds,
    year,
)

_WITH_ARGUMENTS = "bots", "soak", "kills", "aged", "hog", "duels", "lineups", "fit-lineups"

names, words = sys.argv[1:], []
if names and names[0] in _WITH_ARGUMENTS:
    names, words = names[:1], names[1:]

BENCHMARKS = {
    "peer": lambda: uvloop.run(commands.beside_peer()),
    "batch": lambda: uvloop.run(commands.long_batch()),
    "capacity": lambda: uvloop.run(capacity.main()),
    "combat": lambda: uvloop.run(combat.main()),
    "controller": duels.decisions,
    "crowd": lambda: uvloop.run(crowd.main()),
    "door": lambda: uvloop.run(door.main()),
    "hog": lambda: uvloop.run(hog.main(*words)),
    "idle": idle.main,
    "mail": mail.main,
    "polities": polities.main,
    "startup": startup.main,
    "work": work.main,
    "worlds": worlds.main,
    "year": year.main,
}
_ON_REQUEST = {
    "cheapest": cheapest.main,
    "to-sol": to_sol.main,
    "commands": lambda: uvloop.run(commands.alone()),
    "duels": lambda: duels.main(*words),
    "fit": duels.fit,
    "lineups": lambda: lineups.main(*words),
    "fit-lineups": lambda: lineup_fit.main(*words),
    "aged": lambda: aged.main(*words),
    "bots": lambda: bots.main(*words),
    "soak": lambda: soak.main(*words),
    "kills": lambda: kills.main(*words),
}

known = BENCHMARKS | _ON_REQUEST
if unknown := set(names) - known.keys():
    sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(known)}")
for name in names or BENCHMARKS:
    print(f"== {name}", flush=True)
    known[name]()
