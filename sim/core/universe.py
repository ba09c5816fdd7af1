"""The `Universe` that every operation is given: the time, the rules, the dice and the keys."""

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
    """The default uses located hits in a boarding fight, and attrition for a hit on the ship."""
    LOCATED = "located"
    ADD_ON = "add_on"
    QUICK = "quick"
    BEAST = "beast"
    ATTRITION = "attrition"


class Rules(Struct, frozen=True):
    """The settings that change how the game is played."""

    house_rules: bool = True
    """Whether house rules apply where the rulebook gives a rule no effect."""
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
        """The notices to send when the transaction commits."""

    def dice(self, purpose: str, subject: int) -> Dice:
        """Return dice for the subject's next attempt at a purpose, and count that attempt.

        Check every refusal before asking for them.
        """
        key = f"{purpose}:{subject}"
        attempts = Attempts.find(key) or Attempts.create(id=key)
        attempts.count += 1
        return Dice(self.secret, "attempt", key, attempts.count)

    def stream(self, *key: str | int) -> Dice:
        """Return dice that roll the same way each time for the same key. Nothing is stored."""
        return Dice(self.secret, "stream", *key)

    def skip_to(self, second: Seconds) -> None:
        """Have the clock jump ahead once this commits. Events on the way run in their turn."""
        stored = UniverseRow.only()
        stored.floor = max(stored.floor, second)
        stored.ceiling = max(stored.ceiling, second)

    @property
    def skipping_to(self) -> Seconds:
        """Return the second at which the skip in progress ends, or now if there is none."""
        return max(self.now, UniverseRow.only().floor)

    def skip_towards(self, second: Seconds) -> Seconds:
        """Skip part of the way to a second, and return the second reached.

        It goes a day or to the next event, whichever is further, so that a long skip can be stopped
        part way.
        """
        if upcoming := next_event():
            second = min(second, max(self.skipping_to + DAY, upcoming.due))
        self.skip_to(second)
        return second
