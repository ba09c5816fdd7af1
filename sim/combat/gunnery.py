"""Attacks, missiles, and the reactions that answer them. Rulebook: Range and missiles."""

from msgspec.structs import replace

from sim.combat import harm, rules
from sim.combat.harm import TurnRecord
from sim.combat.orders import Shot, can_fire, shots_of
from sim.combat.rules import BANDS, WEAPONS, Reaction
from sim.combat.vessel import Missile, Vessel
from sim.core.resolution import Difficulty, TaskRoll, roll_task

SMART, NUCLEAR = "smart_missile", "nuclear_missile"
NUCLEAR_DICE = 2
_STATIONS = {
    Reaction.DODGE: "pilot",
    Reaction.POINT_DEFENSE: "gunner",
    Reaction.FIRE_SAND: "gunner",
    Reaction.TRIGGER_NUCLEAR_DAMPER: "screens",
    Reaction.TRIGGER_MESON_SCREEN: "screens",
}


def is_equipped(vessel: Vessel, reaction: Reaction) -> bool:
    turrets = (
        w for _, own in vessel.usable_mounts() for w in own if "bay" not in WEAPONS[w].traits
    )
    match reaction:
        case Reaction.DODGE:
            return vessel.thrust > 0 and vessel.works("bridge")
        case Reaction.POINT_DEFENSE:
            return any("beam" in WEAPONS[weapon].traits for weapon in turrets)
        case Reaction.FIRE_SAND:
            return "sandcaster" in turrets and vessel.round_for("sandcaster") is not None
    return reaction.removeprefix("trigger_") in vessel.build.screens and vessel.works("power_plant")


class Gunnery:
    """The attacks, missile strikes and reactions of one turn."""

    def __init__(self, record: TurnRecord) -> None:
        self.record, self.battle, self.dice = record, record.battle, record.dice
        self._reactions = [rules.reactions_for(vessel.initiative) for vessel in self.battle.vessels]
        # One canister of sand works against every beam of the mount that is firing.
        self._sand_tried = self._sand_holds = False

    def react(self, index: int, *triggers: Reaction) -> list[Reaction]:
        """Spend reactions in the vessel's order of priority, and return those that succeed."""
        vessel, succeeded = self.battle.vessels[index], []
        for reaction in vessel.order.reactions if vessel.order else ():
            effective = self.battle.house_rules or reaction is Reaction.POINT_DEFENSE
            if not (self._reactions[index] and reaction in triggers and effective):
                continue
            dm = vessel.best_dm(reaction, _STATIONS[reaction])
            if dm is not None and is_equipped(vessel, reaction):
                self._reactions[index] -= 1
                if reaction is Reaction.FIRE_SAND:
                    _spend(vessel, "sandcaster")
                    self._sand_tried = True
                if success := self.record.roll(index, reaction, {"crew": dm}).succeeded:
                    succeeded.append(reaction)
                self.record.note(index, reaction, index, "" if success else "failed")
                if success and reaction is Reaction.DODGE:
                    break
        return succeeded

    def attack(
        self,
        source: int,
        target: int,
        gunners: dict[str, int],
        aids: dict[str, int],
        before: Vessel,
    ) -> None:
        """Fire each weapon that can reach the target and has someone or something to aim it.

        `before` is the attacker as it was when its place in the initiative order came up.
        """
        me, foe = self.battle.vessels[source], self.battle.vessels[target]
        band, fired, mount = me.ranges[target], 0, ""
        for shot in shots_of(before, gunners, band):
            if shot.mount != mount:
                mount, self._sand_tried, self._sand_holds = shot.mount, False, False
            if foe.is_fighting and can_fire(before, shot.weapon, band):
                range_dm = WEAPONS[shot.weapon].range_dm(band) or 0
                dms = shot.dms | aids | {"range": range_dm, "mount": before.mount_dm(mount)}
                self._fire(
                    source, target, shot.weapon, self._roll_attack(source, target, shot, dms)
                )
                fired += 1
        me.shots = max(me.shots, fired)

    def _roll_attack(self, source: int, target: int, shot: Shot, dms: dict[str, int]) -> int:
        """Roll an attack against the target's evasion, and return its Effect."""
        me, foe = self.battle.vessels[source], self.battle.vessels[target]
        evade, missile = foe.evade_level, "missile" in WEAPONS[shot.weapon].traits
        if me.has_identified(target):
            evasion = {"evasion": -foe.evasion, "Evade program": -evade}
        else:
            evasion = {"evasion": -foe.evasion - evade}
        roll = roll_task(self.dice, dms | evasion)
        me.keep_roll(
            self.battle.turn,
            "missile_launch" if missile else "attack",
            roll,
            weapon=shot.weapon,
            other=target,
            outcome=f"needs {rules.missile_target(roll.effect)}" if missile else "",
        )
        if "crew" not in shot.dms:
            self.record.note(source, "computer_fired", target)
        if -evade <= roll.effect < 0 and not missile:
            self.record.note(target, "program_evaded", source)
        return roll.effect

    def _fire(self, source: int, target: int, weapon: str, effect: int) -> None:
        me, traits = self.battle.vessels[source], WEAPONS[weapon].traits
        fired = _spend(me, weapon)
        if "missile" in traits:
            strikes = self.battle.turn + (BANDS[me.ranges[target]].missile_turns or 1)
            self.battle.missiles.append(
                Missile(
                    source=source,
                    target=target,
                    weapon=weapon,
                    round=fired,
                    needs=rules.missile_target(effect),
                    strikes=strikes,
                )
            )
            return self.record.note(source, "launched", target)
        self.record.note(source, "fired", target)
        if effect < 0:
            return None
        triggers = {
            Reaction.DODGE: effect + rules.DODGE_DM < 0,
            Reaction.FIRE_SAND: "beam" in traits and not self._sand_tried,
            Reaction.TRIGGER_NUCLEAR_DAMPER: weapon.startswith("fusion_gun"),
            Reaction.TRIGGER_MESON_SCREEN: "meson" in traits,
        }
        answers = self.react(target, *(each for each, applies in triggers.items() if applies))
        self._sand_holds |= Reaction.FIRE_SAND in answers
        if Reaction.DODGE not in answers:
            faces = self.dice.faces(WEAPONS[weapon].damage_dice)
            modifiers = {
                "weapon": WEAPONS[weapon].damage_modifier,
                "sand": -self.dice.roll() if self._sand_holds and "beam" in traits else 0,
                "screen": -self._screened(target, answers),
            }
            damage = TaskRoll(faces, modifiers, target=0)
            harm.strike(
                self.record, source, target, weapon, damage, radiation="radiation" in traits
            )
        return None

    def _screened(self, index: int, answers: list[Reaction]) -> int:
        """Roll the damage that a screen stops, or return 0 if no screen was triggered."""
        if not any(_STATIONS[each] == "screens" for each in answers):
            return 0
        return self.dice.roll(2) + max(unit.screens for unit in self.battle.vessels[index].crew)

    def land_missiles(self) -> None:
        battle, jammed = self.battle, [0] * len(self.battle.vessels)
        due = [missile for missile in battle.missiles if missile.strikes <= battle.turn]
        battle.missiles = [missile for missile in battle.missiles if missile.strikes > battle.turn]
        for missile in due:
            target = battle.vessels[missile.target]
            if not target.is_fighting:
                continue
            if missile.round == SMART and self._jams(missile.target, jammed[missile.target]):
                jammed[missile.target] += 1
                self.record.note(missile.target, "jammed", missile.source)
            elif not self.react(missile.target, Reaction.POINT_DEFENSE):
                self._land(missile)

    def _jams(self, index: int, earlier: int) -> bool:
        """Try to jam a smart missile, at -1 for each jammed earlier. A failure ends the jamming."""
        vessel = self.battle.vessels[index]
        dm = vessel.best_dm(rules.Action.ELECTRONIC_WARFARE, "sensors")
        if vessel.jamming is None or dm is None:
            return False
        dms = {"crew": dm, "already jammed": -earlier}
        if not self.record.roll(index, "missile_jamming", dms, Difficulty.DIFFICULT).succeeded:
            vessel.jamming = None
        return vessel.jamming is not None

    def _land(self, missile: Missile) -> None:
        source, target, nuclear = missile.source, missile.target, missile.round == NUCLEAR
        if not self.record.roll(source, "missile_strike", {}, missile.needs).succeeded:
            self.record.note(source, "missile_missed", target)
            if missile.round == SMART:
                self.battle.missiles.append(replace(missile, strikes=self.battle.turn + 1))
            return
        faces = self.dice.faces(NUCLEAR_DICE if nuclear else WEAPONS[missile.weapon].damage_dice)
        damped = self.react(target, Reaction.TRIGGER_NUCLEAR_DAMPER) if nuclear else []
        damage = TaskRoll(faces, {"screen": -self._screened(target, damped)}, target=0)
        harm.strike(
            self.record, source, target, missile.weapon, damage, radiation=nuclear and not damped
        )


def _spend(vessel: Vessel, weapon: str) -> str:
    """Use up a round for a weapon, and return its kind, or "" if none was used."""
    if fired := vessel.round_for(weapon):
        vessel.ammunition[fired] -= 1
    return fired or ""
