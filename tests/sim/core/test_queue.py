from sim.core.queue import FairQueue
from sim.core.scheduler import Job
from tests.support.game import Call


def serve(queue, seconds, most=1000):
    served = []
    while len(queue) and len(served) < most:
        item, _ = queue.peek()
        queue.remove(seconds[item[0]])
        served.append(item)
    return served


def fill(queue, owner, number):
    for index in range(number):
        queue.put(owner, (owner, index))


def test_a_newcomer_waits_for_none_of_anothers_backlog():
    queue, seconds = FairQueue(), {"ada": 0.02, "bo": 0.001}
    fill(queue, "ada", 100)
    serve(queue, seconds, most=3)
    fill(queue, "bo", 1)
    assert serve(queue, seconds, most=2) == [("bo", 0), ("ada", 3)]


def test_time_is_shared_equally_and_each_owner_keeps_their_order():
    queue, seconds = FairQueue(), {"ada": 4, "bo": 1}
    fill(queue, "ada", 100)
    fill(queue, "bo", 100)
    served = serve(queue, seconds, most=50)
    assert [index for owner, index in served if owner == "ada"] == list(range(10))
    assert [index for owner, index in served if owner == "bo"] == list(range(40))


def test_idleness_earns_no_long_run():
    queue, seconds = FairQueue(), {"ada": 1, "bo": 1}
    fill(queue, "ada", 100)
    serve(queue, seconds, most=50)
    fill(queue, "bo", 50)
    assert [owner for owner, _ in serve(queue, seconds, most=10)].count("ada") == 5


def test_the_scheduler_takes_jobs_by_owner(game):
    ran = []
    owners = [*["ada"] * 20, "bo"]
    game.scheduler.submit(
        [
            Job(0, [Call(caller=None, function=lambda _, o=owner: ran.append(o))], owner=owner)
            for owner in owners
        ]
    )
    while game.scheduler.queue_depth:
        game.turn()
    assert ran.index("bo") == 1 and len(ran) == 21
