"""A practice fight."""

from typing import Annotated

from shell.arguments.ships import class_argument, find_class
from shell.context import Context
from shell.screen.page import Page
from shell.screen.result import Change
from shell.syntax.declaration import STOPPED, Proposal, command
from shell.syntax.kinds import Count
from shell.wording.sentences import worded
from sim.core.facts import Refusal
from sim.encounters import drills
from sim.flight_plans.projection import Adrift


@worded
class OnlyInPractice(Refusal):
    """Drills are only for a practice universe, which cepheus play starts."""


class Drill(Change, frozen=True):
    opponent: str

    def describe(self, page: Page, will: str) -> None:
        page.say(f"You {will} fight a {self.opponent}. Nothing that happens is real.")
        page.next("combat")


@command("drill", topic="Combat", when=STOPPED, example="drill bodkin")
def drill(
    context: Context,
    opponent: Annotated[str, class_argument("any class in the catalogue")],
    *,
    skill: Annotated[int, Count("its crew's; by default 1", 0, 4, label="N")] = 1,
) -> Proposal[Drill]:
    """Start a practice fight, in a practice universe."""
    if not context.options.practice:
        raise OnlyInPractice
    if context.ship.system_id is None:
        raise Adrift
    built = find_class(opponent)
    return Proposal(
        Drill(built.name), lambda: drills.start(context.universe, context.ship, built, skill)
    )
