"""A whole universe in the test's own thread, played by typing lines."""

import functools
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import msgspec

from models import database
from models.money import Account, Ledger, TransactionKind
from models.people import Captain, people_of
from models.players import CredentialKind, player_named
from models.ships import Ship
from shell.context import ServerOptions
from shell.dispatch import Answer
from shell.display import Display
from shell.screen.figures import Calendar
from shell.screen.page import Page
from shell.session.replies import Reply, reply_to
from shell.session.requests import Request, Run, serve, table_for
from shell.session.scheduler_client import run_on_snapshot
from shell.syntax import parser
from shell.syntax.declaration import RunAgain
from sim.audit.books import book_faults
from sim.core.facts import Refusal
from sim.core.scheduler import Job, Outcome, Scheduler
from sim.core.universe import Rules
from sim.game import open_universe
from sim.money import journal
from sim.people import health
from sim.players.logins import Caller
from sim.ships import consumption
from sim.ships.catalogue import catalogue_ship
from sim.ships.fitting import fitting

MASTER_KEY = bytes(range(32))
_SHARED_SEEDS = range(10)
_founded = {}
"""A newly founded database for each of those, since a copy is far cheaper than a founding."""


def caller(name):
    return Caller(name, CredentialKind.KEY, f"SHA256:{name.lower()}")


def acknowledging(preview):
    """Return the option that accepts every warning in a previewed envelope that needs it."""
    cautions = preview.get("data", {}).get("cautions", ())
    numbers = [str(c["number"]) for c in cautions if c.get("needs_ack")]
    return f" --ack {','.join(numbers)}" if numbers else ""


class Call(Request):
    function: object

    def serve(self, context):
        return self.function(context.universe)


class Game:
    def __init__(self, path, seed=1, options=None, encounters=False):
        self.path, self.seed, self.rules = path, seed, Rules(encounters=encounters)
        self.options = options or ServerOptions(None, practice=True)
        self.notices = []
        new = not path.exists()
        if new and seed in _founded:
            path.write_bytes(_founded[seed])
        self.open()
        if new and seed in _SHARED_SEEDS and seed not in _founded:
            _founded[seed] = database.database.connection().serialize()

    def open(self):
        database.use_file(self.path)
        self._stack = ExitStack()
        self._stack.enter_context(database.connected())
        database.database.pragma("synchronous", "off")  # only a live server is ever killed
        self.universe, self.clock = open_universe(MASTER_KEY, self.seed, None, self.rules)
        self.scheduler = Scheduler(
            self.universe, self.clock, functools.partial(serve, self.options)
        )

    def close(self):
        self._stack.close()

    def set_rules(self, **rules):
        self.rules = self.universe.rules = msgspec.structs.replace(self.rules, **rules)

    def saved(self):
        """Return the whole database, for `restore`."""
        return database.database.connection().serialize()

    def restore(self, saved):
        self.close()
        self.path.write_bytes(saved)
        self.notices = []
        self.open()

    def restart(self):
        self.close()
        self.open()

    @property
    def now(self):
        return self.universe.now

    def turn(self):
        committed = self.scheduler.turn()
        self.notices += committed.notices
        return committed

    def ask(self, request):
        self.scheduler.submit([Job(0, [request])])
        while not (jobs := self.turn().jobs):
            pass
        return jobs[0].outcomes[0]

    def do(self, function):
        """Run `function(universe)` as one action, and return its answer."""
        outcome = self.ask(Call(None, function))
        assert outcome.refusal is None, outcome.refusal
        return outcome.answer

    def attempt(self, function):
        return self.ask(Call(None, function))

    def on_snapshot(self, read):
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(run_on_snapshot, self.scheduler, self.now, read).result()

    def advance(self, seconds):
        self.advance_to(self.now + seconds)

    def advance_to(self, second):
        self.do(lambda universe: universe.skip_to(second))
        self.do(lambda universe: None)
        while self.now < second:
            self.do(lambda universe: None)

    def reply(self, line, player="ada"):
        """`player` is a name, a Caller, or None for the operator."""
        who = caller(player) if isinstance(player, str) else player
        table = table_for(who)
        try:
            call = parser.parse(table, parser.tokenize(line))
        except Refusal as refusal:
            return Reply(self.now, refusal=refusal.report())
        for secret in table.commands[call.command].hardened:
            call.arguments[secret.name] = secret.kind.harden(call.arguments[secret.name])
        outcome = self.ask(Run(who, call))
        while isinstance(again := outcome.answer, RunAgain):
            if again.snapshot_reads:
                for name, read in again.snapshot_reads.items():
                    if (outcome := self.on_snapshot(read)).refusal:
                        return reply_to(table.commands[call.command], call, outcome)
                    call.arguments[name] = outcome.answer
            else:
                assert again.until is not None, "this would wait for ever"
                self.advance_to(again.until)
            call.arguments.update(again.arguments)
            outcome = self.ask(Run(who, call))
        return reply_to(table.commands[call.command], call, self._with_every_part(outcome))

    def _with_every_part(self, outcome):
        if not (part := getattr(outcome.answer, "part", None)):
            return outcome
        field = part.result.rows_field
        rows = list(getattr(part.result, field))
        while read := part.read_next:
            following = (
                self.attempt(lambda _: read()) if part.uses_caches else self.on_snapshot(read)
            )
            if following.refusal:
                return following
            part = following.answer
            rows += getattr(part.result, field)
        result = msgspec.structs.replace(part.result, **{field: rows})
        return Outcome(outcome.time, Answer(result, outcome.time))

    def command_of(self, line):
        return parser.parse(table_for(caller("ada")), parser.tokenize(line)).command

    def envelope(self, line, player="ada"):
        return json.loads(self.reply(line, player).envelope(Calendar(self.now)))

    def run(self, line, player="ada"):
        """Return the data of a command that must succeed."""
        envelope = self.envelope(line, player)
        assert envelope["ok"], envelope
        return envelope["data"]

    def refused(self, line, player="ada"):
        """Return the error of a command that must fail."""
        envelope = self.envelope(line, player)
        assert not envelope["ok"], envelope
        return envelope["error"]

    def screen(self, line, player="ada", display=None, calendar=None):
        reply = self.reply(line, player)
        page = Page(display or Display(), calendar or Calendar(self.now))
        reply.show_result(page)
        reply.show_refusal(page)
        return page.lines

    def enlist(self, player="ada", options=""):
        self.run("register", player)
        return self.run(f"captain create --yes {options}", player)

    def ship(self, player="ada"):
        return Ship.get_by_id(Captain.get_by_id(player_named(player).id).ship_id)

    def set_ship(self, player="ada", **fields):
        self.do(lambda _: [setattr(self.ship(player), *field) for field in fields.items()])

    def set_cash(self, amount, player="ada", account=Account.LIQUID):
        def post(universe):
            ship = self.ship(player)
            change = amount - getattr(Ledger.get_by_id(ship.captain_id), account)
            journal.post(
                universe, ship, account, kind=TransactionKind.OPENING, amount=change, memo="test"
            )

        self.do(post)

    def person(self, who, player="ada"):
        (row,) = self.run(f"crew {who}", player)["crew"]
        return next(p for p in people_of(player_named(player).id) if p.number == row["id"])

    def set_person(self, who, **fields):
        person = self.person(who)

        def change(universe):
            for field in fields.items():
                setattr(person, *field)
            consumption.recount_aboard(universe, Ship.get_by_id(person.ship_id))

        self.do(change)

    def teach(self, who, **skills):
        self.set_person(who, skills=self.person(who).skills | skills)

    def become(self, design, player="ada"):
        """Turn the ship into a catalogue class, or into a Design, with full tanks."""
        design = catalogue_ship(design).design if isinstance(design, str) else design
        self.set_ship(player, design=msgspec.json.encode(design).decode())
        spec = fitting(self.ship(player))
        food = min(self.ship(player).provisions, 30 * spec.awake_places)
        self.set_ship(player, refined=spec.fuel_millitons, unrefined=0, provisions=food)
        self.do(lambda universe: consumption.recount_aboard(universe, self.ship(player)))

    def injure(self, who, damage):
        person = self.person(who)

        def wound(universe):
            health.injure(universe, person, damage)
            consumption.recount_aboard(universe, Ship.get_by_id(person.ship_id))

        self.do(wound)

    def codes(self):
        """Of every notice so far."""
        return [notice.report.code for notice in self.notices]

    def one_hop(self, player="ada"):
        """Return the best option of `work` that is a single Jump away."""
        return next(o for o in self.run("work", player)["options"] if o["hops"] == 1)

    def journal(self, player="ada", kind=None):
        entries = self.run("journal --all", player)["entries"]
        return [entry for entry in entries if kind in (None, entry["kind"])]

    def faults(self):
        database.forget()
        return list(book_faults())
