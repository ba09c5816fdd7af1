"""An offer as a row of a list."""

from msgspec import Struct

from models.trade import SOURCING, PassageClass, TaskKind
from shell.wording.trade import load_text
from sim.core.units import MILLITONS_PER_TON, Credits, Millitons, Seconds
from sim.trade.commodities import COMMODITIES
from sim.trade.offers import Offer
from sim.worlds import atlas


class OfferRow(Struct, frozen=True):
    id: str
    kind: TaskKind
    origin: str
    destination: str
    hops: int
    commodity: str | None
    cargo_millitons: Millitons
    passage: PassageClass
    passengers: int
    payment_credits: Credits
    brokerage_credits: Credits
    collateral_credits: Credits
    penalty_credits: Credits
    liability_credits: Credits
    partial: bool
    grace_seconds: Seconds
    closes_at: Seconds
    deadline_at: Seconds

    @property
    def load(self) -> str:
        return load_text(self.cargo_millitons, self.passengers, self.passage)

    @property
    def goods_credits(self) -> Credits:
        """The catalogue price of the goods that the captain must supply, or 0 if there are none."""
        price = COMMODITIES[self.commodity].base_credits_per_ton if self.commodity else 0
        return price * self.cargo_millitons // MILLITONS_PER_TON if self.partial else 0

    @property
    def default_credits(self) -> Credits:
        """The most that defaulting on the offer can cost."""
        return self.collateral_credits + self.penalty_credits + self.liability_credits


def offer_row(offer: Offer) -> OfferRow:
    return OfferRow(
        id=offer.code,
        kind=offer.kind,
        origin=atlas.system(offer.origin_id).name,
        destination=atlas.system(offer.destination_id).name,
        hops=offer.hops,
        commodity=offer.commodity or None,
        cargo_millitons=offer.millitons,
        passage=offer.passage,
        passengers=offer.passengers,
        payment_credits=offer.payment,
        brokerage_credits=offer.brokerage,
        collateral_credits=offer.collateral,
        penalty_credits=offer.penalty,
        liability_credits=offer.liability,
        partial=offer.kind in SOURCING,
        grace_seconds=offer.grace,
        closes_at=offer.closes,
        deadline_at=offer.deadline,
    )
