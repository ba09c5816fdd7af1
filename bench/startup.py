"""Time to the ready line, and the cost of doing nothing."""

import time
from tempfile import TemporaryDirectory

from bench import ours
from bench.load import cpu_seconds

IDLE_SECONDS = 10


def main() -> None:
    with TemporaryDirectory() as data:
        for name in ("first start", "restart"):
            began = time.perf_counter()
            with ours.serving(data):
                print(f"{name}: {time.perf_counter() - began:.2f} s")
        with ours.serving(data) as server:
            time.sleep(1)
            before = cpu_seconds(server.processes)
            time.sleep(IDLE_SECONDS)
            print(f"idle CPU: {(cpu_seconds(server.processes) - before) / IDLE_SECONDS:.1%}")
