"""The base classes of the bots. Only the scoring reads more than commands and their JSON."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from tests.support.following import way_out
from tests.support.game import Game

DAY = 86_400
Data = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    """The result of one bot's year."""

    gain: int
    """The rise in net worth, in credits. Ships and unsold goods count at cost."""
    solvent: bool
    """Whether it never defaulted on the ship, and ended with nothing overdue and no net debt."""
    began: int
    """The game second at which it was equipped for its trade, and its year began."""
    income: Counter[str]
    """The net credits received under each kind of journal entry, where that is positive."""
    commands: int
    notices: Counter[str]
    refusals: Counter[str]
    faults: list[str]

    @property
    def makes_a_living(self) -> bool:
        return self.solvent and self.gain > 0


def has_alert(status: Data, code: str) -> bool:
    return any(alert["code"] == code for alert in status["alerts"])


class Bot:
    captain = ""
    """The options for `captain create`."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.commands = 0
        self.refusals: Counter[str] = Counter()
        self.error: Data = {}

    def ask(self, line: str) -> Any:
        """Run a command and return its data. If it is refused, set `error` and return None."""
        self.commands += 1
        envelope = self.game.envelope(line)
        if envelope["ok"]:
            return envelope["data"]
        self.error = envelope["error"]
        self.refusals[f"{line.split()[0]}: {self.error['code']}"] += 1
        return None

    def insist(self, line: str) -> Any:
        """Run a command as `ask` does, but confirm it and acknowledge every warning."""
        answer = self.ask(f"{line} --yes")
        if answer is None and self.error["code"] == "unacknowledged":
            return self.ask(f"{line} --yes --ack {self.error['numbers']}")
        return answer

    def prepare(self) -> None:
        """Do whatever must come before the year that is scored."""

    def turn(self) -> None:
        """Look at the situation, and give the next commands."""
        raise NotImplementedError

    def step(self) -> None:
        """Take turns until game time passes, or skip a day if three turns pass none."""
        before = self.game.now
        for _ in range(3):  # one turn may give an order, and the next wait for it
            self.turn()
            if self.game.now > before:
                return
        self.game.advance(DAY)  # whatever was refused, the year goes on

    def play(self, seconds: int) -> Outcome:
        """Create a captain, prepare, play for this many game seconds, and return the outcome."""
        game = self.game
        game.enlist(options=self.captain)
        self.prepare()
        began = game.now
        opening = game.run("accounts")["net_worth_credits"]
        entries_before = len(game.journal())
        notices_before = len(game.notices)
        self.commands = 0
        while game.now < began + seconds:
            self.step()
        books = game.envelope("accounts").get("data")
        notices = Counter(game.codes()[notices_before:])
        worth = books["net_worth_credits"] if books else 0
        behind = not books or books["overdue"] or books["arrears_credits"]
        faults = [str(fault.report()) for fault in game.faults()]
        faults += [refusal for refusal in self.refusals if refusal.endswith(": internal")]
        solvent = worth >= 0 and not behind and not notices["in_default"]
        gain = (worth - opening) * seconds // (game.now - began)  # the last voyage may overrun
        income: Counter[str] = Counter()
        for entry in game.journal()[entries_before:]:
            if entry["account"] == "liquid":
                income[entry["kind"]] += entry["amount_credits"]
        return Outcome(
            gain=gain,
            solvent=solvent,
            began=began,
            income=+income,
            commands=self.commands,
            notices=notices,
            refusals=self.refusals,
            faults=faults,
        )

    def carry_on(self, status: Data) -> None:
        """Get a ship that has stopped in space moving again."""
        if not (status["hold"] and self.ask("plan resume")) and not self.ask("go --tasks --yes"):
            self.ask("go port --yes")

    def mend(self, status: Data) -> bool:
        """Start the repair or replacement that `status` advises, and return whether one began.

        Only a destroyed hold is worth a voyage to the yard at Sol, which also returns True.
        """
        if has_alert(status, "needs_repair") and self.ask("repair --yes"):
            return True
        destroyed = [
            a["facts"]["installation"] for a in status["alerts"] if a["code"] == "needs_replacing"
        ]
        if any(self.ask(f"replace {name} --reconditioned --yes") for name in destroyed):
            return True
        return bool("hold" in destroyed and status["system"] != "Sol" and self.insist("go Sol"))

    def rescue(self) -> bool:
        """Follow the advice of `rescue`, and return whether it had any."""
        if not (advice := self.ask("rescue")) or not advice["exits"]:
            return False
        for line in way_out(advice, self.ask):
            self.insist(line)
        return True


class Regular(Bot):
    """A bot that is always at the prompt. It leaves fights to the controller, and repairs first."""

    def turn(self) -> None:
        status = self.ask("status")
        if status and status["peril"] == "combat":
            self.fight()
        elif status and _is_busy(status):
            self.ask("wait")
        elif status and status["phase"] != "docked" and status["peril"] == "none":
            self.in_space(status)
        elif self.rescue() or not status:
            return
        elif not self.mend(status):
            self.in_port(status)

    def fight(self) -> None:
        self.ask("wait")

    def in_space(self, status: Data) -> None:
        if not self.rescue():
            self.carry_on(status)

    def in_port(self, status: Data) -> None:
        raise NotImplementedError


def _is_busy(status: Data) -> bool:
    working = status["arrives_at"] or status["work_ends_at"]
    return status["peril"] == "encounter" or bool(working and status["peril"] == "none")


class Dealer(Bot):
    """A bot that sells its own goods."""

    least_buyer_chance = 0.5

    def lots(self) -> list[Data]:
        """Return the lots that the captain owns, the most costly first."""
        lots = (lot for lot in (self.ask("cargo") or {"lots": []})["lots"] if lot["owned"])
        return sorted(lots, key=lambda lot: -lot["cost_credits"])

    def leads(self, side: str) -> list[Data]:
        market = self.ask("market") or {"leads": []}
        return [lead for lead in market["leads"] if lead["side"] == side]

    def quoted(self, lead: Data, verb: str) -> Any:
        """Haggle if the lead has no quote yet, and return the preview of `verb`: buy or sell."""
        if lead["ton_credits"] is None and self.ask(f"haggle {lead['id']}"):
            self.ask("wait 6m")
        return self.ask(f"{verb} {lead['id']} --preview")

    def is_fair(self, lot: Data, sale: Data) -> bool:
        return True

    def sell(self) -> None:
        while unsold := (self.ask("market") or {}).get("unsold"):
            lot = next(lot for lot in self.lots() if lot["id"] in unsold)
            odds = self.ask(f"market buyers {lot['id']} --preview")
            if not odds or odds["chance"] < self.least_buyer_chance:
                return
            if not (self.ask(f"market buyers {lot['id']}") and self.ask("wait market")):
                return
            for lead in self.leads("buyer"):
                if (sale := self.quoted(lead, "sell")) and self.is_fair(lot, sale):
                    self.ask(f"sell {lead['id']} --yes")
                else:
                    self.ask(f"market reject {lead['id']} --yes")
