"""Run every benchmark, or those named: python -m bench [NAME...]

These run only on request: aged [COMMAND...],
bots [SEEDS] [BOT...], soak [SEEDS] [FIRST], kills [COUNT].
"""

import sys

import uvloop

from bench import (
    aged,
    bots,
    capacity,
    commands,
    crowd,
    door,
    idle,
    kills,
    mail,
    polities,
    soak,
    startup,
    work,
    worlds,
    year,
)

names, words = sys.argv[1:], []
if names[:1] in (["bots"], ["soak"], ["kills"], ["aged"]):
    names, words = names[:1], names[1:]

BENCHMARKS = {
    "peer": lambda: uvloop.run(commands.beside_peer()),
    "batch": lambda: uvloop.run(commands.long_batch()),
    "capacity": lambda: uvloop.run(capacity.main()),
    "crowd": lambda: uvloop.run(crowd.main()),
    "door": lambda: uvloop.run(door.main()),
    "idle": idle.main,
    "mail": mail.main,
    "polities": polities.main,
    "startup": startup.main,
    "work": work.main,
    "worlds": worlds.main,
    "year": year.main,
}
_ON_REQUEST = {
    "commands": lambda: uvloop.run(commands.alone()),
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
