"""Seeded random careers, checked after every step.

Set CEPHEUS_WALKS to try more seeds than the suite does.
"""

import os
import random
from collections import Counter
from typing import NamedTuple

import pytest

from models.money import Account, entries_between
from models.people import OUT_OF_SERVICE, Captain, Person, people_aboard, people_of
from models.ships import Phase, Quirk
from shell.session.requests import Suggest
from shell.syntax.declaration import command
from sim.core.units import DAY, HOUR, MONTH, WEEK
from sim.ships import consumption, wear
from sim.ships.fitting import cargo_aboard, fitting, free_berths, hold_room, obligations
from sim.trade.cargo import own_lots
from tests.sim.estate.support import NEAR, fleet, ledger
from tests.support.game import acknowledging, caller
from tests.support.rows import tuples_of

CAREERS = "trader", "privateer", "navy"
SEEDS = range(int(os.environ.get("CEPHEUS_WALKS", "9")))
DEATHS = {"died", "captain_died", "team_loss"}
# The only kinds of posting that may raise a balance.
TIME_MAY_ADD = {"task_income", "salary", "allowance", "release", "mail", "financing", "commission"}
ORDERS_MAY_ADD = {"ship_sale", "cargo_sale", "financing", "allowance", "receipt", "hold", "release"}
LINES = """
    accounts pay | accounts repay {credits} {ship} | accounts forge {credits} | crew pay
    fuel buy | fuel buy unrefined {tons} | fuel buy refined {tons} | provisions buy
    ship buy {offer} | ship buy {offer} --trade-in | ship buy {offer} --outright
    ship sell {ship} | ship commission {ship_class} | fleet command {ship}
    fleet command {ship} --alone | draft new {ship_class} | draft commission
    repair | refit | replace {part} | replace {part} --reconditioned | yard cancel | reports ack
    layup | layup end | bankruptcy Bo | captain succeed Cy
    crew hire {candidate} | crew discharge {who} | crew leave {who} 9 | crew recall {who}
    crew transfer {who} {ship} | crew reinforce {who} | crew rest {who} | crew aid {who}
    crew hospital {who} 3 | crew surgery {who}
"""
IN_PORT = [line.strip() for row in LINES.strip().splitlines() for line in row.split("|")]
VOYAGES = ["go {system}", "take {work}"] * 3
TRADES = """
    market search | market search --private | market buyers {lot} | market buyers {lot} --online
    haggle {lead} | haggle {lead} | buy {quote} | buy {quote} {tons} | sell {quote}
    sell {quote} {tons} | market reject {quote} | cargo dump {lot} {tons} | cargo permit {lot}
    claim {contract} | claim {contract} | claim {remote} | tasks cancel {task} | tasks load {task}
    tasks return {task} | tasks default {task} | tasks deliver {task} | tasks dispute {task} No
    go {system} | take {work} | go --tasks
"""
TRADING = [line.strip() for row in TRADES.strip().splitlines() for line in row.split("|")]


def _overhaul(data):
    return -data["price_credits"] - data["berthing_credits"]


def _disposal(data):
    owed = data["lien_credits"] + data["berthing_credits"] + data["insurance_credits"]
    return data["value_credits"] - owed - data["credit_returned_credits"]


def _purchase(data):
    return (_disposal(data["trade_in"]) if data["trade_in"] else 0) - data["deposit_credits"]


def _departure(data):
    """Collateral is only reserved, and brokerage may be had on credit."""
    kept = {"hold"}
    if any(caution["code"] == "brokerage_on_credit" for caution in data["cautions"]):
        kept.add("brokerage")
    return -sum(c["amount_credits"] for c in data["charges_now"] if c["kind"] not in kept)


PREVIEWED = {
    **dict.fromkeys(("accounts pay", "accounts repay"), lambda data: -data["amount_credits"]),
    **dict.fromkeys(("fuel buy", "provisions buy"), lambda data: -data["price_credits"]),
    **dict.fromkeys(("crew pay", "crew discharge"), lambda data: -data["paid_credits"]),
    **dict.fromkeys(("ship buy", "ship commission", "draft commission"), _purchase),
    **dict.fromkeys(("refit", "replace"), _overhaul),
    **dict.fromkeys(("go", "take"), _departure),
    "ship sell": _disposal,
    "buy": lambda data: -data["total_credits"],
    "sell": lambda data: data["proceeds_credits"],
    "tasks default": lambda data: -data["amount_credits"],
    "repair": lambda data: -data["berthing_credits"],
}
"""What a preview says that a command does to cash, restricted credit and reserves together."""
BY_THE_JOURNAL = {
    **dict.fromkeys(("go", "take"), ("tariff",)),
    **dict.fromkeys(("claim", "tasks load"), ("brokerage", "financing")),
    "cargo permit": ("permit",),
    "sell": ("repayment",),
    "tasks dispute": ("task_penalty",),
}
"""What else it may do to them, by the dice or under terms that were shown earlier."""


class Count(NamedTuple):
    credits: int
    cash: int
    entries: int
    notices: int
    serving: int
    living: int
    fuel: dict[int, int]
    provisions: dict[int, int]
    berths: dict[int, tuple]
    goods: int


class Walk:
    def __init__(self, game, seed, lines):
        self.game, self.lines, self.random = game, lines, random.Random(seed)
        self.done, self.seen = Counter(), []
        game.enlist(options=f"--career {CAREERS[seed % 3]}")

    def count(self):
        game, books, ships = self.game, ledger(self.game), fleet(self.game)
        everyone = tuples_of(Person.select(Person.strength, Person.place))
        return Count(
            credits=books.liquid + books.restricted + books.reserved,
            cash=books.liquid,
            entries=books.entries,
            notices=len(game.notices),
            serving=sum(heads for heads, place in everyone if place not in OUT_OF_SERVICE),
            living=sum(heads for heads, _ in everyone),
            fuel={
                s.id: consumption.tank_at(s, game.now).fuel + s.feedstock
                for s in ships
                if s.upkeep_due
            },
            provisions={s.id: consumption.provisions_at(s, game.now) for s in ships},
            berths={s.id: (s.phase, s.berthed_at) for s in ships},
            goods=sum(lot.millitons for ship in ships for lot in own_lots(ship)),
        )

    def step(self):
        pick = self.random.random()
        if pick < 0.08:
            self.fate()
        elif pick < 0.2:
            self.wait()
        elif pick < 0.22:
            before = self.count()
            self.game.restart()
            assert self.count() == before
        elif Captain.get_by_id(1).laid_up_at is not None and pick < 0.5:
            self.order("layup end")
        elif self.game.ship().phase is not Phase.DOCKED and pick < 0.5:
            self.wait(9 * DAY)
        else:
            self.order(self.random.choice(self.lines))

    def fate(self):
        """Windfalls, ruin and harm, and the orders that answer them, which chance seldom finds."""
        game, choose = self.game, self.random.choice
        match choose(("rich", "rich", "poor", "hit", "hurt")):
            case "rich":
                game.set_cash(choose((300_000, 10**9, 10**10)))
                answers = ["accounts pay", "crew pay"]
            case "poor":
                game.set_cash(choose((0, 99, 9_000)))
                self.wait(choose((1, 2, 3)) * MONTH)
                game.set_cash(choose((0, 500, 300_000)))
                answers = ["accounts pay", "crew pay", "bankruptcy Bo", "ship sell {ship}"]
            case "hit":
                struck = {choose(fitting(game.ship()).installations): choose((1, 1, 3))}
                game.set_ship(hits=game.ship().hits | struck)
                answers = ["repair", "replace {part}"]
            case "hurt":
                if not (aboard := people_aboard(game.ship().id)):
                    return
                game.injure(who := choose(aboard).number, choose((4, 14, 99)))
                answers = [
                    f"crew {care} {who}" for care in ("aid", "hospital", "surgery", "reinforce")
                ]
                answers.append("captain succeed Cy")
        for template in self.random.sample(answers, 2):
            self.order(template)

    def wait(self, seconds=None):
        game, before = self.game, self.count()
        game.advance(seconds or self.random.choice((HOUR, DAY, 9 * DAY, 9 * DAY, 5 * WEEK)))
        after, codes = self.count(), game.codes()[before.notices :]
        self.check_postings(before, after, TIME_MAY_ADD | self.refunds(before))
        seized = (n.report.facts for n in game.notices[before.notices :])
        seized = sum(
            f["cargo_millitons"] for f in seized if {"cargo_millitons", "fine_credits"} <= f.keys()
        )
        assert after.goods == before.goods - seized or "delivered" in codes
        assert after.goods <= before.goods
        deaths = sum(code in DEATHS for code in codes)
        assert after.living == before.living - deaths
        assert after.serving == before.serving - deaths or "quit" in codes
        for ship_id in before.fuel:
            stayed = before.berths[ship_id] == after.berths[ship_id]
            if stayed and after.berths[ship_id][0] is Phase.DOCKED:
                assert after.fuel[ship_id] == before.fuel[ship_id]
        self.check_state()

    def refunds(self, before):
        return {"task_penalty"} if "dispute_won" in self.game.codes()[before.notices :] else set()

    def line(self, template):
        game, choose = self.game, self.random.choice

        def listed(listing, rows, field, otherwise=None):
            if found := game.envelope(listing).get("data", {}).get(rows):
                return choose(found[-12:])[field]
            return listed(otherwise, rows, field) if otherwise else 1

        words = {
            "credits": lambda: choose((1, 777, 50_000, 10**7)),
            "tons": lambda: choose(("0.001", "0.333", "7")),
            "ship": lambda: choose(fleet(game)).number,
            "ship_class": lambda: choose(("dulse", "pipit", "burdock")),
            "part": lambda: choose([*game.ship().hits] or ["sensors"]).replace("_", " "),
            "who": lambda: choose([person.number for person in people_of(1)] or [1]),
            "system": lambda: choose(("Sol", NEAR, "Luhman 16 A")),
            "offer": lambda: listed("ship market", "ships", "id"),
            "candidate": lambda: listed("crew market", "candidates", "id"),
            "work": lambda: listed("work", "options", "number"),
            "lot": lambda: listed("cargo --where owned=true", "lots", "id"),
            "lead": lambda: listed("market --where side=buyer", "leads", "id", "market"),
            "quote": lambda: listed("market --where ton_credits>0", "leads", "id"),
            "contract": lambda: listed("offers --kind contracts", "offers", "id"),
            "remote": lambda: listed(f'offers --from "{words["system"]()}"', "offers", "id"),
            "task": lambda: listed("tasks --all", "tasks", "id"),
        }
        return template.format(**{k: w() for k, w in words.items() if f"{{{k}}}" in template})

    def order(self, template):
        game, line = self.game, self.line(template)
        name = max((name for name in command.commands if line.startswith(name)), key=len)
        before, flagship = self.count(), game.ship().id
        preview = game.envelope(f"{line} --preview")
        assert self.count() == before
        outcome = game.envelope(f"{line} --yes{acknowledging(preview)}")
        self.seen += [preview, outcome]
        after = self.count()
        assert outcome["ok"] == preview["ok"], (line, outcome)
        if not outcome["ok"]:
            assert outcome["error"]["code"] != "internal", line
            assert after == before, line
            return
        self.done[name] += 1
        data = preview["data"]
        # A successor who starts at home finds the mail that was waiting there.
        mail = {"task_income"} if name == "captain succeed" else set()
        posted = self.check_postings(before, after, ORDERS_MAY_ADD | mail | self.refunds(before))
        if name in ("bankruptcy", "captain succeed"):
            self.check_new_start(name, data, before, after)
        else:
            besides = sum(posted[kind, False] for kind in BY_THE_JOURNAL.get(name, ()))
            previewed = PREVIEWED.get(name, lambda _: 0)(data)
            assert after.credits - before.credits == previewed + besides, line
            sign = {"buy": 1, "sell": -1, "cargo dump": -1}.get(name, 0)
            if "delivered" not in game.codes()[before.notices :] and name != "tasks deliver":
                assert after.goods - before.goods == sign * data.get("cargo_millitons", 0), line
            if "cash_change_credits" in data:
                assert after.cash - before.cash == data["cash_change_credits"], line
            self.check_people(name, data, before, after)
        if name not in ("go", "take"):
            self.check_stores(name, data, flagship, before, after)
        self.check_state()
        if name in ("market search", "market buyers", "haggle") and self.random.random() < 0.8:
            self.wait(6 * HOUR)

    def check_new_start(self, name, data, before, after):
        entries = self.game.journal()[before.entries :]
        freight = sum(e["amount_credits"] for e in entries if e["kind"].startswith("task_"))
        kept = before.cash + freight if name == "captain succeed" else 0
        assert after.cash == kept + data["advance_credits"]
        complement = sum(fitting(self.game.ship()).crew.values())
        assert after.living - before.living == (complement if data["ship_class"] else 1)

    def check_people(self, name, data, before, after):
        joined = {"crew hire": 1, "crew reinforce": data.get("positions")}.get(name, 0)
        left = data["positions"] if name == "crew discharge" else 0
        left += (data.get("trade_in") or data).get("navy_crew", 0)
        deaths = sum(code in DEATHS for code in self.game.codes()[before.notices :])
        assert after.living == before.living + joined - deaths, name
        assert after.serving == before.serving + joined - left - deaths, name

    def check_stores(self, name, data, flagship, before, after):
        for ship_id in before.fuel.keys() & after.fuel.keys():
            mine = ship_id == flagship
            fuel = data["amount_millitons"] if mine and name == "fuel buy" else 0
            food = data["person_days"] if mine and name == "provisions buy" else 0
            assert after.fuel[ship_id] == before.fuel[ship_id] + fuel, name
            assert after.provisions[ship_id] == before.provisions[ship_id] + food, name

    def check_postings(self, before, after, may_add):
        """The journal explains the change, and what moves between accounts balances."""
        totals = Counter()
        for row in entries_between(1, before.entries + 1, after.entries, None, None, None):
            _, _, account, kind, amount, *_ = row
            if account == Account.DEFERRED:
                continue
            lien = account == Account.PRINCIPAL
            totals[kind, lien] += amount
            assert amount < 0 or kind in may_add, row
        assert (
            sum(n for (_, lien), n in totals.items() if not lien) == after.credits - before.credits
        )
        assert totals["principal", False] == totals["principal", True]
        assert not any(totals[kind, False] for kind in ("hold", "release", "receipt"))
        return totals

    def check_state(self):
        for ship in fleet(self.game):
            if ship.phase is Phase.DOCKED:
                carried = [task for task in obligations(ship) if task.loaded]
                held = sum(each.millitons for each in (*carried, *own_lots(ship)))
                awake = sum(task.passengers for task in carried if task.passage != "low")
                assert (cargo_aboard(ship), ship.passengers) == (held, awake)
                assert hold_room(ship) >= 0
                assert not carried or min(free_berths(ship).values()) >= 0
        assert self.game.faults() == []


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_is_made_or_lost_and_previews_are_exact(new_game, seed):
    game = new_game(seed % 3 + 1)
    walk = Walk(game, seed, IN_PORT + VOYAGES)
    for _ in range(200):
        walk.step()
    assert walk.done


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 3])
def test_nothing_is_made_or_lost_in_trade(new_game, seed):
    walk = Walk(new_game(seed % 3 + 1), seed, TRADING * 4 + IN_PORT[::2])
    for _ in range(300):
        walk.step()
    assert walk.done.keys() & {"buy", "claim"}


@pytest.mark.parametrize("seed", range(4))
def test_splitting_a_purchase_gains_nothing(game, seed):
    dice, grade, rate = random.Random(seed), *(("refined", 500), ("unrefined", 100))[seed % 2]
    pieces = [dice.choice((1, 9, dice.randrange(1, 2000))) for _ in range(20)]
    game.set_ship(refined=0)
    cash = ledger(game).liquid
    for piece in pieces:
        game.run(f"fuel buy {grade} {piece / 1000:.3f}")
    assert game.run("status")["fuel_millitons"] == sum(pieces)
    assert 0 <= (cash - ledger(game).liquid) * 1000 - sum(pieces) * rate < 1000 * len(pieces)


def everything_shown(game):
    """Every example, previewed, as JSON and as a screen, and every live completion."""
    shown = []
    for declared in command.commands.values():
        if declared.name.split()[0] not in ("wait", "help", "license", "password", "keys"):
            line = f"{declared.example} --preview"
            if declared.name == "wounds roll":
                line += " --seed 1"
            shown += [game.envelope(line), game.screen(line)]
        for parameter in declared.parameters:
            if parameter.kind.suggest and not declared.name.startswith("set"):
                shown.append(game.ask(Suggest(caller("ada"), declared.name, parameter.name)).answer)
    parts = (name.replace("_", " ") for name in fitting(game.ship()).installations)
    return shown + [game.envelope(f"replace {part} --preview") for part in parts]


@pytest.mark.parametrize(
    ("seed", "lines", "occasion"), [(0, IN_PORT, "departure"), (1, IN_PORT + VOYAGES, "combat")]
)
def test_a_hidden_quirk_shows_nowhere(new_game, seed, lines, occasion):
    """Two universes differ only in quirks that these orders never bring out."""
    quirks = tuple(
        Quirk(kind.id, kind.installation.replace("mount", "mount_1"))
        for kind in wear.QUIRKS.values()
        if occasion == "departure" or "departure" not in kind.shows_on
    )

    def transcript(hidden):
        game = new_game()
        walk = Walk(game, seed, lines)
        game.set_cash(10**10)
        for step in range(90):
            game.do(lambda _: [setattr(ship, "quirks", hidden) for ship in fleet(game)])
            if step % 45 == 0:
                walk.seen += everything_shown(game)
            walk.step()
        return walk.seen + [(notice.time, notice.report) for notice in game.notices]

    for plain, quirky in zip(transcript(()), transcript(quirks), strict=True):
        assert plain == quirky
