"""Bots that live by mining and by discovery."""

import math

from bench.bots.bot import DAY, Data, Dealer, Regular
from bench.bots.fighters import Privateer
from bench.bots.traders import Hauler

REFINED_TON_CREDITS = {
    "radioactives": 1_000_000,
    "precious_metals": 50_000,
    "metal": 20_000,
    "crystals": 20_000,
    "hydrocarbons": 10_000,
}
"""The price of each kind of lode's product, as in `goods`. Others give Basic Raw Materials."""
BASIC_TON_CREDITS = 5000


class Miner(Dealer, Regular):
    """A bot that mines. No first command can, so it is a privateer until it can buy a Kibble."""

    captain = (
        "--career privateer --scores 6,9,6,12,12,9 --level2 trade_prospector,broker,mechanic"
        " --train trade_prospector"
    )
    kept_back = 1_000_000
    least_buyer_chance = 0.15
    good_feedstock_credits = 4000
    """The yield from a ton of feedstock at which a lode is good enough to stop prospecting."""

    def prepare(self) -> None:
        Privateer(self.game).serve_until(self.buy_ship)

    def buy_ship(self, status: Data) -> bool:
        cash = status["cash_credits"] - self.kept_back
        ships = (self.ask("ship market") or {"ships": []})["ships"]
        kibbles = [s for s in ships if s["ship_class"] == "Kibble" and s["deposit_credits"] <= cash]
        if not kibbles:
            return False
        for person in self.ask("crew")["crew"]:
            if person["role"] not in ("command", "pilot", "navigator", "engineer"):
                self.ask(f"crew discharge {person['id']} --yes")
        bought = self.ask(f"ship buy {kibbles[0]['id']} --trade-in --yes")
        return bool(bought and self.ask("career change trader --yes"))

    def in_port(self, status: Data) -> None:
        self.sell()
        if self.ask("cargo")["room_millitons"] < status["cargo_capacity_millitons"] // 2:
            self.ask("wait 1d")  # buyers come more easily when the month turns
            return
        self.ask("fuel buy refined")
        if status["provisions_days"] < 60:
            self.ask("provisions buy")
        lodes = [lode for lode in self.ask("lodes")["lodes"] if lode["remaining_millitons"]]
        best = max(lodes, key=_feedstock_credits, default=None)
        if best and _feedstock_credits(best) >= self.good_feedstock_credits:
            self.insist(f"mine --lode {best['id']}")
        else:
            self.insist("mine")


def _feedstock_credits(lode: Data) -> int:
    ton = REFINED_TON_CREDITS.get(lode["kind"], BASIC_TON_CREDITS)
    return int(ton * lode["grade_percent"] // 100)


class Explorer(Hauler):
    """A bot that surveys contacts and claims the settled ones. It hauls while its cash is low."""

    captain = "--endurance --scores 6,9,9,9,12,9 --level2 astrogation,mechanic,pilot_spacecraft"
    least_months_of_bills = 3
    contacts_compared = 12
    days_a_parsec = 3
    """The extra days that it would fly to stay a parsec nearer Earth, which mails each award."""

    def rescue(self) -> bool:
        """Follow the advice of `rescue`, unless a port merely has no fuel: the ship has scoops."""
        trouble = (self.ask("rescue") or {}).get("trouble")
        return not (trouble and trouble["code"] == "no_fuel_here") and super().rescue()

    def in_port(self, status: Data) -> None:
        for survey in self.ask("surveys")["surveys"]:
            if survey["settled"] and survey["claim"] == "none":
                self.ask(f'surveys claim "{survey["system"]}" --yes')
        if status["provisions_days"] < 90:
            self.ask("provisions buy")
        funds = status["cash_credits"] + status["pending_credits"]
        if funds < self.least_months_of_bills * status["bills_credits"] or not self.explore():
            super().in_port(status)

    def explore(self) -> bool:
        """Set out for the best unsurveyed contact, and return whether the ship did."""
        contacts = [system for system in self.ask("systems")["systems"] if not system["surveyed"]]
        days = {}
        for contact in contacts[: self.contacts_compared]:
            if route := self.ask(f'go "{contact["name"]}" --preview'):
                from_earth = math.hypot(*contact["position_pc"])
                days[contact["name"]] = route["arrives_at"] / DAY + self.days_a_parsec * from_earth
        return bool(days and self.insist(f'go "{min(days, key=days.__getitem__)}"'))
