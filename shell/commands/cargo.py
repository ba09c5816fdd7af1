"""What is in the hold."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from models.mining import Lode
from models.ships import CargoLot, lots_aboard
from models.trade import Task
from shell.bridge import Bridge
from shell.screen.figures import tonnage, tons
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import STOPPED, Proposal, command
from shell.syntax.kinds import Suggestion, Tons, Word
from shell.syntax.matching import choose
from sim.core.units import Millitons
from sim.ships.fitting import hold_room
from sim.trade import custody
from sim.trade.commodities import COMMODITIES
from sim.worlds import atlas


class LotRow(Struct, frozen=True):
    id: str
    """Its task's, or its lode's."""
    commodity: str
    cargo_millitons: Millitons
    owned: bool
    origin: str
    belt: str | None


def _row(lot: CargoLot) -> LotRow:
    lode = Lode.get_by_id(lot.lode_id) if lot.lode_id else None
    code = lode.code if lode else Task.get_by_id(lot.task_id or 0).code
    origin, belt = atlas.system(lot.origin_id).name, lode.belt if lode else None
    return LotRow(code, lot.commodity, lot.millitons, lot.task_id is None, origin, belt)


class Cargo(Result, frozen=True):
    rows_field = "lots"
    lots: list[LotRow]
    room_millitons: Millitons

    def show(self, page: Page) -> None:
        columns = (
            Column("Lot"),
            Column("Goods", wraps=True),
            Column("Tons", right=True),
            Column("Whose", folds=True),
            Column("From", folds=True),
        )
        rows = [
            (
                *(lot.id, COMMODITIES[lot.commodity].name, tonnage(lot.cargo_millitons)),
                *("yours" if lot.owned else "freight", lot.belt or lot.origin),
            )
            for lot in self.lots
        ]
        if rows:
            page.table(columns, rows)
        page.say(f"The hold has room for {tons(self.room_millitons)}.")


@command("cargo", topic="Trading", example="cargo")
def cargo(bridge: Bridge) -> Cargo:
    """List what is in the hold."""
    return Cargo([_row(lot) for lot in lots_aboard(bridge.ship.id)], hold_room(bridge.ship))


class Dumped(Result, frozen=True):
    commodity: str
    cargo_millitons: Millitons

    def show(self, page: Page) -> None:
        page.say(f"This throws away {self._load}, for nothing.")

    def done(self, page: Page) -> None:
        page.say(f"Dumped {self._load}.")

    @property
    def _load(self) -> str:
        return f"{tons(self.cargo_millitons)} of {COMMODITIES[self.commodity].name}"


def _own(bridge: Bridge) -> dict[str, CargoLot]:
    return {_row(lot).id: lot for lot in custody.own_lots(bridge.ship)}


def _own_lots(bridge: Bridge) -> Iterator[Suggestion]:
    return ((code, COMMODITIES[lot.commodity].name) for code, lot in _own(bridge).items())


@command("cargo dump", topic="Trading", when=STOPPED, asks=True, example="cargo dump K7M2Q")
def dump(
    bridge: Bridge,
    lot: Annotated[str, Word("one of your own, from cargo", suggest=_own_lots)],
    amount: Annotated[Millitons | None, Tons("omit for all of it", label="TONS")] = None,
) -> Proposal[Dumped]:
    """Throw away cargo of your own, to make room."""
    found = choose("lot of your own", lot, _own(bridge))
    lost = min(amount or found.millitons, found.millitons)
    return Proposal(Dumped(found.commodity, lost), lambda: custody.take_from(found, lost))
