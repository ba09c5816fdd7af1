"""Bots that haul freight and speculate."""

from operator import itemgetter
from typing import Any

from bench.bots.bot import DAY, Bot, Data, Dealer, Regular


class Visitor(Bot):
    """A bot that logs in once a real day, does what the screens advise, and never waits."""

    absence = 28 * DAY

    def turn(self) -> None:
        self.ask("digest")
        status = self.ask("status")
        if not status or not (status["arrives_at"] or status["work_ends_at"]):
            self.set_off(status)
        self.ask("routine set --voyages 4")
        self.game.advance(self.absence)

    def set_off(self, status: Data | None) -> None:
        if self.rescue() or not status:
            return
        if status["phase"] != "docked":
            self.carry_on(status)
        elif not self.mend(status) and (work := self.ask("work")) and work["options"]:
            self.ask("take 1 --yes")

    def ask(self, line: str) -> Any:
        return None if line.startswith("wait") else super().ask(line)


class Hauler(Regular):
    """A bot that takes the first row of `work`."""

    idle_days = 0

    def in_port(self, status: Data) -> None:
        work = self.ask("work")
        if work and work["options"] and self.ask("take 1 --yes"):
            self.idle_days = 0
        elif work and work["better_port"] and (self.idle_days >= 3 or not work["posts_work"]):
            self.idle_days = 0
            self.ask(f'go "{work["better_port"]}" --yes')
        else:
            self.idle_days += 1


class Speculator(Hauler, Dealer):
    """A hauler with a dealer's skills, who also buys costly goods and holds out for a price."""

    captain = (
        "--scores 6,9,9,6,12,12 --level2 broker,trade_cargomaster,pilot_spacecraft --train broker"
    )
    kept_back = 400_000
    """The credits that it keeps for the month's bills and the next voyage."""
    least_ton_credits = 100_000
    least_lot_credits = 500_000
    """The cost of the smallest lot worth buying.

    Each search for a buyer takes time from hauling.
    """
    most_lots = 3

    def in_port(self, status: Data) -> None:
        if not self.idle_days:
            # The two searches run side by side.
            shopping = len(self.lots()) < self.most_lots and self.ask("market search")
            self.sell()
            if shopping and self.ask("wait market"):
                self.buy()
        super().in_port(status)

    def is_fair(self, lot: Data, sale: Data) -> bool:
        """Return whether a sale makes over 5%.

        What is left of a lot may lose up to 5%, if it is not worth another search.
        """
        margin = -0.05 if lot["cost_credits"] < self.least_lot_credits / 2 else 0.05
        return bool(sale["profit_credits"] > margin * sale["proceeds_credits"])

    def buy(self) -> None:
        """Buy the one most costly lot that is legal at every market nearby."""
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
