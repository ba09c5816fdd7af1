"""A captain's standing declaration of carriage, as screens show it."""

from msgspec import Struct

from models.trade import Declaration
from shell.screen.figures import plural, tons
from sim.core.units import Millitons
from sim.worlds import atlas


class DeclaredCarriage(Struct, frozen=True):
    destination: str
    most_millitons: Millitons | None
    """The most freight to carry there, or None for all that fits."""
    most_passengers: int | None
    """The most passengers to carry there, or None for all that have berths."""
    mail: bool | None
    """Whether to carry mailbags on the way there, or None to do as `mail carry` says."""

    def text(self) -> str:
        freight = _limit(
            self.most_millitons, "freight", f"{tons(self.most_millitons or 0)} of freight"
        )
        party = plural(self.most_passengers or 0, "passenger")
        mail = {None: "", True: ", mail", False: ", no mail"}[self.mail]
        passengers = _limit(self.most_passengers, "passengers", party)
        return f"for {self.destination}: {freight}, {passengers}{mail}"


def _limit(most: int | None, kind: str, amount: str) -> str:
    return f"any {kind}" if most is None else f"up to {amount}" if most else f"no {kind}"


def declared_carriage(declared: Declaration | None) -> DeclaredCarriage | None:
    if declared is None:
        return None
    return DeclaredCarriage(
        destination=atlas.system(declared.destination_id).name,
        most_millitons=declared.most_millitons,
        most_passengers=declared.most_passengers,
        mail=declared.takes_bags,
    )
