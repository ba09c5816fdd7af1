"""Trying a shot, at no risk to anyone."""

import secrets
from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict

from shell.commands.crew import shot_options as asked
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
    shot: asked.ShotTerms

    def show(self, page: Page) -> None:
        self.shot.show(page)
        for harm in reversed(Harm):
            if (chance := getattr(self, harm)) or harm not in (Harm.STUNNED, Harm.MISSED):
                # Rounding must not promise what is only likely.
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
    dice: asked.DiceOption = None,
    armor: asked.ArmorOption = None,
    location: asked.LocationOption = asked.RANDOM,
    weapon: asked.WeaponOption = None,
    wearing: asked.WearingOption = None,
    points: asked.PointsOption = None,
    piercing: asked.PiercingOption = 0,
    flexible: asked.FlexibleOption = False,
    blast: asked.BlastOption = False,
    shots_: asked.ShotsOption = 1,
    dm: asked.DmOption = None,
    effect: asked.EffectOption = 0,
    effect_die: asked.EffectDieOption = False,
    cover: asked.CoverOption = "none",
    crouching: asked.CrouchingOption = False,
    risk_cover: asked.RiskCoverOption = False,
    wounded: asked.WoundedOption = None,
    variant: asked.VariantOption = "located",
    size: asked.SizeOption = 0,
    medic: asked.MedicOption = 0,
) -> WoundOdds:
    """Work out the exact odds of a shot at a person.

    Armor takes dice away, and the highest die left decides: the location's number or more is
    fatal, a 1 is a graze, and the rest are serious wounds. The odds are of the worst wound done.

    With no options it is a hit of 2D6 on someone with no armor. With --dm it must hit first,
    and a --location is then a called shot. The rules are from Lethal Hits, by A. R. Kavli.
    """
    shot = asked.shot_from(locals())
    saved = None if shot.method is Method.ATTRITION else aftermath.survival_chance(medic)
    return WoundOdds(**asdict(odds.odds(shot)), saved=saved, shot=asked.terms_of(shot))


class WoundRoll(Result, frozen=True):
    result: Harm
    """The worst wound done."""
    attacks: list[hits.Attack]
    aftermath: Aftermath
    seed: int
    shot: asked.ShotTerms

    def show(self, page: Page) -> None:
        self.shot.show(page)
        for attack in self.attacks:
            if attack.throw:
                outcome = f"a hit, Effect {attack.throw.effect}" if attack.hits else "a miss"
                page.field("Attack", f"{_total(attack.throw)}: {outcome}", 8)
            elif not attack.hits:
                page.field("Attack", "nothing shows to shoot at", 8)
            for hit in attack.hits:
                page.field("Hit", _account(hit, self.shot.variant), 8)
        _show_aftermath(page, self.aftermath)
        page.say(f"Nobody real was hurt. For the same dice: --seed {self.seed}")


def _total(throw: TaskRoll) -> str:
    dm = sum(throw.modifiers.values())
    rolled = "+".join(map(str, throw.faces)) + (f", DM {dm:+}," if dm else "")
    return f"{rolled} is {throw.total} against {throw.target}"


def _account(hit: Hit, method: Method) -> str:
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
            page.field("Medic", f"{_total(each)}: {'stabilized' if each.succeeded else 'fails'}", 8)
    if after.timers:
        page.field("Then", "dead" if after.dead else "down, but alive", 8)
    elif after.carry_on:
        acts = "carries on" if after.carry_on.succeeded else "loses this round"
        page.field("END", f"{_total(after.carry_on)}: {acts}", 8)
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
    dice: asked.DiceOption = None,
    armor: asked.ArmorOption = None,
    location: asked.LocationOption = asked.RANDOM,
    weapon: asked.WeaponOption = None,
    wearing: asked.WearingOption = None,
    points: asked.PointsOption = None,
    piercing: asked.PiercingOption = 0,
    flexible: asked.FlexibleOption = False,
    blast: asked.BlastOption = False,
    shots_: asked.ShotsOption = 1,
    dm: asked.DmOption = None,
    effect: asked.EffectOption = 0,
    effect_die: asked.EffectDieOption = False,
    cover: asked.CoverOption = "none",
    crouching: asked.CrouchingOption = False,
    risk_cover: asked.RiskCoverOption = False,
    wounded: asked.WoundedOption = None,
    variant: asked.VariantOption = "located",
    size: asked.SizeOption = 0,
    medic: asked.MedicOption = 0,
    seed: Annotated[int | None, Count("repeat an earlier roll", 0, _SEEDS, label="N")] = None,
) -> WoundRoll:
    """Roll a shot at an imaginary person, and see every die.

    It takes the options of wounds odds, and follows a wound through the death timer and the
    medic's tries. The target has END 7. Its dice are not the game's, so it changes nothing.
    """
    shot = asked.shot_from(locals())
    seed = secrets.randbelow(_SEEDS) if seed is None else seed
    rolls = Dice(b"", "trial", seed)
    attacks = hits.fire(rolls, shot)
    taken = [hit for attack in attacks for hit in attack.hits]
    after = follow(rolls, shot, taken, medic)
    return WoundRoll(hits.worst(taken), attacks, after, seed, asked.terms_of(shot))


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
                Column("Chance", True),
                Column("Fatal", True),
            )
            page.table(
                columns,
                ((r.name, r.area, percent(r.chance), f"{r.lethal_on}+") for r in self.locations),
            )
            page.say("A limb's locations also take left_ or right_.")
        if self.weapons:
            page.blank()
            columns3 = Column("Weapon"), Column("Dice", True), Column("", wraps=True)
            page.table(columns3, ((w.id, str(w.dice), _weapon_notes(w)) for w in self.weapons))
        if self.armor:
            page.blank()
            columns3 = Column("Armor"), Column("AR", True), Column("Covers", wraps=True)
            page.table(columns3, ((a.id, str(a.rating), _armor_notes(a)) for a in self.armor))


def _weapon_notes(weapon: Weapon) -> str:
    return ", ".join([f"AP {weapon.piercing}"] * bool(weapon.piercing) + list(weapon.traits))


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
