"""Giving a turn's order, or leaving it to the controller."""

from typing import Annotated

from shell.commands.combat.combat import OrderView, current_fight, order_view
from shell.context import Context
from shell.screen.figures import words
from shell.screen.page import Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import FIGHTING, IN_COMMAND, LOST, Proposal, command
from shell.syntax.kinds import ArgumentKind, Choice, Count, Several, Suggestion, Unreadable
from shell.syntax.matching import matches
from shell.wording.combat_log import ACTION_WORDS, ACTIONS_BY_WORD, HOLD
from shell.wording.sentences import worded
from sim.careers import cruises
from sim.combat import orders
from sim.combat.rules import Action, Reaction, station_of
from sim.combat.vessel import Objective, Order
from sim.core.facts import Refusal
from sim.encounters import fights

AUTO = "auto"
_RISK_THE_SHIP = {Action.OFFER_SURRENDER, Action.LAUNCH_ESCAPE_CRAFT}


@worded
class NoSuchEnemy(Refusal):
    """Vessel {number} is not an enemy that is still fighting. See: combat"""

    number: int


class _Actions(ArgumentKind):
    name = "actions"
    greedy = True

    def read(self, text: str) -> list[str]:
        chosen = []
        for word in text.replace(",", " ").split():
            found = matches(word, [*ACTIONS_BY_WORD, AUTO, HOLD]) or [
                ACTION_WORDS[Action(a)] for a in matches(word, list(Action))
            ]
            if len(found) != 1:
                raise Unreadable("some of: " + ", ".join(found or [*ACTIONS_BY_WORD, AUTO, HOLD]))
            chosen += found
        if AUTO in chosen and HOLD in chosen:
            raise Unreadable(f"{AUTO} or {HOLD}, but not both")
        return chosen

    def fixed(self) -> list[Suggestion]:
        named = [(name, words(action)) for name, action in ACTIONS_BY_WORD.items()]
        return [*named, (HOLD, "do nothing else"), (AUTO, "the controller's order")]


class Ordered(Change, frozen=True):
    turn: int
    order: OrderView | None
    dropped: list[Action]
    """The actions of the earlier order that are dropped, because nobody is free to take them."""

    def describe(self, page: Page, will: str) -> None:
        if self.order is None:
            return page.say(f"The controller {will} give the order for turn {self.turn}.")
        page.say(f"Turn {self.turn} {will} be: {self.order.text}, against [{self.order.target}].")
        self.order.show_reactions(page)
        if self.dropped:
            page.say(
                f"No hand is left to {', '.join(ACTION_WORDS[action] for action in self.dropped)}."
            )
        if _RISK_THE_SHIP & {*self.order.actions}:
            page.warn("That can lose you the ship.")
        return None


@command("act", topic="Combat", when=FIGHTING, example="act fire close")
def act(
    context: Context,
    actions: Annotated[
        list[str] | None, _Actions("such as fire close aim; hold clears the rest")
    ] = None,
    *,
    target: Annotated[int | None, Count("by its number; by default the nearest", label="N")] = None,
    react: Annotated[
        list[Reaction] | None, Several("the reactions to use, in order", Choice("", Reaction))
    ] = None,
    turn: Annotated[int | None, Count("refuse if this turn is over", label="N")] = None,
) -> Proposal[Ordered]:
    """Give or amend this turn's order.

    It starts from the safe order, and each action takes the place of whatever its station was to
    do. The pilot can evade, aim or run; the astrogator close, open or jump; sensors lock, jam or
    inspect; the captain coordinate, rally, accept, surrender or abandon, or fill an empty post.

    With hold, only the actions that you name are taken. With auto, it starts from the controller's
    order, and auto by itself leaves the turn to the controller.

    The reactions are point_defense, dodge, fire_sand, trigger_nuclear_damper and
    trigger_meson_screen. By default all are used, in that order. See: help fighting
    """
    fight, battle, index = current_fight(context)
    me, named = battle.vessels[index], actions or []
    if turn not in (None, battle.turn):
        raise fights.TurnIsOver(battle.turn)
    if named == [AUTO] and target is None and react is None:
        return Proposal(
            Ordered(battle.turn, order=None, dropped=[]), lambda: fights.submit(fight, index, None)
        )
    base = me.order or orders.conservative(battle, index)
    if AUTO in named:
        base = fights.advice_for(battle, index).order
    if target is not None and target - 1 not in battle.enemies(index):
        raise NoSuchEnemy(target)
    wanted = [ACTIONS_BY_WORD[name] for name in named if name in ACTIONS_BY_WORD]
    aimed_at = base.target if target is None else target - 1
    order = orders.amended(
        battle,
        index,
        Order(aimed_at, () if HOLD in named else base.actions, tuple(react or base.reactions)),
        wanted,
    )
    if Action.ATTACK in order.actions and battle.vessels[aimed_at].offered_surrender:
        cruises.check_target(context.captain.id, "surrendering")
    stations = set(map(station_of, order.actions))
    dropped = [a for a in base.actions if HOLD not in named and station_of(a) not in stations]
    result = Ordered(battle.turn, order_view(order), dropped)
    return Proposal(
        result, lambda: fights.submit(fight, index, order), confirm=bool(_RISK_THE_SHIP & {*wanted})
    )


class Controller(Result, frozen=True):
    objective: Objective
    threshold_percent: int

    def show(self, page: Page) -> None:
        if self.objective is Objective.ESCAPE:
            return page.say("The controller always tries to withdraw.")
        aim = f"{self.objective} an enemy while its chance to win is {self.threshold_percent}%"
        return page.say(f"The controller fights to {aim} or more. Otherwise it withdraws.")


@command("controller", topic="Combat", example="controller")
def show_controller(context: Context) -> Controller:
    """Show how your ship fights when you give no order."""
    ship = context.ship
    if context.situation in FIGHTING:
        _, battle, index = current_fight(context)
        return Controller(battle.vessels[index].objective, ship.threshold)
    return Controller(Objective(ship.objective), ship.threshold)


@command(
    "controller set",
    topic="Combat",
    when=IN_COMMAND - LOST,
    example="controller set capture --threshold 60",
)
def set_controller(
    context: Context,
    objective: Annotated[Objective | None, Choice("what to fight for", Objective)] = None,
    *,
    threshold: Annotated[
        int | None, Count("the least chance to win; by default 70", 0, 100, label="PERCENT")
    ] = None,
) -> Proposal[Controller]:
    """Set what your ship fights for, and the risk that it takes.

    The objective is for the fight in hand, and for whenever you are attacked. A fight that you
    choose has the objective that you chose it for.
    """
    was = show_controller(context)
    result = Controller(
        objective or was.objective, was.threshold_percent if threshold is None else threshold
    )

    def commit() -> None:
        context.ship.objective = objective or context.ship.objective
        context.ship.threshold = result.threshold_percent
        if context.situation in FIGHTING:
            fight, _, index = current_fight(context)
            fights.set_aims(
                context.universe, fight, index, result.objective, result.threshold_percent
            )

    return Proposal(result, commit)
