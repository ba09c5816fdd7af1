"""Commands to draft a ship design of the captain's own, and to have it built."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec import Struct

from models.yards import Draft
from shell.arguments.ships import class_argument, find_class
from shell.commands.shipyard.ship_deals import NAME, OUTRIGHT, ShipPurchase, propose_commission
from shell.context import Context
from shell.screen.figures import money, tonnage, tons, words
from shell.screen.page import Column, Page, Style
from shell.screen.result import Result
from shell.syntax.declaration import DOCKED, Proposal, command
from shell.syntax.kinds import Choice, Count, Several, Suggestion, Word
from shell.syntax.matching import choose, matches
from shell.syntax.misuse import BadValue, quoted
from shell.views.design_sheet import DesignSheet, EffectRow, design_sheet, warn_of_idle
from shell.wording.sentences import worded
from sim.core.facts import Refusal
from sim.core.names import clean_name
from sim.core.units import MILLITONS_PER_TON, Credits, Millitons
from sim.ships import drafting
from sim.ships.construction import parts
from sim.ships.construction.calculator import work_out
from sim.ships.construction.design import Design
from sim.ships.effects import EFFECTS, Use

_GROUPS = (
    "armor",
    "hull_options",
    "computer_options",
    "software",
    "accommodation",
    "components",
    "scaled_components",
    "hangars",
    "carried_craft",
    "mounts",
    "weapons",
    "bays",
    "screens",
    "ammunition_rounds",
    "crew",
)


@worded
class NoDraft(Refusal):
    """You have no design on the board. Start one with: draft new CLASS"""


def _load_draft(context: Context) -> tuple[str, Design]:
    """Return the name and design of the captain's draft, or refuse if they have none."""
    if not (draft := Draft.find(context.captain.id)):
        raise NoDraft
    return draft.name, msgspec.json.decode(draft.design, type=Design)


class DraftSheet(Result, frozen=True):
    name: str
    design: Design
    """The design, in the form that `cepheus design` reads."""
    figures: DesignSheet

    def show_verdict(self, page: Page) -> None:
        for problem in self.figures.problems:
            page.warn(problem.message)
        if not self.figures.problems:
            page.say("The design is legal.", Style.GOOD)

    def show(self, page: Page) -> None:
        design = self.design
        page.heading(f"{self.name} class, a draft")
        self.figures.show_figures(page)
        drawn = msgspec.structs.asdict(design) | msgspec.structs.asdict(design.fuel)
        page.items("Set", (f"{key} {drawn[key]}" for key in drafting.SETTINGS if drawn[key]))
        for number, fitted in enumerate(design.mounts, 1):
            armed = ", ".join(map(words, fitted.weapons)) or "empty"
            row = f"{number}. {fitted.count} x {words(fitted.id)}: {armed}"
            page.field("Mounts" if number == 1 else "", row)
        page.blank()
        self.figures.show_parts(page)
        self.show_verdict(page)
        page.next("draft set, draft fit, draft mount, or draft commission")


class Redrawn(DraftSheet, frozen=True):
    replaces: str | None = None
    """The name of the draft that this one discards, or None."""
    added: EffectRow | None = None
    """The part that was just fitted, or None if the change was of another kind."""

    def show(self, page: Page) -> None:
        sheet = self.figures
        hold = tons(round(sheet.cargo_tons * MILLITONS_PER_TON))
        facts = f"{sheet.hull_tons:,} t", f"Jump-{sheet.jump}", f"{sheet.thrust} G", f"hold {hold}"
        page.say(f"{self.name}: {', '.join(facts)}, {money(sheet.price_credits)}.")
        if self.added and self.added.use is Use.WORKING:
            page.say(f"{words(self.added.id)}: {self.added.effect}.")
        elif self.added:
            warn_of_idle(page, [self.added])
        self.show_verdict(page)


class Begun(Redrawn, frozen=True):
    def show(self, page: Page) -> None:
        super().show(page)
        if self.replaces:
            page.warn(f"This discards your draft of the {self.replaces}.")

    def done(self, page: Page) -> None:
        page.next("draft")


def _save_draft(context: Context, name: str, design: Design) -> None:
    packed = msgspec.json.encode(design).decode()
    if draft := Draft.find(context.captain.id):
        draft.name, draft.design = name, packed
    else:
        Draft.create(id=context.captain.id, name=name, design=packed)


def _propose_change(
    context: Context, name: str, design: Design, part: str = ""
) -> Proposal[Redrawn]:
    """Propose a change to the draft. Adding a `part` that does nothing must be confirmed."""
    effect = EFFECTS.get(part)
    added = EffectRow(part, effect.use, effect.text) if effect else None
    result = Redrawn(name, design, design_sheet(work_out(design)), added=added)
    confirm = effect is not None and effect.needs_warning
    return Proposal(result, lambda: _save_draft(context, name, design), confirm=confirm)


@command("draft", topic="Shipyard", example="draft")
def show_draft(context: Context) -> DraftSheet:
    """Show your own design, and every rule that it breaks."""
    name, design = _load_draft(context)
    return DraftSheet(name, design, design_sheet(work_out(design)))


@command("draft new", topic="Shipyard", confirm=True, example="draft new Samphire --name Sprat")
def new(
    context: Context,
    ship_class: Annotated[str, class_argument("the class to start from")],
    *,
    name: Annotated[str | None, Word("what to call your class", label="NAME")] = None,
) -> Proposal[Begun]:
    """Start a design of your own, from a catalog class.

    You have one draft at a time. It lacks the catalog's 10% discount.
    """
    found, old = find_class(ship_class), Draft.find(context.captain.id)
    named = f"{found.name} II" if name is None else clean_name(name)
    design = drafting.copy_of(found.design)
    result = Begun(named, design, design_sheet(work_out(design)), old.name if old else None)
    return Proposal(result, lambda: _save_draft(context, named, design))


@command("draft set", topic="Shipyard", example="draft set jumps 2")
def set_one(
    context: Context,
    setting: Annotated[str, Choice("what to change", list(drafting.SETTINGS))],
    value: Annotated[str, Word("a figure, a drive letter or a name; a wrong one lists them")],
) -> Proposal[Redrawn]:
    """Change the draft's hull, drives, computer or tanks.

    The tanks hold so many jumps of jump_number, and run the plant for power_weeks. A drive
    can be none.
    """
    name, design = _load_draft(context)
    values = drafting.SETTINGS[setting]
    value = value.replace(",", "")
    found = matches(value, values)
    if len(found) != 1 or (value.isdecimal() and found != [value]):
        listed = f"{values[0]} to {values[-1]}" if len(values) > 60 else ", ".join(values)
        raise BadValue(setting, quoted(value), listed)
    return _propose_change(context, name, drafting.with_setting(design, setting, found[0]))


def _fittings(context: Context) -> Iterator[Suggestion]:
    return ((each.id, EFFECTS[each.id].text) for each in drafting.fittings().values())


@command("draft fit", topic="Shipyard", example="draft fit stateroom 8")
def fit(
    context: Context,
    part: Annotated[str, Word("see: draft parts", suggest=_fittings)],
    count: Annotated[int, Count("how many in all; 0 removes it", 0, 200_000)] = 1,
) -> Proposal[Redrawn]:
    """Set how many of a part the draft has.

    For armor the count is its points, for software its level, and for a crew role its
    positions. Adding a part that does nothing in play has to be confirmed.
    """
    name, design = _load_draft(context)
    chosen = choose("part", part, drafting.fittings())
    changed = drafting.with_fitting(design, chosen.id, count)
    fewer = not count or count < work_out(design).count_of(chosen.id)
    return _propose_change(context, name, changed, "" if fewer else chosen.id)


@command("draft mount", topic="Shipyard", example="draft mount double_turret beam_laser,sandcaster")
def mount(
    context: Context,
    mount: Annotated[str, Choice("a turret or a fixed mount", list(parts.MOUNTS))],
    weapons: Annotated[
        list[str] | None, Several("with commas", Choice("", list(parts.WEAPONS)))
    ] = None,
    *,
    count: Annotated[int, Count("how many such mounts", 1, 100)] = 1,
) -> Proposal[Redrawn]:
    """Add weapon mounts to the draft.

    Each takes a hardpoint, and each armed one a turret_gunner. Barbettes, bays and screens
    are added with draft fit.
    """
    name, design = _load_draft(context)
    changed = drafting.with_mounts(design, mount, weapons or [], count)
    return _propose_change(context, name, changed, mount)


@command("draft unmount", topic="Shipyard", example="draft unmount 1")
def unmount(
    context: Context, number: Annotated[int, Count("as draft numbers its mounts", 1, 50)]
) -> Proposal[Redrawn]:
    """Take a row of mounts off the draft."""
    name, design = _load_draft(context)
    return _propose_change(context, name, drafting.without_mounts(design, number))


class PartRow(Struct, frozen=True):
    id: str
    group: str
    millitons: Millitons | None
    price_credits: Credits | None
    tech_level: int
    has_effect: bool
    use: Use
    effect: str

    @property
    def marked(self) -> str:
        return self.id if self.has_effect else f"{self.id}*"


class Parts(Result, frozen=True):
    rows_field = "parts"
    parts: list[PartRow]

    def show(self, page: Page) -> None:
        columns = (
            Column("Part"),
            Column("Tons", right=True),
            Column("Cr", right=True, folds=True),
            Column("TL", right=True, folds=True),
            Column("", folds=True),
        )
        for group in dict.fromkeys(part.group for part in self.parts):
            found = [part for part in self.parts if part.group == group]
            page.blank()
            page.heading(words(group))
            if found[0].price_credits is None:
                for part in found:
                    page.bullet("-", f"{part.marked}: {part.effect}")
            else:
                page.table(columns, map(self._cells, found))
        if not all(part.has_effect for part in self.parts):
            page.blank()
            page.say("* Takes room and money, but has no effect in play.")

    @staticmethod
    def _cells(part: PartRow) -> tuple[str, ...]:
        level = str(part.tech_level or "")
        return (
            part.marked,
            tonnage(part.millitons or 0),
            f"{part.price_credits:,}",
            level,
            part.effect,
        )


@command("draft parts", topic="Shipyard", example="draft parts accommodation")
def list_parts(
    context: Context, group: Annotated[str | None, Choice("only these", _GROUPS)] = None
) -> Parts:
    """List what a design can be fitted with, and what each part does.

    Parts with no figures are sized or priced by the design: fit one to see. A second of a part
    adds nothing, unless it holds something or its line says each. Carried craft cannot be
    launched, so they and their hangars and clamps only take room and money.
    """
    every = [*drafting.fittings().values(), *drafting.armament()]
    found = (each for each in every if group in (None, each.group))
    return Parts(
        [
            PartRow(
                id=part.id,
                group=part.group,
                millitons=part.millitons,
                price_credits=part.price,
                tech_level=part.min_tl,
                has_effect=EFFECTS[part.id].has_effect,
                use=EFFECTS[part.id].use,
                effect=EFFECTS[part.id].text,
            )
            for part in found
        ]
    )


@command(
    "draft commission", topic="Shipyard", when=DOCKED, confirm=True, example="draft commission"
)
def commission(
    context: Context,
    *,
    outright: Annotated[bool, OUTRIGHT] = False,
    name: Annotated[str | None, NAME] = None,
) -> Proposal[ShipPurchase]:
    """Have this yard build your draft, for 20% down."""
    class_name, design = _load_draft(context)
    return propose_commission(context, class_name, design, name, outright)
