"""One shared turn of 1,000 seconds. Rulebook: Vessel combat."""

from itertools import groupby

from msgspec.structs import replace

from sim.combat import harm, orders, rules
from sim.combat.gunnery import Gunnery
from sim.combat.harm import TurnRecord
from sim.combat.rules import DISTANT, TARGET, Action, Reaction
from sim.combat.vessel import IDENTIFIED, Battle, Boarding, Status, Vessel
from sim.core.dice import Dice
from sim.core.resolution import TaskRoll


def resolve(battle: Battle, dice: Dice) -> TurnRecord:
    """Play one turn, changing the battle in place. Each fighting vessel must have an order."""
    record, vessels = TurnRecord(battle, dice), battle.vessels
    gunnery = Gunnery(record)
    _take_surrenders(record)
    record.next_step()
    gunnery.land_missiles()
    places = {index: (-v.initiative, -v.thrust) for index, v in enumerate(vessels)}
    for _, tied in groupby(sorted(places, key=places.__getitem__), places.__getitem__):
        # Tied vessels act at once, so each acts from a copy made before any of them fires.
        acting = [
            (i, replace(vessels[i], hits=dict(vessels[i].hits)))
            for i in tied
            if vessels[i].is_fighting
        ]
        for index, before in acting:
            _Activation(record, gunnery, index, before).run()
    for boarding in list(battle.boardings):
        _fight_aboard(record, boarding)
    for index, vessel in enumerate(vessels):
        vessel.order = vessel.advice = None
        if vessel.is_fighting:
            _auto_repair(record, index)
            harm.leak(record, index)
            vessel.programs_down = max(0, vessel.programs_down - 1)
    battle.missiles = [each for each in battle.missiles if vessels[each.target].is_fighting]
    battle.deeds += record.log_entries()
    battle.turn += 1
    return record


def _take_surrenders(record: TurnRecord) -> None:
    """Accept last turn's offers of surrender, before anyone can withdraw one or fire."""
    battle = record.battle
    for index in sorted(range(len(battle.vessels)), key=lambda i: -battle.vessels[i].initiative):
        vessel = battle.vessels[index]
        if vessel.is_fighting and vessel.order and Action.ACCEPT_SURRENDER in vessel.order.actions:
            for other in battle.enemies(index):
                if battle.vessels[other].offered_surrender:
                    record.end(other, Status.SURRENDERED, index)


def _auto_repair(record: TurnRecord, index: int) -> None:
    """Make a damage control roll for each level of Auto-Repair, while there is damage."""
    vessel = record.battle.vessels[index]
    record.next_step()
    for _ in range(vessel.auto_repair_level):
        if orders.next_to_cover(vessel):
            roll = record.roll(index, "auto_repair", {"repair drones": vessel.drones_dm})
            _cover(record, index, roll.effect, "auto_repaired")


def _cover(record: TurnRecord, index: int, effect: int, what: str) -> None:
    """Make the battlefield repairs that an Effect earns, and log each as `what`."""
    vessel = record.battle.vessels[index]
    for _ in range(rules.repairs_for(effect)):
        if name := orders.next_to_cover(vessel):
            vessel.cover[name] = vessel.cover.get(name, 0) + 1
            record.note(index, what, index, name)


class _Activation:
    """One vessel's actions in a turn. `before` is its state when its initiative came up."""

    def __init__(self, record: TurnRecord, gunnery: Gunnery, index: int, before: Vessel) -> None:
        self.record, self.gunnery, self.index, self.before = record, gunnery, index, before
        self.battle, self.me = record.battle, record.battle.vessels[index]
        self.line_up = self.coordination = 0

    def run(self) -> None:
        battle, me, order = self.battle, self.me, self.me.order
        assert order is not None
        self.record.next_step()
        if not (enemies := battle.enemies(self.index)):
            return None
        self.target = order.target if order.target in enemies else enemies[0]
        # Boarders are sent only to the vessel that was named.
        wanted = (a for a in order.actions if a is not Action.BOARD or self.target == order.target)
        if me.plotted and orders.can_jump(me) and not battle.is_grappled(self.index):
            self.record.note(self.index, "jumped", self.index)
            return self.record.end(self.index, Status.WITHDRAWN)
        me.evasion, me.targeting, me.jamming, me.plotted = 0, 0, None, False
        me.fleeing = bool(
            {Action.OPEN_RANGE, Action.BREAK_PURSUIT, Action.PREPARE_JUMP} & {*order.actions}
        )
        if Action.OFFER_SURRENDER in order.actions:
            me.offered_surrender += 1
        else:
            me.offered_surrender = 0
        actions = orders.manned(self.before, wanted)  # crew may have been lost since the order
        crew_dms = orders.assign_crew(self.before, actions)
        for action in (each for each in Action if each in actions):
            if me.status is Status.WITHDRAWN or not battle.vessels[self.target].is_fighting:
                break
            if action is Action.ATTACK:
                self._attack(crew_dms.gunners)
            elif orders.obstacle_to(battle, self.index, self.target, action) is None:
                self._act(action, crew_dms.dms[action])
        return None

    def _act(self, action: Action, dm: int) -> None:
        if rules.TASKS[action].skill and action is not Action.BOARD:
            effect = self._roll(action, dm)
            self.record.note(self.index, action, self.target, "" if effect >= 0 else "failed")
            if action is Action.ELECTRONIC_WARFARE and self.battle.house_rules:
                self.me.jamming = effect + TARGET
            if effect >= 0:
                self._succeed(action, effect)
        elif action is Action.BOARD:
            self._board()
        elif action is Action.LAUNCH_ESCAPE_CRAFT:
            self.record.end(self.index, Status.ABANDONED, self.target)
        elif action is Action.OFFER_SURRENDER:
            self.record.note(self.index, action, self.target)

    def _roll(self, action: Action, dm: int) -> int:
        """Roll for an action, and return its Effect."""
        dms, holder = {"crew": dm}, orders.holder_of(self.battle, self.index)
        if action is Action.PREPARE_JUMP:
            dms["haste and distance"] = rules.jump_plot_dm(self.me.jump_number)
        elif action is Action.DAMAGE_CONTROL:
            dms["repair drones"] = self.me.drones_dm
        elif action in (Action.SENSOR_TARGETING, Action.INSPECT_CONTACT):
            dms["faint return"] = self.battle.vessels[self.target].build.fittings.sensing_dm
        dms["grappling arm"] = arm = orders.grappling_dm(action, held=holder is not None)
        effect = self.record.roll(self.index, action, dms).effect
        if holder is not None and arm <= effect < 0:
            self.record.note(holder, "held", self.index)
        return effect

    def _succeed(self, action: Action, effect: int) -> None:
        me = self.me
        match action:
            case Action.COORDINATE:
                self.coordination = 1
            case Action.INCREASE_INITIATIVE:
                me.initiative += effect
            case Action.EVASIVE_MANEUVERS:
                me.evasion = rules.bonus_for(effect)
            case Action.LINE_UP_SHOT:
                self.line_up = rules.bonus_for(effect)
            case Action.SENSOR_TARGETING:
                me.targeting = rules.bonus_for(effect) if self._holds_lock(effect + TARGET) else 0
            case Action.CLOSE_RANGE:
                self._move(self.target, -1)
            case Action.OPEN_RANGE | Action.BREAK_PURSUIT:
                self._open()
            case Action.PREPARE_JUMP:
                me.plotted = self.battle.house_rules
            case Action.INSPECT_CONTACT:
                me.sensed[self.target] = max(IDENTIFIED, me.sensed.get(self.target, 0))
                me.inspected = sorted({*me.inspected, self.target})
            case Action.DAMAGE_CONTROL:
                _cover(self.record, self.index, effect, "covered")

    def _holds_lock(self, total: int) -> bool:
        jamming = self.battle.vessels[self.target].jamming
        if broken := jamming is not None and jamming > total:
            self.record.note(self.target, "broke_lock", self.index)
        return not broken

    def _move(self, other: int, bands: int) -> None:
        band = min(DISTANT, self.me.ranges[other] + bands)
        self.me.ranges[other] = self.battle.vessels[other].ranges[self.index] = band

    def _open(self) -> None:
        enemies = self.battle.enemies(self.index)
        if all(self.me.ranges[other] == DISTANT for other in enemies):
            self.record.end(self.index, Status.WITHDRAWN)
        for other in enemies:
            self._move(other, 1)

    def _attack(self, gunners: dict[str, int]) -> None:
        aids = {"aim": self.line_up, "coordination": self.coordination, "lock": self.me.targeting}
        self.record.next_step()
        self.gunnery.attack(self.index, self.target, gunners, aids, self.before)
        self.record.next_step()

    def _board(self) -> None:
        tube = self.me.build.fittings.breaching_tube
        # Sand does 8D6 to each boarder in transit, which no suit withstands.
        if not tube and self.gunnery.react(self.target, Reaction.FIRE_SAND):
            self.record.note(self.target, "repelled", self.index)
        else:
            self.record.note(self.index, "breached" if tube else Action.BOARD, self.target)
            edge = rules.BOARDING_EDGE if tube else 0
            self.battle.boardings.append(Boarding(self.index, self.target, edge))


def _roll_boarding(record: TurnRecord, boarding: Boarding) -> int:
    """Make the opposed roll of a boarding round, and return the attacker's margin.

    Each captain learns the other side's total, but not what made it up.
    """
    battle, sides, rolls = record.battle, (boarding.attacker, boarding.defender), []
    for index, edge in zip(sides, (boarding.edge, -boarding.edge), strict=True):
        vessel = battle.vessels[index]
        crew = vessel.best_dm(Action.BOARD, "marine") if battle.house_rules else 0
        fitted = vessel.build.fittings.boarding_dms(attacking=index == boarding.attacker)
        dms = {"crew": crew or 0, "upper hand": max(0, edge)} | fitted
        rolls.append(TaskRoll(record.dice.faces(2), dms, target=0))
    effect = rolls[0].total - rolls[1].total
    for own, other in ((0, 1), (1, 0)):
        battle.vessels[sides[own]].keep_roll(
            battle.turn,
            "boarding_round",
            replace(rolls[own], target=rolls[other].total),
            other=sides[other],
            outcome="won" if (effect >= 0) == (own == 0) else "lost",
        )
    return effect


def _fight_aboard(record: TurnRecord, boarding: Boarding) -> None:
    """Play one round of a boarding, and remove the boarding if it is over."""
    battle, sides = record.battle, (boarding.attacker, boarding.defender)
    attacker, defender = (battle.vessels[index] for index in sides)
    record.next_step()
    if attacker.is_fighting and defender.is_fighting:
        effect = _roll_boarding(record, boarding)
        record.boarding_rounds.append((*sides, effect >= 0))
        if effect >= rules.SPECTACULAR or not defender.crew:
            record.end(boarding.defender, Status.CAPTURED, boarding.attacker)
        elif effect <= -rules.SPECTACULAR:
            record.note(boarding.defender, "repelled", boarding.attacker)
        else:
            boarding.edge = rules.BOARDING_EDGE if effect >= 0 else -rules.BOARDING_EDGE
            winner, loser = sides if effect >= 0 else sides[::-1]
            record.note(winner, "gained_ground", loser)
            harm.hit(record, *sides, "structure")
            if defender.is_fighting:
                return
    battle.boardings.remove(boarding)
