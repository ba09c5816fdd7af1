"""Bots that play a game year through ordinary commands and their JSON, each in its own universe.

Run from the root: python -m bench bots [SEEDS] [BOT...]

For another bot, subclass `Bot` or `Hauler`, set `captain`, write `turn` or `in_port`, and add it
to `BOTS`.
"""

import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tests.support.game import Game

DAY = 86_400
YEAR = 364 * DAY
"""Thirteen real days."""
USUAL_SEEDS = 10
LOSSES = ("misjumped", "came_home", "defaulted", "routine_stopped", "installment_missed")
"""The notices that the report counts."""


@dataclass(frozen=True)
class Outcome:
    gain: int
    """In net worth, which counts ships and unsold goods at cost."""
    solvent: bool
    """It never defaulted on the ship, and ends with nothing overdue and more than it owes."""
    commands: int
    notices: Counter[str]
    refusals: Counter[str]
    faults: list[str]


class Bot:
    captain = ""
    """Options for `captain create`."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.commands = 0
        self.refusals: Counter[str] = Counter()
        self.error: dict[str, Any] = {}

    def ask(self, line: str) -> Any:
        """The command's data, or None if it is refused."""
        self.commands += 1
        envelope = self.game.envelope(line)
        if envelope["ok"]:
            return envelope["data"]
        self.error = envelope["error"]
        self.refusals[f"{line.split()[0]}: {self.error['code']}"] += 1
        return None

    def turn(self) -> None:
        raise NotImplementedError

    def play(self, seconds: int) -> Outcome:
        game = self.game
        game.enlist(options=self.captain)
        opening = game.run("accounts")["net_worth_credits"]
        while (before := game.now) < seconds:
            self.turn()
            if game.now == before:  # whatever was refused, the year goes on
                game.advance(DAY)
        books, notices = game.envelope("accounts").get("data"), Counter(game.codes())
        worth = books["net_worth_credits"] if books else 0
        behind = not books or books["overdue"] or books["arrears_credits"]
        faults = [str(fault.report()) for fault in game.faults()]
        faults += [refusal for refusal in self.refusals if refusal.endswith(": internal")]
        solvent = worth > 0 and not behind and not notices["in_default"]
        gain = (worth - opening) * seconds // game.now  # the last voyage may overrun
        return Outcome(gain, solvent, self.commands, notices, self.refusals, faults)

    def carry_on(self, status: dict[str, Any]) -> None:
        """From a standstill in space."""
        if not (status["hold"] and self.ask("plan resume")) and not self.ask("go --tasks --yes"):
            self.ask("go port --yes")

    def rescue(self) -> bool:
        """Take the advised way out, if one is needed."""
        if not (ways := self.ask("rescue")) or not ways["exits"]:
            return False
        line = ways["exits"][0]["command"].replace("NAME", "Heir")
        if line == "crew market":
            self.ask(line)
            line = "crew hire 1"
        for _ in range(4):
            if self.ask(line) is not None:
                break
            if self.error["code"] == "confirm":
                line += " --yes"
            elif self.error["code"] == "unacknowledged":
                line = f"{line.partition(' --ack')[0]} --ack {self.error['numbers']}"
            else:
                break
        return True


class Visitor(Bot):
    """Looks in once a real day, does what the screens advise, and never waits."""

    absence = 28 * DAY

    def turn(self) -> None:
        self.ask("digest")
        status = self.ask("status")
        if not status or not (status["arrives_at"] or status["work_ends_at"]):
            self.set_off(status)
        self.ask("routine set --voyages 4")
        self.game.advance(self.absence)

    def set_off(self, status: dict[str, Any] | None) -> None:
        if self.rescue() or not status:
            return
        if status["phase"] != "docked":
            self.carry_on(status)
        elif not status["hits"] and (work := self.ask("work")) and work["options"]:
            self.ask("take 1 --yes")

    def ask(self, line: str) -> Any:
        return None if line.startswith("wait") else super().ask(line)


class Hauler(Bot):
    """Always at the prompt. Repairs, then takes the first row of `work`."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.idle_days = 0

    def turn(self) -> None:
        status = self.ask("status")
        if status and (status["arrives_at"] or status["work_ends_at"]):
            self.ask("wait")
        elif self.rescue() or not status:
            return
        elif status["phase"] != "docked":
            self.carry_on(status)
        elif not (status["hits"] and self.ask("repair --yes")):
            self.in_port(status)

    def in_port(self, status: dict[str, Any]) -> None:
        work = self.ask("work")
        if work and work["options"] and self.ask("take 1 --yes"):
            self.idle_days = 0
        elif work and work["better_port"] and (self.idle_days >= 3 or not work["posts_work"]):
            self.idle_days = 0
            self.ask(f'go "{work["better_port"]}" --yes')
        else:
            self.idle_days += 1


class Speculator(Hauler):
    """The hauler, with a dealer's skills, who also buys dear goods and holds out for a price."""

    captain = (
        "--scores 6,9,9,6,12,12 --level2 broker,trade_cargomaster,pilot_spacecraft --train broker"
    )
    kept_back = 400_000
    """For the month's bills and the next voyage."""
    least_ton_credits = 100_000
    least_lot_credits = 500_000
    """Buyers are scarce, and each hour of searching costs an hour of hauling."""
    most_lots = 3
    least_buyer_chance = 0.5

    def in_port(self, status: dict[str, Any]) -> None:
        if not self.idle_days:
            # The two searches run side by side.
            shopping = len(self.lots()) < self.most_lots and self.ask("market search")
            self.sell()
            if shopping and self.ask("wait market"):
                self.buy()
        super().in_port(status)

    def lots(self) -> list[dict[str, Any]]:
        """Its own, the dearest first."""
        lots = (lot for lot in (self.ask("cargo") or {"lots": []})["lots"] if lot["owned"])
        return sorted(lots, key=lambda lot: -lot["cost_credits"])

    def leads(self, side: str) -> list[dict[str, Any]]:
        market = self.ask("market") or {"leads": []}
        return [lead for lead in market["leads"] if lead["side"] == side]

    def quoted(self, lead: dict[str, Any], verb: str) -> Any:
        if lead["ton_credits"] is None and self.ask(f"haggle {lead['id']}"):
            self.ask("wait 6m")
        return self.ask(f"{verb} {lead['id']} --preview")

    def sell(self) -> None:
        """Only at the top price, unless what is left of the lot is not worth another search."""
        while unsold := (self.ask("market") or {}).get("unsold"):
            lot = next(lot for lot in self.lots() if lot["id"] in unsold)
            odds = self.ask(f"market buyers {lot['id']} --preview")
            if not odds or odds["chance"] < self.least_buyer_chance:
                return
            if not (self.ask(f"market buyers {lot['id']}") and self.ask("wait market")):
                return
            for lead in self.leads("buyer"):
                sale, margin = self.quoted(lead, "sell"), 0.05
                if lot["cost_credits"] < self.least_lot_credits / 2:
                    margin = -0.05
                if sale and sale["profit_credits"] > margin * sale["proceeds_credits"]:
                    self.ask(f"sell {lead['id']} --yes")
                else:
                    self.ask(f"market reject {lead['id']} --yes")

    def buy(self) -> None:
        """The one dearest lot that is legal at every market nearby."""
        cash = (self.ask("status") or {"cash_credits": 0})["cash_credits"] - self.kept_back
        worth = []
        for lead in self.leads("supplier"):
            odds = self.ask(f"market odds {lead['id']}")
            markets = odds["markets"] if odds else []
            if markets and all(m["legality"] == "legal" and m["buyer_chance"] for m in markets):
                ton = odds["landed_credits"]
                tons = min(lead["cargo_millitons"] // 1000, cash // ton)
                if ton >= self.least_ton_credits and tons * ton >= self.least_lot_credits:
                    worth.append((tons * ton, lead))
        if worth and (deal := self.quoted(lead := max(worth, key=itemgetter(0))[1], "buy")):
            tons = min(deal["cargo_millitons"] // 1000, cash // deal["landed_credits"])
            self.ask(f"buy {lead['id']} {max(1, tons)} --yes")


BOTS = Visitor, Hauler, Speculator


def play(kind: type[Bot], seed: int, seconds: int = YEAR) -> Outcome:
    with TemporaryDirectory() as folder:
        game = Game(Path(folder) / "bot.db", seed, encounters=True)
        try:
            return kind(game).play(seconds)
        finally:
            game.close()


def _listed(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts) or "none"


def report(name: str, outcomes: dict[int, Outcome]) -> None:
    years = list(outcomes.values())
    gains = sorted(year.gain / 1e6 for year in years)
    failed = [seed for seed, year in outcomes.items() if not year.solvent]
    print(f"{name}: solvent on {len(years) - len(failed)} of {len(years)}; not on {failed}")
    print(
        f"  gain in MCr: least {gains[0]:.2f}, tenth percentile {gains[len(gains) // 10]:.2f}, "
        f"median {statistics.median(gains):.2f}, mean {statistics.mean(gains):.2f}, "
        f"most {gains[-1]:.2f}"
    )
    print(f"  commands a year: {statistics.mean(year.commands for year in years):,.0f}")
    seen = ((code, sum(code in year.notices for year in years)) for code in LOSSES)
    print(f"  years with: {_listed(seen)}")
    print(f"  refusals: {_listed(sum((y.refusals for y in years), Counter()).most_common())}")
    for seed, year in outcomes.items():
        for fault in year.faults:
            print(f"  FAULT on seed {seed}: {fault}")


def main(*words: str) -> None:
    """Each word is a number of seeds or a bot's name."""
    named = {kind.__name__.lower(): kind for kind in BOTS}
    counts = [int(word) for word in words if word.isdecimal() and int(word)]
    if len(counts) > 1 or sum(word in named for word in words) + len(counts) < len(words):
        sys.exit(f"Give one number of seeds above 0, and any of: {', '.join(named)}")
    seeds, results = counts[0] if counts else USUAL_SEEDS, {}
    for kind in [named[word] for word in words if word in named] or BOTS:
        began = time.process_time()
        results[kind] = {seed: play(kind, seed) for seed in range(1, seeds + 1)}
        report(kind.__name__, results[kind])
        print(f"  {(time.process_time() - began) / seeds:.1f} s CPU a year", flush=True)
    if {Speculator, Hauler} <= results.keys():
        wins = sum(results[Speculator][s].gain > year.gain for s, year in results[Hauler].items())
        print(f"The speculator beats the hauler on {wins} of {seeds} seeds")
