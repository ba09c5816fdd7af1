"""Killing a server with `kill -9` at random moments, under write load."""

import json
import random
import subprocess
import threading

PLAYERS = ("ada", "bo", "cy")
CAREERS = "trader", "privateer", "navy"
OPTIONS = "--seed", "1", "--clock", "500000"
"""The server's options. The clock is fast enough for whole voyages to pass between kills."""
ROUND = "loss accept\nrepair --yes\nprizes sell --yes\nwork\ntake 1 --yes\n"


def stream(server, name, first, answers, started):
    """Send numbered renames until the server dies, keeping every answer."""
    lines = "".join(f"ship rename n{n} --once k{n}\n" for n in range(first, first + 20_000))
    script = server.folder / f"{name}.txt"
    script.write_text(lines)
    command = [*server.ssh_command(name, "-T"), "batch --json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with script.open() as stdin, subprocess.Popen(command, stdin=stdin, **pipes) as client:
        for line in client.stdout:
            started.set()
            if line.endswith(b"\n"):
                answers.append(json.loads(line))


def kill_repeatedly(server, kills):
    """Kill the server this many times, and check that no answered command is lost or repeated.

    Return how many commands were answered.
    """
    chance = random.Random(1)
    for name, career in zip(PLAYERS, CAREERS, strict=True):
        server.ssh(name, "batch", f"register\ncaptain create --career {career} --yes\n")
        server.run(name, "ship rename n-1")
    done, latest = dict.fromkeys(PLAYERS, 0), 0

    for _ in range(kills):
        for name in PLAYERS:
            server.ssh(name, "batch --keep-going", ROUND)
        answers = {name: [] for name in PLAYERS}
        started = {name: threading.Event() for name in PLAYERS}
        threads = [
            threading.Thread(target=stream, args=(server, n, done[n], answers[n], started[n]))
            for n in PLAYERS
        ]
        for thread in threads:
            thread.start()
        assert all(event.wait(30) for event in started.values())
        threading.Event().wait(chance.uniform(0, 0.2))
        server.kill()
        for thread in threads:
            thread.join()
        server.start()

        for name in PLAYERS:
            # Each rename saw exactly the one before it, including those resent after a kill.
            for number, answer in enumerate(answers[name], done[name]):
                assert answer["data"] == {"ship_name": f"n{number}", "old_name": f"n{number - 1}"}
            done[name] += len(answers[name])
            latest = max(latest, answers[name][-1]["time"])
            status = json.loads(server.ssh(name, "status --json").stdout)
            assert int(status["data"]["ship_name"][1:]) >= done[name] - 1
            assert status["time"] >= latest
        assert server.admin("audit")[0] == 0
    assert server.errors() == ""
    return sum(done.values())
