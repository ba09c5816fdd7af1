"""Trying out the wound rules on an imaginary target."""

import secrets
from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict

from shell.commands.crew import shot_options
from shell.context import Context
from shell.screen.figures import percent, plural, words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ALWAYS, command
from shell.syntax.kinds import Choice, Count
from sim.core.dice import Dice
from sim.core.resolution import TaskRoll
from sim.wounds import aftermath, body, hits, odds
from sim.wounds.gear import ARMOR, WEAPONS, Armor, Weapon
from sim.wounds.hits import Hit
from sim.wounds.shots import Harm, Method
from sim.wounds.trial import Aftermath, follow

_SEEDS = 1_000_000
_HARMS = {
    Harm.MISSED: "wasted on cover",
    Harm.STOPPED: "stopped",
    Harm.GRAZE: "a graze",
    Harm.STUNNED: "stunned",
    Harm.SERIOUS: "a serious wound",
    Harm.LETHAL: "a fatal wound",
}


class WoundOdds(Result, frozen=True):
    lethal: float
    serious: float
    stunned: float
    graze: float
    stopped: float
    missed: float
    saved: float | None
    """The chance that a fatal wound is stabilized in time. Attrition has no such wounds."""
    shot: shot_options.ShotTerms

    def show(self, page: Page) -> None:
        self.shot.show(page)
        for harm in reversed(Harm):
            if (chance := getattr(self, harm)) or harm not in (Harm.STUNNED, Harm.MISSED):
                # Do not round a chance that is short of certain up to 100%.
                figure = ">99%" if 0.995 <= chance < 1 else percent(chance)
                page.field(harm.title(), f"{figure:>5}", 8)
        if self.saved is None:
            page.say("That is for an unhurt person with 7 in STR, DEX and END.")
        elif self.lethal:
            page.say(f"The medic would stabilize {percent(self.saved)} of fatal wounds.")


@command(
    "wounds odds",
    topic="Crew",
    when=ALWAYS,
    example="wounds odds --dice 3 --armor 1 --location thorax",
)
def wound_odds(
    context: Context,
    *,
    dice: shot_options.DiceOption = None,
    armor: shot_options.ArmorOption = None,
    location: shot_options.LocationOption = shot_options.RANDOM,
    weapon: shot_options.WeaponOption = None,
    wearing: shot_options.WearingOption = None,
    points: shot_options.PointsOption = None,
    piercing: shot_options.PiercingOption = 0,
    flexible: shot_options.FlexibleOption = False,
    blast: shot_options.BlastOption = False,
    shots_: shot_options.ShotsOption = 1,
    dm: shot_options.DmOption = None,
    effect: shot_options.EffectOption = 0,
    effect_die: shot_options.EffectDieOption = False,
    cover: shot_options.CoverOption = "none",
    crouching: shot_options.CrouchingOption = False,
    risk_cover: shot_options.RiskCoverOption = False,
    wounded: shot_options.WoundedOption = None,
    variant: shot_options.VariantOption = "located",
    size: shot_options.SizeOption = 0,
    medic: shot_options.MedicOption = 0,
) -> WoundOdds:
    """Work out the exact odds of a shot at a person.

    Armor takes dice away, and the highest die left decides: the location's number or more is
    fatal, a 1 is a graze, and the rest are serious wounds. The odds are of the worst wound done.

    With no options it is a hit of 2D6 on someone with no armor. With --dm it must hit first,
    and a --location is then a called shot. The rules are from Lethal Hits, by A. R. Kavli.
    """
    shot = shot_options.shot_from(locals())
    saved = None if shot.method is Method.ATTRITION else aftermath.survival_chance(medic)
    return WoundOdds(**asdict(odds.odds(shot)), saved=saved, shot=shot_options.terms_of(shot))


class WoundRoll(Result, frozen=True):
    result: Harm
    """The worst wound done."""
    attacks: list[hits.Attack]
    aftermath: Aftermath
    seed: int
    shot: shot_options.ShotTerms

    def show(self, page: Page) -> None:
        self.shot.show(page)
        for attack in self.attacks:
            if attack.throw:
                outcome = f"a hit, Effect {attack.throw.effect}" if attack.hits else "a miss"
                page.field("Attack", f"{_roll_text(attack.throw)}: {outcome}", 8)
            elif not attack.hits:
                page.field("Attack", "nothing shows to shoot at", 8)
            for hit in attack.hits:
                page.field("Hit", _hit_text(hit, self.shot.variant), 8)
        _show_aftermath(page, self.aftermath)
        page.say(f"Nobody real was hurt. For the same dice: --seed {self.seed}")


def _roll_text(roll: TaskRoll) -> str:
    dm = sum(roll.modifiers.values())
    rolled = "+".join(map(str, roll.faces)) + (f", DM {dm:+}," if dm else "")
    return f"{rolled} is {roll.total} against {roll.target}"


def _hit_text(hit: Hit, method: Method) -> str:
    spot = body.LOCATIONS.get(hit.location or "") or body.ZONE_NAMED.get(hit.location or "")
    parts = [f"{words(spot.id)} ({spot.lethal_on}+)"] if spot else []
    if hit.harm is not Harm.MISSED and method.adds_damage:
        parts.append(f"{hit.damage} damage" + (f" past {hit.armor} of armor" if hit.armor else ""))
    elif hit.harm is not Harm.MISSED and hit.dice:
        parts.append(f"{hit.dice}D6" + (f" less AR {hit.armor}" if hit.armor else ""))
    if hit.faces:
        parts.append(("blunt trauma " if hit.blunt else "rolled ") + " ".join(map(str, hit.faces)))
    if hit.third_wound:
        parts.append("the third wound there")
    return f"{', '.join(parts)}: {_HARMS[hit.harm]}"


def _show_aftermath(page: Page, after: Aftermath) -> None:
    if after.stunned_rounds:
        page.field("Stunned", f"{aftermath.STUN_DM} for {plural(after.stunned_rounds, 'round')}", 8)
    for timer in after.timers:
        if not timer.dying.rounds:
            page.field("Timer", "1: dies at once", 8)
            continue
        awake = "conscious" if timer.dying.conscious else "unconscious"
        page.field("Timer", f"{timer.dying.rounds} rounds to live, {awake}", 8)
        for each in timer.tries:
            page.field(
                "Medic", f"{_roll_text(each)}: {'stabilized' if each.succeeded else 'fails'}", 8
            )
    if after.timers:
        page.field("Then", "dead" if after.dead else "down, but alive", 8)
    elif after.carry_on:
        acts = "carries on" if after.carry_on.succeeded else "loses this round"
        page.field("END", f"{_roll_text(after.carry_on)}: {acts}", 8)
        page.field("Then", f"{after.task_dm} on every task", 8)


@command(
    "wounds roll",
    topic="Crew",
    when=ALWAYS,
    example="wounds roll --weapon blaster --wearing ablative_vest",
)
def wound_roll(
    context: Context,
    *,
    dice: shot_options.DiceOption = None,
    armor: shot_options.ArmorOption = None,
    location: shot_options.LocationOption = shot_options.RANDOM,
    weapon: shot_options.WeaponOption = None,
    wearing: shot_options.WearingOption = None,
    points: shot_options.PointsOption = None,
    piercing: shot_options.PiercingOption = 0,
    flexible: shot_options.FlexibleOption = False,
    blast: shot_options.BlastOption = False,
    shots_: shot_options.ShotsOption = 1,
    dm: shot_options.DmOption = None,
    effect: shot_options.EffectOption = 0,
    effect_die: shot_options.EffectDieOption = False,
    cover: shot_options.CoverOption = "none",
    crouching: shot_options.CrouchingOption = False,
    risk_cover: shot_options.RiskCoverOption = False,
    wounded: shot_options.WoundedOption = None,
    variant: shot_options.VariantOption = "located",
    size: shot_options.SizeOption = 0,
    medic: shot_options.MedicOption = 0,
    seed: Annotated[int | None, Count("repeat an earlier roll", 0, _SEEDS, label="N")] = None,
) -> WoundRoll:
    """Roll a shot at an imaginary person, and see every die.

    It takes the options of wounds odds, and follows a wound through the death timer and the
    medic's tries. The target has END 7. Its dice are not the game's, so it changes nothing.
    """
    shot = shot_options.shot_from(locals())
    seed = secrets.randbelow(_SEEDS) if seed is None else seed
    rolls = Dice(b"", "trial", seed)
    attacks = hits.fire(rolls, shot)
    taken = [hit for attack in attacks for hit in attack.hits]
    after = follow(rolls, shot, taken, medic)
    return WoundRoll(hits.worst(taken), attacks, after, seed, shot_options.terms_of(shot))


class LocationRow(Struct, frozen=True):
    name: str
    area: str
    chance: float
    lethal_on: int


class WoundTables(Result, frozen=True):
    locations: list[LocationRow]
    weapons: list[Weapon]
    armor: list[Armor]

    def show(self, page: Page) -> None:
        if self.locations:
            columns = (
                Column("Location"),
                Column("Area"),
                Column("Chance", right=True),
                Column("Fatal", right=True),
            )
            page.table(
                columns,
                ((r.name, r.area, percent(r.chance), f"{r.lethal_on}+") for r in self.locations),
            )
            page.say("A limb's locations also take left_ or right_.")
        if self.weapons:
            page.blank()
            weapon_columns = Column("Weapon"), Column("Dice", right=True), Column("", wraps=True)
            page.table(
                weapon_columns, ((w.id, str(w.dice), _weapon_notes(w)) for w in self.weapons)
            )
        if self.armor:
            page.blank()
            armor_columns = Column("Armor"), Column("AR", right=True), Column("Covers", wraps=True)
            page.table(armor_columns, ((a.id, str(a.rating), _armor_notes(a)) for a in self.armor))


def _weapon_notes(weapon: Weapon) -> str:
    piercing = [f"AP {weapon.piercing}"] if weapon.piercing else []
    return ", ".join([*piercing, *weapon.traits])


def _armor_notes(armor: Armor) -> str:
    covers = ", ".join(words(entry).replace(":", " AR ") for entry in armor.covers)
    return f"{covers}; {', '.join(armor.traits)}" if armor.traits else covers


@command("wounds tables", topic="Crew", when=ALWAYS, example="wounds tables weapons")
def wound_tables(
    context: Context,
    table: Annotated[str | None, Choice("omit for all", ("locations", "weapons", "armor"))] = None,
) -> WoundTables:
    """List the hit locations, weapons and armor.

    A thrusting weapon has AP 1 against soft armor, and a modern one ignores archaic armor.
    A massive one does blunt trauma when flexible armor only just stops it.
    """
    cells = list(body.TABLE.values())
    locations = [
        LocationRow(
            part, spot.names[-1], sum(c.part == part for c in cells) / len(cells), spot.lethal_on
        )
        for part, spot in {spot.part: spot for spot in cells}.items()
    ]
    return WoundTables(
        locations if table in (None, "locations") else [],
        list(WEAPONS.values()) if table in (None, "weapons") else [],
        list(ARMOR.values()) if table in (None, "armor") else [],
    )
