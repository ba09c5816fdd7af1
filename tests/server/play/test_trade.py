"""Racing for one offer over real connections, on a server that is then killed."""

import json
from concurrent.futures import ThreadPoolExecutor


def test_one_of_four_connections_wins_an_offer_and_keeps_it_through_a_crash(server):
    for name in ("ada", "bo"):
        server.enlist(name)
    offer = server.run("ada", "offers --kind courier")["offers"][0]

    def claim(name):
        return json.loads(server.ssh(name, f"claim {offer['id']} --yes --json").stdout)

    racers = ["ada", "bo", "ada", "bo"]
    with ThreadPoolExecutor(len(racers)) as pool:
        answers = list(pool.map(claim, racers))
    (winner,) = (name for name, answer in zip(racers, answers, strict=True) if answer["ok"])
    assert [a["error"]["code"] for a in answers if not a["ok"]] == ["no_such_offer"] * 3

    server.kill()
    server.start()
    for name in ("ada", "bo"):
        won = name == winner
        assert [task["state"] for task in server.run(name, "tasks")["tasks"]] == ["aboard"] * won
        assert server.run(name, "accounts")["reserved_credits"] == 2000 * won
    assert server.admin("audit")[0] == 0
