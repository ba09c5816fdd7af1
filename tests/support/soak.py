"""The whole game from one seed: captains of every career together, on a machine that fails.

Every step is followed by every check. A failure replays from its seed.
"""

import random
import sqlite3
from collections import Counter
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple
from unittest.mock import patch

from models import database
from models.careers import UNSETTLED, Prize
from models.mail import Letter
from models.money import JournalEntry, TransactionKind
from models.people import Person
from models.players import Player
from models.ships import CargoLot, Peril, Ship, ShipState
from sim.core.units import DAY, HOUR, KILOSECOND
from sim.encounters import scan
from sim.ships import consumption
from tests.support.following import way_out
from tests.support.game import acknowledging
from tests.support.monkey import Monkey
from tests.support.rows import count_of, rows_of, tuples_of

CAPTAINS = {
    "tess": "trader",
    "pia": "privateer",
    "nat": "navy",
    "red": "pirate",
    "mo": "trader",
    "max": "privateer",
    "moe": "navy",
    "mia": "pirate",
}
"""Each player's career. Those named with an m give random commands; the rest follow advice."""
QUICKEST_JUMP = 148 * HOUR
SPANS = (KILOSECOND,) * 3 + (6 * HOUR,) * 2 + (DAY,) * 2 + (4 * DAY, 9 * DAY)

# What may bring each thing into the world, as a command's name or a notice's code.
CARGO_FROM = {
    "buy",
    "take",
    "claim",
    "tasks load",
    "loaded",
    "took_work",
    "plundered",
    "prize_taken",
    "cycle_ended",
}
SHIPS_FROM = {
    "ship buy",
    "ship commission",
    "draft commission",
    "bankruptcy",
    "captain succeed",
    "came_home",
    "appointed",
    "prize_settled",
}
FUEL_FROM = {"fuel_taken", "help_came", "cycle_ended"}
PEOPLE_FROM = {"crew hire", "crew reinforce", "help_came", "loss accept", *SHIPS_FROM}
DEATHS = {"died", "captain_died", "team_loss", "team_casualties", "killed_outright", "not_saved"}


class Census(NamedTuple):
    cargo: int
    ships: int
    living: int
    fuel: dict[int, int]
    working: set[int]
    entries: int
    notices: int


def _rows(model, *fields):
    return tuples_of(model.select(*fields).order_by(model.id))


def state():
    """Return every row that a command could change, by table."""
    db = database.database
    return {
        t: db.execute_sql(f'SELECT * FROM "{t}"').fetchall()
        for t in db.get_tables()
        if t != "system"
    }


@contextmanager
def failing_write(number):
    """Make the disk fail at this write, counting from 1, or at the commit if there are fewer."""
    real, writes = database._Database.execute_sql, 0

    def execute(db, sql, params=None):
        nonlocal writes
        writing = sql.startswith(("INSERT", "UPDATE", "DELETE"))
        writes += writing
        if (writing and writes == number) or (sql == "COMMIT" and 0 < writes < number):
            writes = number + 1
            error = sqlite3.OperationalError("disk I/O error")
            error.sqlite_errorcode = sqlite3.SQLITE_IOERR
            raise error
        return real(db, sql, params)

    with patch.object(database._Database, "execute_sql", execute):
        yield


class Soak:
    def __init__(self, game, seed):
        self.game, self.random, self.log = game, random.Random(seed), []
        self.done, self._letters_open, self._last_letter = Counter(), set(), 0
        for name, career in CAPTAINS.items():
            game.enlist(name, f"--career {'privateer' if career == 'pirate' else career}")
            if career == "pirate":
                game.run("career change pirate --yes", name)
        self.monkeys = {
            name: Monkey(game, name, self.random) for name in CAPTAINS if name[0] == "m"
        }

    def run(self, seconds):
        try:
            while self.game.now < seconds:
                self.step()
        except Exception as error:
            error.add_note("\n".join(self.log[-25:]))
            raise

    def step(self):
        pick, name = self.random.random(), self.random.choice(list(CAPTAINS))
        if pick < 0.13:
            span = self.random.choice(SPANS)
            self.checked(f"time passes: {span} s", lambda: self.game.advance(span))
        elif pick < 0.135:
            before = state()
            self.game.restart()
            assert state() == before
        elif name in self.monkeys and pick < 0.85:
            self.order(self.monkeys[name].line(), name)
        else:
            self.follow_advice(name)

    def read(self, line, name):
        envelope = self.game.envelope(line, name)
        assert envelope["ok"] or envelope["error"]["code"] != "internal", (name, line)
        return envelope.get("data", {})

    def follow_advice(self, name):
        """Do as the screens advise, and check that any trouble comes with a way out."""
        read, choose = partial(self.read, name=name), self.random.choice
        status, rescue = read("status"), read("rescue")
        assert rescue["exits"] or not rescue["trouble"], (name, rescue)
        alerts = {alert["code"] for alert in status["alerts"]}
        if status["peril"] == "lost":
            lines = way_out(rescue, read)
        elif status["arrives_at"] or status["work_ends_at"] or status["peril"] == "combat":
            lines = []
        elif status["peril"] == "encounter":
            lines = [f"respond {choose(self.read('encounter', name)['options'])['response']}"]
        elif rescue["exits"]:
            lines = way_out(rescue, read)
        else:
            # Both are drawn even if unused, so that each seed keeps its sequence of choices.
            settle = f"prizes {choose(('sell', 'keep', 'fence', 'launder'))}"
            intercept = self.random_intercept(name)
            lines = [settle] if "prizes_waiting" in alerts else []
            if status["hits"]:
                lines.append("repair")
            lines += ["ammunition buy", "career drop"]
            if CAPTAINS[name] != "trader" and not self.random.randrange(4):
                lines.append(intercept)
            lines += ["work", f"take {choose('112')}"]
        for line in lines:
            if not line.startswith("wait"):
                self.order(line, name)

    def random_intercept(self, name):
        players = [
            row["id"]
            for row in self.read("contacts --all", name)["contacts"]
            if row["flag"] == "captain"
        ]
        purposes = ("demand", "attack", "capture") if CAPTAINS[name] == "pirate" else ("arrest",)
        return (
            f"intercept {self.random.choice(players or ['1'])} --to {self.random.choice(purposes)}"
        )

    def order(self, line, name):
        game, pick = self.game, self.random.random()
        self.log.append(f"{game.now} {name}: {line}")
        game.advance(0)
        written = database.rows_written()
        preview = game.envelope(f"{line} --preview", name)
        assert database.rows_written() == written, "a preview wrote"
        if not preview["ok"]:
            assert preview["error"]["code"] != "internal"
            return
        line += f" --yes --once k{len(self.log)}" + (
            "" if "--ack" in line else acknowledging(preview)
        )
        if pick < 0.04:
            self.lose_a_write(line, name)
        answer = self.checked(line, lambda: game.envelope(line, name))
        assert answer["ok"] or answer["error"]["code"] in ("unacknowledged", "stale"), answer
        if answer["ok"] and pick > 0.9 and "revision" in preview:
            game.advance(0)
            written = database.rows_written()
            assert game.envelope(line, name)["data"] == answer["data"], "a resend differed"
            assert database.rows_written() == written, "a resend wrote"
            self.done["resent"] += 1

    def lose_a_write(self, line, name):
        before, notices = state(), len(self.game.notices)
        with failing_write(self.random.choice((1, 2, 5, 20, 1000))):
            answer = self.game.envelope(line, name)
        self.game.scheduler._stalled_until = 0
        if not answer["ok"] and answer["error"]["code"] == "storage_failed":
            self.done["failed writes"] += 1
            assert len(self.game.notices) == notices
        assert state() == before

    def census(self):
        now, ships = self.game.now, [Ship.get_by_id(id) for (id,) in _rows(Ship, Ship.id)]
        afloat = [ship for ship in ships if ship.standing is ShipState.IN_SERVICE]
        prizes = (p for p in rows_of(Prize.select()) if p.state in UNSETTLED)
        return Census(
            cargo=sum(n for (n,) in _rows(CargoLot, CargoLot.millitons))
            + sum(g.millitons for p in prizes for g in p.cargo),
            ships=len(ships),
            living=sum(heads for (heads,) in _rows(Person, Person.strength)),
            fuel={ship.id: consumption.tank_at(ship, now).fuel + ship.feedstock for ship in afloat},
            working={ship.id for ship in afloat if ship.phase == "working"},
            entries=count_of(JournalEntry),
            notices=len(self.game.notices),
        )

    def checked(self, what, action):
        game, before = self.game, self.census()
        if what.startswith("time"):
            self.log.append(f"{game.now} {what}")
        answer = action()
        game.advance(0)
        after = self.census()
        causes = set(game.codes()[before.notices :])
        if answer and answer["ok"]:
            causes.add(game.command_of(what))
        self.done.update(causes)
        self.check_conservation(before, after, causes)
        self.check_nobody_knows_early()
        self.check_no_ship_has_two_owners()
        assert game.faults() == []
        return answer

    def check_conservation(self, before, after, causes):
        """Check that cargo, ships, people and fuel appear, and people die, only with a cause.

        Credits are checked by the audit.
        """
        entries = JournalEntry.select().where(JournalEntry.id > before.entries)
        bought = {entry.ship_id for entry in rows_of(entries) if entry.kind == TransactionKind.FUEL}
        assert after.cargo <= before.cargo or causes & CARGO_FROM or self.is_anyone_mining(), causes
        assert after.ships == before.ships or causes & SHIPS_FROM, causes
        assert after.living <= before.living or causes & PEOPLE_FROM, causes
        assert after.living >= before.living or causes & DEATHS, causes
        for ship_id in before.fuel.keys() & after.fuel.keys() - bought:
            filled = causes & FUEL_FROM or ship_id in before.working | after.working
            assert after.fuel[ship_id] <= before.fuel[ship_id] or filled, (ship_id, causes)

    def is_anyone_mining(self):
        return any(self.read("status", name)["belt_stage"] for name in self.monkeys)

    def check_nobody_knows_early(self):
        """Check that no letter outran the quickest Jump, without using the mail's own code."""
        unchecked = Letter.id.in_(self._letters_open) | (Letter.id > self._last_letter)
        for letter in rows_of(Letter.select().where(unchecked, Letter.addressee != "public:0")):
            self._last_letter = max(self._last_letter, letter.id)
            (self._letters_open.add if letter.closed is None else self._letters_open.discard)(
                letter.id
            )
            if letter.received_at_id not in (None, letter.origin_id):
                assert letter.closed - letter.dispatched >= QUICKEST_JUMP, letter.kind

    def check_no_ship_has_two_owners(self):
        taken = [code for code, state in _rows(Prize, Prize.code, Prize.state)]
        assert len(taken) == len(set(taken))
        for ship in rows_of(
            Ship.select().where(Ship.standing == ShipState.IN_SERVICE, Ship.peril != Peril.LOST)
        ):
            assert scan.contact_of(self.game.universe, ship).code not in taken, Player.get_by_id(
                ship.captain_id
            ).name
