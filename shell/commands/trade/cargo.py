"""Commands to list the cargo, dump it, and apply for a permit to carry it."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from models.mining import Lode
from models.ships import CargoLot, lots_aboard
from shell.context import Context
from shell.screen.figures import money, percent, tonnage, tons
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import DOCKED, STOPPED, Proposal, command
from shell.syntax.kinds import Suggestion, Tons, Word
from shell.syntax.matching import choose, matches
from sim.core.resolution import success_chance
from sim.core.units import Credits, Millitons
from sim.ships.fitting import hold_room
from sim.trade import cargo, stowage
from sim.trade.commodities import GOODS
from sim.worlds import atlas


class LotRow(Struct, frozen=True):
    id: str
    commodity: str
    cargo_millitons: Millitons
    owned: bool
    origin: str
    belt: str | None
    cost_credits: Credits
    needs_permit: bool


def _row(lot: CargoLot) -> LotRow:
    return LotRow(
        id=lot.code,
        commodity=lot.commodity,
        cargo_millitons=lot.millitons,
        owned=lot.task_id is None,
        origin=atlas.system(lot.origin_id).name,
        belt=Lode.get_by_id(lot.lode_id).belt if lot.lode_id else None,
        cost_credits=lot.cost,
        needs_permit=lot.needs_permit,
    )


class Cargo(Result, frozen=True):
    rows_field = "lots"
    lots: list[LotRow]
    room_millitons: Millitons
    vault_millitons: Millitons
    """How much of the captain's own cargo the ship's vaults can keep."""
    concealed_millitons: Millitons
    """How much of it the ship's concealed compartments can hide."""

    def show(self, page: Page) -> None:
        columns = (
            Column("Lot"),
            Column("Goods", wraps=True),
            Column("Tons", right=True),
            Column("Whose", folds=True),
            Column("From", folds=True),
            Column("Cost Cr", right=True, folds=True),
        )
        rows = [
            (
                lot.id,
                GOODS[lot.commodity].name,
                tonnage(lot.cargo_millitons),
                "yours" if lot.owned else "freight",
                lot.belt or lot.origin,
                f"{lot.cost_credits:,}" if lot.cost_credits else "",
            )
            for lot in self.lots
        ]
        if rows:
            page.table(columns, rows)
        if unlicensed := [lot.id for lot in self.lots if lot.needs_permit]:
            page.say(f"Controlled, with no permit: {', '.join(unlicensed)}. See: help cargo permit")
        page.say(f"The hold has room for {tons(self.room_millitons)}.")
        if room := self.vault_millitons:
            page.say(f"The vault keeps {tons(room)} of your own cargo safe, dearest first.")
        if room := self.concealed_millitons:
            page.say(f"You can hide {tons(room)} of your own cargo from pirates and customs.")
        if own := next((lot.id for lot in self.lots if lot.owned), None):
            page.say(f"To sell at a berth, begin with: market buyers {own}")


@command("cargo", topic="Trading", example="cargo")
def list_cargo(context: Context) -> Cargo:
    """List what is in the hold."""
    ship = context.ship
    lots = [_row(lot) for lot in lots_aboard(ship.id)]
    return Cargo(lots, hold_room(ship), stowage.vault_room(ship), stowage.concealed_room(ship))


class Dumped(Result, frozen=True):
    commodity: str
    cargo_millitons: Millitons

    def show(self, page: Page) -> None:
        page.say(f"This throws away {self._load}, for nothing.")

    def done(self, page: Page) -> None:
        page.say(f"Dumped {self._load}.")

    @property
    def _load(self) -> str:
        return f"{tons(self.cargo_millitons)} of {GOODS[self.commodity].name}"


def _own_lots_by_code(context: Context) -> dict[str, CargoLot]:
    return {lot.code: lot for lot in cargo.own_lots(context.ship)}


def _suggest_own_lots(context: Context) -> Iterator[Suggestion]:
    return ((code, GOODS[lot.commodity].name) for code, lot in _own_lots_by_code(context).items())


OWN_LOT = Word("one of your own, by its code or its goods", suggest=_suggest_own_lots)


def find_lot(context: Context, typed: str) -> CargoLot:
    """Find one of the captain's own lots aboard, by its code or the name of its goods."""
    own = _own_lots_by_code(context)
    if not matches(typed, own):
        by_goods = {f"{GOODS[lot.commodity].name} {code}": lot for code, lot in own.items()}
        own = by_goods if matches(typed, by_goods) else own
    return choose("lot of your own", typed, own)


@command("cargo dump", topic="Trading", when=STOPPED, confirm=True, example="cargo dump K7M2Q")
def dump(
    context: Context,
    lot: Annotated[str, OWN_LOT],
    amount: Annotated[Millitons | None, Tons("omit for all of it", label="TONS")] = None,
) -> Proposal[Dumped]:
    """Throw away cargo of your own, to make room."""
    found = find_lot(context, lot)
    lost = min(amount or found.millitons, found.millitons)
    return Proposal(
        Dumped(found.commodity, lost), lambda: cargo.take_from(context.universe, found, lost)
    )


class Applied(Result, frozen=True):
    lot: str
    fee_credits: Credits
    chance: float

    def show(self, page: Page) -> None:
        fee = money(self.fee_credits)
        page.say(
            f"A permit for {self.lot} is {percent(self.chance)} likely, and costs {fee} if granted."
        )

    def done(self, page: Page) -> None:
        page.say(f"You have applied for {self.lot}.")


@command("cargo permit", topic="Trading", when=DOCKED, confirm=True, example="cargo permit K7M2Q")
def permit(context: Context, lot: Annotated[str, OWN_LOT]) -> Proposal[Applied]:
    """Apply for a permit to carry controlled goods.

    Without one, an inspection where they are restricted fines a tenth of their value. It is no
    help where they are prohibited. Ports of law 8 or more inspect every ship.
    """
    found = find_lot(context, lot)
    fee, clerk = cargo.quote_permit(context.ship, found)
    result = Applied(found.code, fee, success_chance(clerk.dm))
    return Proposal(result, lambda: cargo.apply_for_permit(context.universe, context.ship, found))
