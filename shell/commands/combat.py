"""Vessel combat: the screen, the order, the controller, and the account afterwards."""

from typing import Annotated

from msgspec import Struct

from models.encounters import Fight
from shell.bridge import Bridge
from shell.commands.names import class_argument, find_class
from shell.commands.status import damage_list
from shell.screen.figures import game_time, money, percent, plural, span, words
from shell.screen.page import Page, Style
from shell.screen.result import Change, Result
from shell.syntax.declaration import DOCKED, FIGHTING, IN_COMMAND, LOST, STOPPED, Proposal, command
from shell.syntax.kinds import Choice, Count, Kind, Several, Suggestion, Unreadable
from shell.syntax.matching import matches
from shell.wording import deeds
from shell.wording.deeds import SHORT, SHORT_NAMES, Entry
from shell.wording.encounters import OUTCOMES
from shell.wording.sentences import worded
from sim.careers import cruises
from sim.combat import beliefs, orders
from sim.combat.rules import BANDS, Action, Reaction, station_of
from sim.combat.vessel import IDENTIFIED, Battle, Objective, Order, Status, Vessel
from sim.core.facts import Refusal
from sim.core.units import Credits, Seconds
from sim.encounters import drills, fights
from sim.ships import damage, magazine
from sim.voyage.reckoning import Adrift
from sim.worlds import atlas

AUTO, HOLD = "auto", "hold"
_GRAVE = {Action.OFFER_SURRENDER, Action.LAUNCH_ESCAPE_CRAFT}


@worded
class NoFightYet(Refusal):
    """You have not been in a fight."""


@worded
class NoSuchEnemy(Refusal):
    """Vessel {number} is not an enemy that is still fighting. See: combat"""

    number: int


@worded
class OnlyInPractice(Refusal):
    """Drills are only for a practice universe, which cepheus play starts."""


def _current(bridge: Bridge) -> tuple[Fight, Battle, int]:
    if (latest := fights.latest_of(bridge.captain)) is None:
        raise NoFightYet
    return latest[0], fights.battle_of(latest[0]), latest[1]


def _plating(vessel: Vessel) -> dict[str, tuple[int, int]]:
    return {
        name: (vessel.left(name), getattr(vessel.build, name))
        for name in ("hull", "structure", "armor")
    }


def _plating_text(plating: dict[str, tuple[int, int]]) -> str:
    return ", ".join(f"{name} {left}/{whole}" for name, (left, whole) in plating.items() if whole)


def _systems(vessel: Vessel) -> dict[str, int]:
    return {
        n: left for n in vessel.hits if n not in damage.PLATING and (left := vessel.uncovered(n))
    }


class Other(Struct, frozen=True):
    number: int
    name: str
    enemy: bool
    range: str | None
    sensed: str
    plating: dict[str, tuple[int, int]]
    """What is left, and the whole. Empty unless it is identified."""
    hits: dict[str, int]
    doing: str | None


def _other(battle: Battle, index: int, number: int) -> Other:
    me, seen = battle.vessels[index], beliefs.as_seen(battle, index, number)
    total, enemy = me.sensed.get(number, 0), number in me.ranges
    size = (
        beliefs.SIZE_CLASSES[beliefs.size_class(seen.build.tons)]
        if total >= beliefs.APPROXIMATE
        else "size unknown"
    )
    known = total >= IDENTIFIED
    doing = "offers to surrender" if seen.offered_surrender else "running" if seen.fleeing else None
    return Other(
        *(number + 1, seen.name, enemy, BANDS[me.ranges[number]].id if enemy else None),
        sensed=f"{seen.build.tons:,} t, {plural(len(seen.build.mounts), 'mount')}"
        if known
        else size,
        plating=_plating(seen) if known else {},
        hits=_systems(seen),
        doing="boarding action" if battle.is_grappled(number) else doing,
    )


class OrderView(Struct, frozen=True):
    target: int
    actions: tuple[Action, ...]
    reactions: tuple[Reaction, ...]

    @property
    def text(self) -> str:
        return " ".join(SHORT[action] for action in self.actions) or HOLD


def _view(order: Order) -> OrderView:
    return OrderView(order.target + 1, order.actions, order.reactions)


class Combat(Result, frozen=True):
    turn: int
    due_at: Seconds
    plating: dict[str, tuple[int, int]]
    hits: dict[str, int]
    thrust: float
    initiative: int
    ammunition: dict[str, int]
    vessels: list[Other]
    missiles: list[int]
    """The turn in which each that is bound for you will strike."""
    last_turn: list[Entry]
    order: OrderView | None
    """What you have submitted."""
    default_order: OrderView
    controller_order: OrderView
    objective: Objective
    success_chance: float
    escape_chance: float
    legal: list[Action]

    def show(self, page: Page) -> None:
        calendar = page.calendar
        left = span(max(0, self.due_at - calendar.now) / (calendar.rate or 1))
        page.heading(f"Turn {self.turn}: {left} left" if calendar.rate else f"Turn {self.turn}")
        for entry in self.last_turn:
            page.bullet(" ", f"{entry.vessel}: {entry.text}.")
        page.field("You", f"{_plating_text(self.plating)}; Thrust {self.thrust:g}")
        if self.hits:
            page.field("Damage", damage_list(self.hits))
        if self.ammunition:
            page.items("Rounds", (f"{n} {words(name)}" for name, n in self.ammunition.items()))
        for other in self.vessels:
            facts = [
                f"{words(other.range)} range" if other.range else "on your side",
                other.sensed * other.enemy,
            ]
            facts += [_plating_text(other.plating), damage_list(other.hits), other.doing or ""]
            page.field(f"[{other.number}]", f"{other.name}: {'; '.join(filter(None, facts))}")
        if self.missiles:
            now = self.missiles.count(self.turn)
            page.warn(f"{plural(len(self.missiles), 'missile')} incoming, {now} this turn.")
        odds = f"{self.objective} {percent(self.success_chance)}, " * (
            self.objective is not Objective.ESCAPE
        )
        page.field("Odds", f"{odds}escape {percent(self.escape_chance)}")
        if self.order:
            page.field("Order", f"{self.order.text}, against [{self.order.target}]")
        else:
            page.field("Auto", f"{self.controller_order.text} (if you give no order)")
            page.field("Safe", f"{self.default_order.text} (act alone gives this)")
        page.items("Can", (SHORT[action] for action in self.legal))
        page.next("act ACTIONS, or wait")


@command("combat", topic="Combat", when=FIGHTING, example="combat")
def show_combat(bridge: Bridge) -> Combat:
    """Show the fight, and the time left to give this turn's order.

    A turn is 1,000 game seconds. If you give no order, or are not connected, your controller
    gives one. See: help fighting
    """
    fight, battle, index = _current(bridge)
    me, advice = battle.vessels[index], fights.advice(bridge.universe, fight, battle, index)
    target = me.order.target if me.order else battle.enemies(index)[0]
    present = (i for i, each in enumerate(battle.vessels) if i != index and each.is_fighting)
    legal = (
        a for a in SHORT if not orders.hitch_in(battle, index, target, a) and orders.manned(me, [a])
    )
    return Combat(
        *(
            battle.turn,
            fight.due or 0,
            _plating(me),
            _systems(me),
            me.thrust,
            me.initiative,
            me.ammunition,
        ),
        vessels=[_other(battle, index, number) for number in present],
        missiles=[each.strikes for each in battle.missiles if each.target == index],
        last_turn=deeds.account(
            battle, index, (d for d in battle.deeds if d.turn == battle.turn - 1)
        ),
        order=_view(me.order) if me.order else None,
        default_order=_view(orders.conservative(battle, index)),
        controller_order=_view(advice.order),
        objective=me.objective,
        success_chance=advice.success,
        escape_chance=advice.escape,
        legal=list(legal),
    )


class _Actions(Kind):
    name = "actions"
    greedy = True

    def read(self, text: str) -> list[str]:
        chosen = []
        for word in text.replace(",", " ").split():
            found = matches(word, [*SHORT_NAMES, AUTO, HOLD]) or [
                SHORT[Action(a)] for a in matches(word, list(Action))
            ]
            if len(found) != 1:
                raise Unreadable("some of: " + ", ".join(found or [*SHORT_NAMES, AUTO, HOLD]))
            chosen += found
        if len(chosen) > 1 and AUTO in chosen:
            raise Unreadable(f"{AUTO} by itself")
        return chosen

    def fixed(self) -> list[Suggestion]:
        named = [(name, words(action)) for name, action in SHORT_NAMES.items()]
        return [*named, (HOLD, "do nothing else"), (AUTO, "leave it to the controller")]


class Ordered(Change, frozen=True):
    turn: int
    order: OrderView | None
    dropped: list[Action]
    """From the earlier order, for want of a hand."""

    def tell(self, page: Page, will: str) -> None:
        if self.order is None:
            return page.say(f"The controller {will} give the order for turn {self.turn}.")
        page.say(f"Turn {self.turn} {will} be: {self.order.text}, against [{self.order.target}].")
        if self.dropped:
            page.say(f"No hand is left to {', '.join(SHORT[action] for action in self.dropped)}.")
        if _GRAVE & {*self.order.actions}:
            page.warn("That can lose you the ship.")
        return None


@command("act", topic="Combat", when=FIGHTING, example="act fire close")
def act(
    bridge: Bridge,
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

    With hold, only the actions that you name are taken. With auto, the controller decides.
    """
    fight, battle, index = _current(bridge)
    me, named = battle.vessels[index], actions or []
    if turn not in (None, battle.turn):
        raise fights.TurnIsOver(battle.turn)
    if AUTO in named:
        return Proposal(Ordered(battle.turn, None, []), lambda: fights.submit(fight, index, None))
    base = me.order or orders.conservative(battle, index)
    if target is not None and target - 1 not in battle.enemies(index):
        raise NoSuchEnemy(target)
    wanted = [SHORT_NAMES[name] for name in named if name != HOLD]
    aimed_at = base.target if target is None else target - 1
    order = orders.amended(
        battle,
        index,
        Order(aimed_at, () if HOLD in named else base.actions, tuple(react or base.reactions)),
        wanted,
    )
    if Action.ATTACK in order.actions and battle.vessels[aimed_at].offered_surrender:
        cruises.check_target(bridge.captain.id, "surrendering")
    stations = set(map(station_of, order.actions))
    dropped = [a for a in base.actions if HOLD not in named and station_of(a) not in stations]
    result = Ordered(battle.turn, _view(order), dropped)
    return Proposal(
        result, lambda: fights.submit(fight, index, order), grave=bool(_GRAVE & {*wanted})
    )


class CombatLog(Result, frozen=True):
    rows_field = "entries"
    system: str
    began_at: Seconds
    outcome: str | None
    entries: list[Entry]

    def show(self, page: Page) -> None:
        page.heading(f"The fight in {self.system}, {game_time(self.began_at)}")
        for before, entry in zip([None, *self.entries], self.entries, strict=False):
            label = "" if before and before.turn == entry.turn else str(entry.turn)
            page.field(label, f"{entry.vessel}: {entry.text}.", 3)
        page.say(OUTCOMES[self.outcome] if self.outcome else "It is not over.", Style.HEADING)


@command("combat log", topic="Combat", example="combat log")
def combat_log(bridge: Bridge) -> CombatLog:
    """Read the account of your latest fight, turn by turn."""
    fight, battle, index = _current(bridge)
    over, me = fight.combatants[index].settled, battle.vessels[index]
    # A vessel that has left sees no more of it.
    left = next(
        (d.turn for d in battle.deeds if (d.actor, d.what) == (index, me.status)), battle.turn
    )
    seen = (deed for deed in battle.deeds if me.status is Status.FIGHTING or deed.turn <= left)
    outcome = fights.outcome_for(battle, index) if over else None
    return CombatLog(
        atlas.system(fight.system_id).name, fight.began, outcome, deeds.account(battle, index, seen)
    )


class Controller(Result, frozen=True):
    objective: Objective
    threshold_percent: int

    def show(self, page: Page) -> None:
        if self.objective is Objective.ESCAPE:
            return page.say("The controller always tries to withdraw.")
        aim = f"{self.objective} an enemy while it has a {self.threshold_percent}% chance"
        return page.say(f"The controller fights to {aim}, and otherwise tries to withdraw.")


@command("controller", topic="Combat", example="controller")
def show_controller(bridge: Bridge) -> Controller:
    """Show how your ship fights when you give no order."""
    ship = bridge.ship
    if bridge.situation in FIGHTING:
        _, battle, index = _current(bridge)
        return Controller(battle.vessels[index].objective, ship.threshold)
    return Controller(Objective(ship.objective), ship.threshold)


@command(
    "controller set",
    topic="Combat",
    when=IN_COMMAND - LOST,
    example="controller set capture --threshold 60",
)
def set_controller(
    bridge: Bridge,
    objective: Annotated[Objective | None, Choice("what to fight for", Objective)] = None,
    *,
    threshold: Annotated[
        int | None, Count("the least chance; by default 70", 0, 100, label="PERCENT")
    ] = None,
) -> Proposal[Controller]:
    """Set what your ship fights for, and the risk that it takes.

    The objective is for the fight in hand, and for whenever you are attacked. A fight that you
    choose has the objective that you chose it for.
    """
    was = show_controller(bridge)
    result = Controller(
        objective or was.objective, was.threshold_percent if threshold is None else threshold
    )

    def commit() -> None:
        bridge.ship.objective = objective or bridge.ship.objective
        bridge.ship.threshold = result.threshold_percent
        if bridge.situation in FIGHTING:
            fight, battle, index = _current(bridge)
            battle.vessels[index].objective, battle.vessels[index].threshold = (
                result.objective,
                result.threshold_percent,
            )
            fights.store(fight, battle)

    return Proposal(result, commit)


class Drill(Change, frozen=True):
    opponent: str

    def tell(self, page: Page, will: str) -> None:
        page.say(f"You {will} fight a {self.opponent}. Nothing that happens is real.")
        page.next("combat")


@command("drill", topic="Combat", when=STOPPED, example="drill bodkin")
def drill(
    bridge: Bridge,
    opponent: Annotated[str, class_argument("any class in the catalogue")],
    *,
    skill: Annotated[int, Count("its crew's; by default 1", 0, 4, label="N")] = 1,
) -> Proposal[Drill]:
    """Start a practice fight, in a practice universe."""
    if not bridge.policy.practice:
        raise OnlyInPractice
    if bridge.ship.system_id is None:
        raise Adrift
    built = find_class(opponent)
    return Proposal(
        Drill(built.name), lambda: drills.start(bridge.universe, bridge.ship, built, skill)
    )


class Rearmed(Change, frozen=True):
    rounds: dict[str, int]
    price_credits: Credits

    def tell(self, page: Page, will: str) -> None:
        load = ", ".join(plural(count, words(name)) for name, count in self.rounds.items())
        page.say(f"You {will} take on {load}, for {money(self.price_credits)}.")


@command("ammunition buy", topic="Combat", when=DOCKED, example="ammunition buy")
def buy_ammunition(bridge: Bridge) -> Proposal[Rearmed]:
    """Fill the magazines, at a port that sells ordnance."""
    rounds = magazine.quote(bridge.ship)
    return Proposal(
        Rearmed(rounds, magazine.price_of(rounds)),
        lambda: magazine.fill(bridge.universe, bridge.ship),
    )
