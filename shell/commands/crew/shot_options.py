"""The options that describe a shot, which `wounds odds` and `wounds roll` share."""

from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace

from shell.screen.figures import words
from shell.screen.page import Page
from shell.syntax.kinds import ArgumentKind, Choice, Count, Flag, Several, Unreadable
from shell.wording.sentences import worded
from sim.core.facts import Refusal
from sim.wounds import body, gear, shots
from sim.wounds.gear import ARMOR, WEAPONS, Armor, ArmorTrait, Weapon, WeaponTrait
from sim.wounds.shots import Method, Shot

MOST_DICE = 20
MOST_DM = 20
RANDOM = "random"
_DMS = range(-MOST_DM, MOST_DM + 1)


class Modifier(ArgumentKind):
    name = "modifier"

    def read(self, text: str) -> int:
        if text not in {form.format(dm) for dm in _DMS for form in ("{}", "{:+}")}:
            raise Unreadable(f"a whole number from -{MOST_DM} to +{MOST_DM}")
        return int(text)


@worded
class EffectIsRolled(Refusal):
    """With --dm, the attack is rolled for its Effect. Leave out --dm or --effect."""


@worded
class ArmorGivenTwice(Refusal):
    """Give the armor one way: --armor, --points or --wearing."""


def _count(help: str, label: str, least: int, most: int) -> Count:
    return Count(help, least, most, label=label)


def _choice(help: str, label: str, values: Any) -> Choice:
    return Choice(help, tuple(map(str, values)), label=label)


type DiceOption = Annotated[
    int | None, _count("damage dice; 0 is a punch or a fall", "N", 0, MOST_DICE)
]
type ArmorOption = Annotated[int | None, _count("the AR all over", "AR", 0, MOST_DICE)]
type LocationOption = Annotated[str, _choice("a location or an area", "NAME", (RANDOM, *body.AIMS))]
type WeaponOption = Annotated[str | None, _choice("see: wounds tables", "NAME", WEAPONS)]
type WearingOption = Annotated[
    list[str] | None, Several("see: wounds tables", _choice("", "", ARMOR), label="NAMES")
]
type PointsOption = Annotated[
    int | None, _count("the armor in points, 6 to an AR", "N", 0, 6 * MOST_DICE)
]
type PiercingOption = Annotated[int, _count("taken from the AR", "AP", 0, MOST_DICE)]
type FlexibleOption = Annotated[bool, Flag("the --armor or --points can pass on blunt trauma")]
type BlastOption = Annotated[bool, Flag("an explosion, split over 1 to 3 locations")]
type ShotsOption = Annotated[int, _count("rounds fired", "N", 1, shots.MOST_SHOTS)]
type DmOption = Annotated[
    int | None, Modifier("the attacker's DM, to roll for the hit too", label="DM")
]
type EffectOption = Annotated[int, _count("of a hit that is not rolled for", "N", 0, MOST_DM)]
type EffectDieOption = Annotated[bool, Flag("Effect 6 or more adds a die")]
type CoverOption = Annotated[
    str, _choice("the target's", "COVER", (c.cover for c in body.COVERS[:-1]))
]
type CrouchingOption = Annotated[bool, Flag("or prone: one more step of cover")]
type RiskCoverOption = Annotated[bool, Flag("take no DM for cover, and waste hits that land on it")]
type WoundedOption = Annotated[
    list[str] | None,
    Several("where each earlier serious wound is", _choice("", "", body.LOCATIONS), label="NAMES"),
]
type VariantOption = Annotated[str, _choice("which rules to use", "NAME", Method)]
type SizeOption = Annotated[int, _count("taken from the highest die against a beast", "N", 0, 5)]
type MedicOption = Annotated[int, Modifier("the DM of whoever tries to stabilize", label="DM")]


def _weapon(given: dict[str, Any]) -> Weapon:
    weapon = (
        WEAPONS[given["weapon"]]
        if given["weapon"]
        else Weapon("", 2, traits=(WeaponTrait.MASSIVE, WeaponTrait.MODERN))
    )
    return replace(
        weapon,
        dice=weapon.dice if given["dice"] is None else given["dice"],
        piercing=weapon.piercing + given["piercing"],
        traits=(*weapon.traits, WeaponTrait.BLAST) if given["blast"] else weapon.traits,
    )


def _worn(given: dict[str, Any]) -> tuple[Armor, ...]:
    if sum(given[way] is not None for way in ("armor", "points", "wearing")) > 1:
        raise ArmorGivenTwice
    if given["wearing"]:
        return tuple(ARMOR[name] for name in dict.fromkeys(given["wearing"]))
    points = given["points"] or gear.POINTS_PER_DIE * (given["armor"] or 0)
    traits = (ArmorTrait.FLEXIBLE,) if given["flexible"] else ()
    return (Armor("", points, traits=traits),) if points else ()


def shot_from(given: dict[str, Any]) -> Shot:
    """Build a shot from a command's arguments, given by name, and refuse one that is not valid."""
    if given["dm"] is not None and given["effect"]:
        raise EffectIsRolled
    shot = Shot(
        weapon=_weapon(given),
        worn=_worn(given),
        method=Method(given["variant"]),
        aim=None if given["location"] == RANDOM else given["location"],
        cover=body.cover_step(given["cover"], given["crouching"]),
        risks_cover=given["risk_cover"],
        dm=given["dm"],
        effect=given["effect"],
        effect_die=given["effect_die"],
        size=given["size"],
        wounded=tuple(given["wounded"] or ()),
        shots=given["shots_"],
    )
    shots.check(shot)
    return shot


class ShotTerms(Struct, frozen=True):
    variant: Method
    weapon: str | None
    dice: int
    piercing: int
    blast: bool
    shots: int
    wearing: list[str]
    armor: int | None
    """The armor rating (AR) if it is the same all over, or None if named armor is worn."""
    location: str | None
    cover: str
    attack_modifiers: dict[str, int] | None

    def show(self, page: Page) -> None:
        weapon = [
            words(self.weapon or ""),
            f"{self.dice}D6" if self.dice else "a blunt blow",
            f"AP {self.piercing}" if self.piercing else "",
            "blast" if self.blast else "",
            f"{self.shots} shots" if self.shots > 1 else "",
            "" if self.variant is Method.LOCATED else f"{self.variant.replace('_', '-')} rules",
        ]
        target = [
            words(self.location or ""),
            *map(words, self.wearing),
            {None: "", 0: "no armor"}.get(self.armor, f"AR {self.armor}"),
            "" if self.cover == "none" else f"{words(self.cover)} cover",
        ]
        page.items("Shot", filter(None, weapon), 8)
        page.items("Target", filter(None, target), 8)
        if self.attack_modifiers:
            dms = (f"{name} {dm:+}" for name, dm in self.attack_modifiers.items())
            page.items("To hit", ("8 or more", *dms), 8)


def terms_of(shot: Shot) -> ShotTerms:
    weapon, wearing = shot.weapon, [armor.id for armor in shot.worn if armor.id]
    return ShotTerms(
        variant=shot.method,
        weapon=weapon.id or None,
        dice=weapon.dice,
        piercing=weapon.piercing,
        blast=WeaponTrait.BLAST in weapon.traits,
        shots=shot.shots,
        wearing=wearing,
        armor=None if wearing else sum(armor.rating for armor in shot.worn),
        location=shot.aim,
        cover=body.COVERS[shot.cover].cover,
        attack_modifiers=None if shot.dm is None else shots.attack_modifiers(shot),
    )
