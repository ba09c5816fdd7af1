"""The kinds of way out for a stranded ship, and the terms on which one is offered."""

import enum

from msgspec import Struct

from sim.core.units import Credits, Seconds
from sim.flight_plans.rescue_steps import Help
from sim.flight_plans.step import Step


class RescueAction(enum.StrEnum):
    """The ways out other than calling for `Help`. All but `DEFER` are ordinary commands."""

    WAIT = "wait"
    REST = "rest"
    """Wait for a set time."""
    RECOVER = "recover"
    """Wait a day at a time, since the ship may fly before every hit is mended."""
    GO = "go"
    REPAIR = "repair"
    REPLACE = "replace"
    ASSIGN = "assign"
    HIRE = "hire"
    RECALL = "recall"
    SUCCEED = "succeed"
    END_LAYUP = "end_layup"
    RESPOND = "respond"
    FIGHT = "fight"
    REPORT = "report"
    SETTLE = "settle"
    PAY = "pay"
    BANKRUPTCY = "bankruptcy"
    DEFER = "defer"
    """Have the port's charges put on credit."""
    REINFORCE = "reinforce"


class RescueOption(Struct, frozen=True):
    """One way out for a stranded ship, with its price and its wait."""

    action: RescueAction | Help
    price: Credits = 0
    wait: Seconds = 0
    subject: str = ""
    """The system, installation or person that the option concerns."""
    further: Seconds = 0
    """How much longer it could be, after the wait, until the ship can fly."""
    duties: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    lien: Credits = 0
    """The amount that the option adds to the ship's lien, beyond its price."""

    @property
    def longest(self) -> Seconds:
        return self.wait + self.further
