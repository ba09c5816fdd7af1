"""Seeded random plans, flown with edits and restarts at random moments.

The test keeps its own log of the fuel. Set CEPHEUS_FLIGHTS to try more seeds than the suite does.
"""

import math
import os
import random
from collections import Counter

import pytest

from models.ships import FlightPlan, Phase
from sim.charting import known
from sim.core.units import DAY, HOUR, WEEK
from sim.flight_plans import port_steps
from sim.flight_plans.filed import current_step, filed, hold_of
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.space_steps import Jump
from sim.ships import berth, consumption
from sim.ships.fitting import fitting
from sim.worlds import atlas
from sim.worlds.ephemeris import ephemeris
from tests.sim.worlds.test_ephemeris import margin_km, masses
from tests.support.game import acknowledging

SEEDS = range(int(os.environ.get("CEPHEUS_FLIGHTS", "18")))
SHIPS = None, "dulse", "orache", "alidade", "nocturnal", "burdock"
FILINGS = """
    go {system} {how} | go {system} {how} | go {system} --at {station} {how} | go {local} | go port
    take {work} | take {work} | go --tasks | fuel collect | fuel collect --raw | fuel refine
"""
EDITS = """
    plan add {system} {how} | plan add {system} | plan add {local} | plan add port
    plan add {system} --before {item} | plan add {local} --before {item} | plan add {point}
    plan replace {item} {system} | plan replace {item} {local} | plan delete {item}
    plan move {item} {item} | plan set {item} {setting} | plan set {item} {setting}
    plan fuel | plan fuel unrefined | plan provisions | plan refine | plan collect
    plan collect --tons 5 --raw | plan import {system} / {system} | plan refine --before {item}
    orders set debris track --plan | orders set routine --fight 50 --plan
"""
HOW = "", "", "--no-tape", "--by cheapest", "--authority hold", "--emerge private"
SETTINGS = (
    "--authority hold",
    "--authority through",
    "--tape off",
    "--tape on",
    "--bad-plot on",
    "--supply raw",
    "--supply cheap",
    "--supply none",
    "--emerge departure",
    "--emerge private",
)
UNFORESEEABLE = {"awaits_watch", "adrift", "disabled", "plots_failed"}


def lines(text):
    return [line.strip() for row in text.strip().splitlines() for line in row.split("|")]


class Flight:
    def __init__(self, game, seed, monkeypatch):
        self.game, self.random, self.warned = game, random.Random(seed), set()
        game.enlist()
        if design := SHIPS[seed % len(SHIPS)]:
            game.become(design)
        game.set_cash(10**9)
        self.spec, self.fuel = fitting(game.ship()), game.ship().refined
        self.notices, self.jumps, self.bill, self.departures = 0, 0, 0, Counter()
        self.hits_at_filing, self.hunger_warned = {}, False
        self.watch(monkeypatch, berth, "buy_fuel", self.bought)
        self.watch(monkeypatch, port_steps.BuyFuel, "begin", self.draining)
        self.watch(monkeypatch, berth, "undock", lambda u, _: self.departures.update([u.now]))
        self.watch(monkeypatch, Jump, "begin", self.jumping)

    @staticmethod
    def watch(monkeypatch, owner, name, witness):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: (witness(*given), real(*given))[1])

    def bought(self, universe, ship, quote):
        self.fuel += quote.amount
        self.bill += math.ceil(quote.amount * (500 if quote.grade == "refined" else 100) / 1000)

    def draining(self, step, universe, ship, plan):
        self.fuel -= ship.refined + ship.unrefined if step.drain and ship.unrefined else 0

    def jumping(self, step, universe, ship, plan):
        number = max(1, math.ceil(math.dist(ship.position, step.position)))
        self.fuel -= 100 * self.spec.loaded_tons * number
        self.jumps += 1
        assert number <= self.spec.jump and plan.courses[0] == step.position
        if ship.system_id is None:
            assert universe.now >= self.emerged + DAY
        else:
            self.check_clear(universe.now)

    def check_clear(self, now):
        ship = self.game.ship()
        zones = masses(ephemeris(atlas.system(ship.system_id)), now)
        assert margin_km(ProjectedShip(ship, now).motion.position, *zones) > -0.01

    @property
    def plan(self):
        return FlightPlan.get_by_id(self.game.ship().id)

    def step(self):
        pick, choose, plan = self.random.random(), self.random.choice, self.plan
        if pick < 0.05:
            self.game.restart()
        elif pick < 0.1:
            self.game.set_ship(hits={})
        elif not plan.due and pick < 0.7:
            self.file("plan resume" if plan.hold and pick < 0.5 else choose(lines(FILINGS)))
        elif pick < 0.16:
            self.file(choose(lines(FILINGS)))
        elif pick < 0.45 or not plan.due:
            for _ in range(choose((1, 1, 3))):
                self.say(self.line(choose(lines(EDITS))))
            self.fly(choose((0, 0, 0, DAY)))
            if not self.file("plan file"):
                self.say("plan discard")
        else:
            rest = plan.due - self.game.now
            self.fly(choose((self.random.randint(1, rest), rest, rest, 3 * HOUR, WEEK, 2 * WEEK)))
        self.check()

    def line(self, template):
        game, choose, ship = self.game, self.random.choice, self.game.ship()
        near = known.chart_of(ship.captain_id, game.now).nearest_first(ship.position)
        bodies = ephemeris(atlas.system(ship.system_id or 1)).contents.bodies
        loci = "departure", "arrival"
        words = {
            "system": lambda: choose([e for e in near if e.surveyed][:6] + near[:2]).name,
            "local": lambda: choose((choose(bodies).name, f"{choose(loci)} locus")),
            "station": lambda: choose((*loci, "I", "II")) + choose(("", " --emerge departure")),
            "point": lambda: ",".join(f"{x + choose((0, 0.4)):.3f}" for x in ship.position),
            "item": lambda: filed(self.plan).item_at(self.plan.cursor) + choose((1, 1, 2, 3)),
            "how": lambda: choose(HOW),
            "setting": lambda: choose(SETTINGS),
            "work": lambda: game.envelope("work") and choose((1, 2)),
        }
        while "{" in template:
            name = template[template.index("{") + 1 : template.index("}")]
            template = template.replace(f"{{{name}}}", str(words[name]()), 1)
        return template

    def say(self, line):
        envelope = self.game.envelope(line)
        assert envelope["ok"] or envelope["error"]["code"] != "internal", line
        return envelope

    def file(self, template):
        game, line, plan = self.game, self.line(template), self.plan
        preview = self.say(f"{line} --preview")
        index = filed(plan).item_at(plan.cursor)
        item, step, was = self.item(index), current_step(plan), self.current_item()
        motion = plan.trajectory and ProjectedShip(game.ship(), game.now).motion
        entries = len(game.journal())
        done = self.say(f"{line} --yes{acknowledging(preview)}")
        assert done["ok"] == preview["ok"], line
        if not done["ok"]:
            assert self.current_item() == was
            return False
        self.warned = {caution["code"] for caution in done["data"]["cautions"]}
        self.hits_at_filing = game.ship().hits
        self.hunger_warned |= "may_go_hungry" in self.warned
        posted = (e for e in game.journal()[entries:] if e["account"] != "reserved")
        paid = -sum(entry["amount_credits"] for entry in posted)
        assert paid == sum(charge["amount_credits"] for charge in done["data"]["charges_now"]), line
        if was[0] and (step.binding or self.item(index) == item):
            assert self.current_item() == was, line
        if motion:
            now = ProjectedShip(game.ship(), game.now).motion
            assert now.position == pytest.approx(motion.position, abs=0.01)
            assert now.velocity == pytest.approx(motion.velocity)
        return True

    def item(self, index):
        return [item for item, _ in filed(self.plan).lines[index : index + 1]]

    def current_item(self):
        plan = self.plan
        return plan.due, plan.trajectory, plan.progress, self.game.ship().phase

    def fly(self, seconds):
        """A step at a time, so that the test sees every second for which the plant runs."""
        game, end = self.game, self.game.now + seconds
        while game.now < end and (due := self.plan.due):
            phase, until = game.ship().phase, min(end, due)
            if phase is not Phase.DOCKED:
                self.fuel -= (until - game.now) * self.spec.power_millitons_per_week / WEEK
            if self.fuel - game.ship().feedstock < -1:
                assert "may_run_dry" in self.warned
                self.fuel = game.ship().feedstock
            if phase is Phase.JUMP:
                self.emerged = due
            game.advance_to(until)
            assert self.plan.due != until, game.faults()
            if phase is Phase.JUMP and until == due and game.ship().system_id:
                self.check_clear(due)
            self.read_notices()

    def read_notices(self):
        for notice in self.game.notices[self.notices :]:
            if notice.report.code == "fuel_taken":
                self.fuel += notice.report.facts["amount_millitons"]
        self.notices = len(self.game.notices)

    def check(self):
        game, ship, hold = self.game, self.game.ship(), hold_of(self.plan)
        self.read_notices()
        aboard = consumption.tank_at(ship, game.now).fuel + ship.feedstock
        assert aboard == pytest.approx(self.fuel, abs=2)
        if hold and hold.code in ("duty_uncovered", "captain_dead"):
            assert "starving" in game.codes() and self.hunger_warned
        elif hold and hold.code not in UNFORESEEABLE:
            warning = {"fuel_short": "may_run_dry", "provisions_short": "may_go_hungry"}
            assert warning[hold.code] in self.warned or ship.hits != self.hits_at_filing, hold
        assert game.faults() == []

    def check_books(self):
        game = self.game
        assert game.codes().count("jumped") == self.jumps == game.ship().use.jumps
        assert -sum(entry["amount_credits"] for entry in game.journal(kind="fuel")) == self.bill
        for kind in "tape", "berthing":
            assert Counter(entry["time"] for entry in game.journal(kind=kind)) <= self.departures
        tasks = game.run("tasks --all")["tasks"]
        handed = [n.report.facts for n in game.notices if n.report.code in ("delivered", "landed")]
        due = sum(task["earned_credits"] for task in tasks if task["delivered_at"])
        assert sum(facts["payment_credits"] for facts in handed) == due
        for kind in "brokerage", "task_income":
            assert set(Counter(entry["memo"] for entry in game.journal(kind=kind)).values()) <= {1}


@pytest.mark.parametrize("seed", SEEDS)
def test_random_plans_burn_pay_and_deliver_once(new_game, monkeypatch, seed):
    flight = Flight(new_game(seed % 5 + 1), seed, monkeypatch)
    for _ in range(80):
        flight.step()
    flight.check_books()
