"""Run every benchmark, or those named: python -m bench [NAME...]"""

import sys

import uvloop

from bench import commands, crowd, idle, startup, worlds

BENCHMARKS = {
    "peer": lambda: uvloop.run(commands.beside_peer()),
    "batch": lambda: uvloop.run(commands.long_batch()),
    "crowd": lambda: uvloop.run(crowd.main()),
    "idle": idle.main,
    "startup": startup.main,
    "worlds": worlds.main,
}
_ON_REQUEST = {"commands": lambda: uvloop.run(commands.alone())}

known = BENCHMARKS | _ON_REQUEST
if unknown := set(sys.argv[1:]) - known.keys():
    sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(known)}")
for name in sys.argv[1:] or BENCHMARKS:
    print(f"== {name}", flush=True)
    known[name]()
