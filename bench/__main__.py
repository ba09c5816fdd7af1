"""Run every benchmark, or those named: python -m bench [NAME...], or bots [SEEDS]"""

import sys

import uvloop

from bench import bots, commands, crowd, idle, startup, worlds

names, counts = sys.argv[1:], []
if names[-2:-1] == ["bots"] and names[-1].isdecimal() and int(names[-1]):
    counts = [int(names.pop())]

BENCHMARKS = {
    "peer": lambda: uvloop.run(commands.beside_peer()),
    "batch": lambda: uvloop.run(commands.long_batch()),
    "crowd": lambda: uvloop.run(crowd.main()),
    "idle": idle.main,
    "startup": startup.main,
    "worlds": worlds.main,
}
_ON_REQUEST = {"commands": lambda: uvloop.run(commands.alone()), "bots": lambda: bots.main(*counts)}

known = BENCHMARKS | _ON_REQUEST
if unknown := set(names) - known.keys():
    sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(known)}")
for name in names or BENCHMARKS:
    print(f"== {name}", flush=True)
    known[name]()
