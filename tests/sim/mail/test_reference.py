"""A slow post office that puts every envelope on every carrier must agree with the real one.

Rulebook: Light and carriage; Where traffic exists. Legs take 7 days and stopovers 1.
"""

import random
from collections import defaultdict
from itertools import count

import pytest

from models.traffic import Passage, Service
from sim.core.units import DAY, HOUR, WEEK
from sim.mail import knowledge, post
from sim.mail.envelopes import Party, Role
from sim.traffic import carriage, services
from sim.worlds import atlas
from tests.sim.mail.notes import Note, heard
from tests.support.carrying import depart, emerge
from tests.support.rows import count_of, rows_of
from tests.support.stranding import settled_contact

PLAYERS = "ada", "bo", "cy", "di"
END = 110 * DAY
LAND, POST, LEAVE = range(3)
"""The order of things within one second."""


class Reference:
    """It shares only the rows of the timetable with the real one."""

    def __init__(self):
        self.script, self.losses = [], []
        self.reached = {}
        """When each envelope came to each system or player."""

    def note(self, time, order, *what):
        self.script.append((time, order, len(self.script), *what))

    def _sail(self):
        for s in rows_of(Service.select()):
            for vessel in range(s.vessels):
                lost = [time for which, time in self.losses if which == (s.id, vessel)]
                first = s.opens + s.phase + vessel * s.period
                for out in range(first, END, s.vessels * s.period):
                    legs = (out, s.home_id, s.away_id), (out + 8 * DAY, s.away_id, s.home_id)
                    for leaves, origin, destination in legs:
                        lands = leaves + 7 * DAY
                        if leaves >= 0 and not any(
                            t < lands and leaves < t + 60 * DAY for t in lost
                        ):
                            self.note(leaves, LEAVE, origin, (s.id, leaves, origin))
                            self.note(lands, LAND, (s.id, leaves, origin), destination)

    def run(self):
        self._sail()
        holds, present = defaultdict(set), {}

        def copy(time, envelopes, place):
            new = envelopes - holds[place]
            holds[place] |= new
            if not isinstance(place, tuple):
                self.reached |= {(envelope, place): time for envelope in new}
            for player in [p for p, system in present.items() if system == place]:
                copy(time, new, player)

        for time, order, _, source, place in sorted(self.script):
            if source in PLAYERS:
                present[source] = place
                copy(time, holds[place], source)
            else:
                copy(time, {source} if order == POST else holds[source], place)


class Trial:
    def __init__(self, game, seed):
        self.game, self.random, self.slow = game, random.Random(seed), Reference()
        self.letters, self.known, self.flying, self.numbers = {}, [], {}, count()
        self.opened = []
        for player in PLAYERS:
            game.enlist(player)
            self.slow.note(0, LAND, player, atlas.SOL)

    def somewhere(self):
        """Mostly where it matters."""
        near = [id for id, _ in atlas.near((0, 0, 0), 3)]
        return self.random.choice(
            self.random.choice([near, near + self.opened * 4, atlas.visited_ids()])
        )

    def write(self):
        number, origin, game = next(self.numbers), self.somewhere(), self.game
        reader = self.random.choice([self.somewhere(), self.random.choice(PLAYERS)])
        life = self.random.choice([None, 3 * WEEK]) if reader in PLAYERS else None
        to = Party(Role.OFFICE, reader)
        if reader in PLAYERS:
            to = Party(Role.CAPTAIN, game.ship(reader).captain_id)
        sender = Party(Role.OFFICE, origin)
        game.do(lambda u: post.send(u, sender, to, origin, Note(number), life=life))
        self.letters[number] = origin, game.now, reader, life
        self.slow.note(game.now, POST, number, origin)

    def set_out(self):
        game, player = self.game, self.random.choice(PLAYERS)
        if player in self.flying:
            return
        here, bag = game.ship(player).system_id, self.random.random() < 0.8
        position = atlas.system(here).position_pc
        to = self.random.choice([id for id, _ in atlas.near(position, 4)])
        if self.random.random() < 0.25:
            self.opened.append(to := settled_contact(game, position).id)
        game.run(f"mail carry {'on' if bag else 'off'}", player)
        depart(game, player, to)
        lost = player == "di" and game.now > END // 3
        lands = END * 2 if lost else game.now + self.random.randrange(154 * HOUR, 184 * HOUR)
        self.flying[player] = lands, to
        self.slow.note(game.now, LEAVE, player, None)
        self.slow.note(lands, LAND, player, to)
        if bag:
            self.slow.note(game.now, LEAVE, here, (player, game.now))
            self.slow.note(lands, LAND, (player, game.now), to)

    def sink(self):
        """Any sailing that is under way or next to leave."""
        origin, game = self.somewhere(), self.game
        if lines := services.departures(origin):
            line = self.random.choice(lines)
            leaves = line.next_departure(game.now - self.random.randrange(6 * DAY))
            game.do(lambda u: services.lose_vessel(u, line, leaves, origin))
            self.slow.losses.append(((line.service_id, line.vessel_number(leaves)), game.now))

    def look(self):
        player, game = self.random.choice(PLAYERS), self.game
        view = knowledge.view_of(game.ship(player).captain_id, game.now)
        marks = view.horizon(0, game.now)
        has = {n for n, (origin, sent, *_) in self.letters.items() if marks.get(origin, -1) >= sent}
        self.known.append((player, game.now, has))

    def pass_time(self, until):
        for lands, player in sorted((due[0], player) for player, due in self.flying.items()):
            if lands <= until:
                self.game.advance_to(lands)
                emerge(self.game, self.flying.pop(player)[1], player)
        self.game.advance_to(until)

    def play(self):
        acts = [self.write] * 6 + [self.set_out] * 4 + [self.look] * 4 + [self.sink] * 2
        for time in sorted(self.random.sample(range(1, END), 300)):
            self.pass_time(time)
            self.random.choice([*acts, self.game.restart] if time % 7 == 0 else acts)()
        self.pass_time(END)
        self.slow.run()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_every_arrival_time_agrees(new_game, seed):
    heard.clear()
    trial = Trial(new_game(seed), seed)
    trial.play()
    reached = {key: time for key, time in trial.slow.reached.items() if time <= END}

    acted = []
    for number, (origin, sent, reader, life) in trial.letters.items():
        if (time := reached.get((number, reader))) is not None and time <= sent + (life or END):
            acted.append((time, number))
        real = {(number, id): t for t, id, _ in carriage.spread(origin, sent) if t <= END}
        assert real == {k: t for k, t in reached.items() if k[0] == number and k[1] not in PLAYERS}
    assert sorted(heard) == sorted(acted)
    for player, time, has in trial.known:
        assert has == {n for n in trial.letters if reached.get((n, player), END + 1) <= time}

    assert len(acted) > 30 and count_of(Passage) > 10
    assert trial.slow.losses and any(place in trial.opened for _, place in reached)
