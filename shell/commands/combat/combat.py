"""The combat screen, and the account of a fight."""

from msgspec import Struct

from models.encounters import Fight
from shell.context import Context
from shell.screen.figures import game_time, percent, plural, words
from shell.screen.page import Page, Style
from shell.screen.result import Result
from shell.syntax.declaration import FIGHTING, command
from shell.wording import combat_log
from shell.wording.combat_log import ACTION_WORDS, CombatLogRow
from shell.wording.encounters import OUTCOMES
from shell.wording.sentences import worded
from sim.combat import beliefs, orders
from sim.combat.rules import BANDS, Action, Reaction, reactions_for
from sim.combat.vessel import IDENTIFIED, Battle, Objective, Order, Vessel
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.encounters import fights
from sim.ships import damage
from sim.worlds import atlas


@worded
class NoFightYet(Refusal):
    """You have not been in a fight."""


def current_fight(context: Context) -> tuple[Fight, Battle, int]:
    """Return the captain's latest fight, its battle, and their vessel's index. It may be over."""
    if (latest := fights.latest_of(context.captain)) is None:
        raise NoFightYet
    fight, index = latest
    return fight, fights.battle_of(fight), index


def _plating(vessel: Vessel) -> dict[str, tuple[int, int]]:
    return {
        name: (vessel.left(name), getattr(vessel.build, name))
        for name in ("hull", "structure", "armor")
    }


def _plating_text(plating: dict[str, tuple[int, int]]) -> str:
    return ", ".join(f"{name} {left}/{whole}" for name, (left, whole) in plating.items() if whole)


def _hits_text(hits: dict[str, int]) -> str:
    return ", ".join(
        f"{combat_log.hit_location_text(name)} {damage.state(name, n)}" for name, n in hits.items()
    )


def _system_hits(vessel: Vessel) -> dict[str, int]:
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
    """The points left and in full, of hull, structure and armor. Empty until it is identified."""
    hits: dict[str, int]
    doing: str
    """What the vessel is doing: fighting, running, grappled or yielding."""

    @property
    def text(self) -> str:
        where = f"{words(self.range)} range" if self.range else "on your side"
        facts = f"{where}{combat_log.DOINGS[self.doing]}", self.sensed
        state = _plating_text(self.plating), _hits_text(self.hits)
        return f"{self.name}: {'; '.join(filter(None, (*facts, *state)))}"


def _other(battle: Battle, index: int, number: int) -> Other:
    """Describe the vessel at index `number` as the vessel at `index` senses it."""
    me, seen = battle.vessels[index], beliefs.as_seen(battle, index, number)
    total, enemy = me.sensed.get(number, 0), number in me.ranges
    size = (
        beliefs.SIZE_CLASSES[beliefs.size_class(seen.build.tons)]
        if total >= beliefs.APPROXIMATE
        else "size unknown"
    )
    known = total >= IDENTIFIED
    return Other(
        number=number + 1,
        name=seen.name,
        enemy=enemy,
        range=BANDS[me.ranges[number]].id if enemy else None,
        sensed=f"{seen.build.tons:,} t, {plural(len(seen.build.mounts), 'mount')}"
        if known
        else size,
        plating=_plating(seen) if known else {},
        hits=_system_hits(seen),
        doing=beliefs.doing(battle, number),
    )


class OrderView(Struct, frozen=True):
    target: int
    actions: tuple[Action, ...]
    reactions: tuple[Reaction, ...]

    @property
    def text(self) -> str:
        return combat_log.order_text(self.actions)

    def show_reactions(self, page: Page) -> None:
        """Show the reactions, unless they are the default ones."""
        if self.reactions != tuple(Reaction):
            page.items("React", self.reactions)


def order_view(order: Order) -> OrderView:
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
    """The turn in which each incoming missile will strike."""
    surrender_offered: bool
    """Whether the ship offered to surrender last turn. The offer binds through this one."""
    last_turn: list[CombatLogRow]
    order: OrderView | None
    """The order that the captain has given for this turn, or None."""
    default_order: OrderView
    controller_order: OrderView
    objective: Objective
    win_chance: float
    capture_chance: float
    escape_chance: float
    legal: list[Action]
    programs_down: bool
    """Whether radiation has stopped the combat programs for this turn."""

    def show(self, page: Page) -> None:
        page.heading(f"Turn {self.turn}, {combat_log.time_left(self.due_at, page.calendar)}")
        for number, entry in enumerate(self.last_turn):
            page.field("" if number else "Last", f"{entry.vessel} {entry.text}.")
        thrust = f"{self.thrust:g} G" if self.thrust else "no thrust"
        quickness = f"init {self.initiative}, {plural(reactions_for(self.initiative), 'reaction')}"
        page.field("You", f"{_plating_text(self.plating)}; {thrust}; {quickness}")
        if self.hits:
            page.field("", _hits_text(self.hits))
        if self.ammunition:
            page.items("Rounds", (plural(n, words(name)) for name, n in self.ammunition.items()))
        for other in self.vessels:
            page.field(f"[{other.number}]", other.text)
        if self.missiles:
            now = self.missiles.count(self.turn)
            page.warn(f"{plural(len(self.missiles), 'missile')} incoming, {now} this turn.")
        if self.programs_down:
            page.warn("Radiation has stopped your combat programs for this turn.")
        if self.surrender_offered:
            page.warn("Your offer to surrender can still be taken this turn, whatever you order.")
        capture_odds = ""
        if self.objective is Objective.CAPTURE:
            capture_odds = f"capture {percent(self.capture_chance)}, "
        odds = f"win {percent(self.win_chance)}, {capture_odds}escape {percent(self.escape_chance)}"
        unknown = any(other.enemy and not other.plating for other in self.vessels)
        page.field("Odds", f"{odds} (a guess)" if unknown else odds)
        page.items("Can", (ACTION_WORDS[action] for action in self.legal))
        if self.order:
            page.field("Order", f"{self.order.text}, against [{self.order.target}]")
            self.order.show_reactions(page)
        else:
            page.field("Safe", f"{self.default_order.text} (act amends this)")
            page.field("Auto", f"{self.controller_order.text} (if you do nothing)")
        page.next("wait" if self.order else "act ACTIONS, or wait")


@command("combat", topic="Combat", when=FIGHTING, example="combat")
def show_combat(context: Context) -> Combat:
    """Show the fight, and the time left to give this turn's order.

    A turn is 1,000 game seconds. If you give no order, or are not connected, your controller
    gives one. See: help fighting
    """
    fight, battle, index = current_fight(context)
    me, advice = battle.vessels[index], fights.advice_for(battle, index)
    target = me.order.target if me.order else battle.enemies(index)[0]
    present = (i for i, each in enumerate(battle.vessels) if i != index and each.is_fighting)
    legal = (
        a
        for a in ACTION_WORDS
        if not orders.obstacle_to(battle, index, target, a) and orders.manned(me, [a])
    )
    return Combat(
        turn=battle.turn,
        due_at=fight.due or 0,
        plating=_plating(me),
        hits=_system_hits(me),
        thrust=me.thrust,
        initiative=me.initiative,
        ammunition=me.ammunition,
        vessels=[_other(battle, index, number) for number in present],
        missiles=[each.strikes for each in battle.missiles if each.target == index],
        surrender_offered=bool(me.offered_surrender),
        last_turn=combat_log.headlines(battle, index),
        order=order_view(me.order) if me.order else None,
        default_order=order_view(orders.conservative(battle, index)),
        controller_order=order_view(advice.order),
        objective=me.objective,
        win_chance=advice.win,
        capture_chance=advice.capture,
        escape_chance=advice.escape,
        legal=list(legal),
        programs_down=bool(me.programs_down),
    )


class CombatLog(Result, frozen=True):
    rows_field = "entries"
    system: str
    began_at: Seconds
    outcome: str | None
    entries: list[CombatLogRow]

    def show(self, page: Page) -> None:
        page.heading(f"The fight in {self.system}, {game_time(self.began_at)}")
        for before, entry in zip([None, *self.entries], self.entries, strict=False):
            label = "" if before and before.turn == entry.turn else str(entry.turn)
            page.field(label, f"{entry.vessel} {entry.text}.", 3)
        page.say(OUTCOMES[self.outcome] if self.outcome else "It is not over.", Style.HEADING)


@command("combat log", topic="Combat", example="combat log")
def show_combat_log(context: Context) -> CombatLog:
    """Read the account of your latest fight, turn by turn."""
    fight, battle, index = current_fight(context)
    over = fight.combatants[index].settled
    outcome = fights.outcome_for(battle, index) if over else None
    return CombatLog(
        atlas.system(fight.system_id).name,
        fight.began,
        outcome,
        combat_log.whole_log(battle, index),
    )
