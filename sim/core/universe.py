"""What every operation is handed: the time, the dice and the keys."""

import enum

from msgspec import Struct

from keys.vault import Vault
from models.core import Attempts, UniverseRow, next_event
from sim.core.dice import Dice
from sim.core.facts import Report
from sim.core.units import DAY, Seconds


class Posted(Struct, frozen=True):
    """A stored notice, on its way to whoever is connected as its player."""

    player_id: int
    cursor: int
    time: Seconds
    report: Report


class WoundRules(enum.StrEnum):
    """How hits on people are resolved."""

    DEFAULT = "default"
    """Located in a boarding fight, and attrition for a hit on the ship."""
    LOCATED = "located"
    ADD_ON = "add_on"
    QUICK = "quick"
    BEAST = "beast"
    ATTRITION = "attrition"


class Rules(Struct, frozen=True):
    """The settings that change how the game is played."""

    house_rules: bool = True
    """Whether rules that the rulebook leaves without effect have ours."""
    wounds: WoundRules = WoundRules.DEFAULT
    encounters: bool = True
    """Whether background traffic troubles a ship that has not gone looking for it."""


class Universe:
    def __init__(self, secret: bytes, vault: Vault, rules: Rules, now: Seconds = 0) -> None:
        self.rules = rules
        self.secret = secret
        self.vault = vault
        self.now = now
        self.outbox: list[Posted] = []
        """Notices that leave when the transaction commits."""

    def dice(self, purpose: str, subject: int) -> Dice:
        """Dice for the subject's next attempt. Check every refusal before asking for them."""
        key = f"{purpose}:{subject}"
        attempts = Attempts.find(key) or Attempts.create(id=key)
        attempts.count += 1
        return Dice(self.secret, "attempt", key, attempts.count)

    def stream(self, *key: str | int) -> Dice:
        """Dice for something derived, which are the same however often they are asked for."""
        return Dice(self.secret, "stream", *key)

    def skip_to(self, second: Seconds) -> None:
        """Have the clock jump ahead once this commits. Events on the way run in their turn."""
        stored = UniverseRow.only()
        stored.floor = max(stored.floor, second)
        stored.ceiling = max(stored.ceiling, second)

    @property
    def skipping_to(self) -> Seconds:
        """The second at which any skip in progress ends."""
        return max(self.now, UniverseRow.only().floor)

    def skip_towards(self, second: Seconds) -> Seconds:
        """Skip a day, or on to the next event, so that a long skip can be stopped part way.

        Returns the second reached.
        """
        if upcoming := next_event():
            second = min(second, max(self.skipping_to + DAY, upcoming.due))
        self.skip_to(second)
        return second
