"""The vessel weapon reference, from the table that resolves combat."""

from typing import Annotated

from msgspec import Struct

from shell.context import Context
from shell.screen.figures import words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ALWAYS, command
from shell.syntax.kinds import Choice
from sim.combat.rules import BANDS, WEAPONS, Weapon

_BAND_TITLES = "Ad", "Cl", "Sh", "Me", "Lo", "VL", "Di"


class WeaponRow(Struct, frozen=True):
    id: str
    damage_dice: int
    damage_modifier: int
    range_dms: dict[str, int | None]
    """The DM to hit in each range band, or None where the weapon cannot attack."""
    traits: tuple[str, ...]
    ammunition: str | None

    @property
    def damage(self) -> str:
        if not self.damage_dice:
            return str(self.damage_modifier)
        modifier = f"{self.damage_modifier:+}" if self.damage_modifier else ""
        return f"{self.damage_dice}D{modifier}"

    @property
    def dms(self) -> list[str]:
        return ["--" if dm is None else f"{dm:+}" if dm else "0" for dm in self.range_dms.values()]

    @property
    def listed_traits(self) -> str:
        return ", ".join(trait for trait in self.traits if trait != "ammunition")


class Weapons(Result, frozen=True):
    rows_field = "weapons"
    weapons: list[WeaponRow]

    def show(self, page: Page) -> None:
        columns = (
            Column("Weapon"),
            Column("Dmg", right=True),
            *(Column(title, right=True) for title in _BAND_TITLES),
            Column("Traits", wraps=True),
            Column("Fires", optional=True),
        )
        rows = (
            (words(row.id), row.damage, *row.dms, row.listed_traits, words(row.ammunition or ""))
            for row in self.weapons
        )
        page.table(columns, rows)
        page.say("The DM to hit, from adjacent to distant range; -- cannot attack.")


def _row(weapon: Weapon) -> WeaponRow:
    dms = {band.id: weapon.range_dm(index) for index, band in enumerate(BANDS)}
    return WeaponRow(
        id=weapon.id,
        damage_dice=weapon.damage_dice,
        damage_modifier=weapon.damage_modifier,
        range_dms=dms,
        traits=weapon.traits,
        ammunition=weapon.ammunition,
    )


@command("weapons", topic="Combat", when=ALWAYS, example="weapons")
def list_weapons(
    context: Context, name: Annotated[str | None, Choice("only this one", list(WEAPONS))] = None
) -> Weapons:
    """List ships' weapons, with their damage and their DM at each range.

    The ranges are adjacent, close, short, medium, long, very long and distant. Sand weakens a
    beam. A missile lands a turn or two later, and can be shot down. Radiation also hits the
    crew, and a meson gun ignores armor. A bay needs Gunner (Capital Weapons). For what you
    carry, see: ship --parts
    """
    return Weapons([_row(each) for each in WEAPONS.values() if name in (None, each.id)])
