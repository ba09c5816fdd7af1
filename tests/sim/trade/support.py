"""Shared by the tests of trade. In the universe of seed 1, Sol has Law 5 and NEAR has Law 7."""

from msgspec.structs import replace

from models.ships import CargoLot
from models.trade import Lead, MarketSide, PassageClass, TaskKind
from sim.core.units import DAY, MONTH
from sim.trade import offers
from sim.trade.commodities import COMMODITIES, THRESHOLDS
from sim.trade.offers import Offer
from sim.worlds import atlas
from tests.sim.estate.support import NEAR, load_dice
from tests.support.game import acknowledging
from tests.support.stranding import chart

TON = 1000
CODE = "K7M2QXD"
_PASSAGES = {
    TaskKind.PASSAGE: PassageClass.MIDDLE,
    TaskKind.CHARTER: PassageClass.HIGH,
    TaskKind.COURIER: PassageClass.MIDDLE,
}


def system_id(game, name):
    return chart(game).by_name[name].id


def set_law(monkeypatch, game, name, law):
    system, wanted = atlas.system, system_id(game, name)
    changed = game.do(lambda _: system(wanted))
    changed = replace(changed, profile=replace(changed.profile, law=law))
    monkeypatch.setattr(atlas, "system", lambda key: changed if key == wanted else system(key))


def throw_effect(game, purpose, effect, dm, target=8):
    """Load the dice, for a roll with this DM."""
    pips = target + effect - dm
    load_dice(game, purpose, pips // 2, pips - pips // 2)


def give_lot(game, commodity="textiles", tons=10, origin=NEAR, code="K7M2Q", **fields):
    """As if bought there at the catalogue price."""
    price = COMMODITIES[commodity].base_credits_per_ton if commodity in COMMODITIES else 100_000
    terms = {"purchased": True, "needs_permit": commodity in THRESHOLDS, "cost": price * tons}
    place = {"ship_id": game.ship().id, "origin_id": system_id(game, origin)}
    lot = {"code": code, "commodity": commodity, "millitons": tons * TON, "unit_price": price}
    game.do(lambda _: CargoLot.create(**place, **lot, **terms | fields))


def give_lead(game, side=MarketSide.SUPPLIER, commodity="textiles", tons=10, code="HKEJ", **fields):
    ship, price = game.ship(), COMMODITIES[commodity].base_credits_per_ton
    place = {
        "captain_id": ship.captain_id,
        "system_id": ship.system_id,
        "expires": game.now + MONTH,
    }
    lot = {"code": code, "commodity": commodity, "millitons": tons * TON, "unit_price": price}
    game.do(lambda _: Lead.create(side=side, **place, **lot, **fields))


def craft(game, kind, code=CODE, *, origin="Sol", to=NEAR, hops=1, **fields):
    """Return an offer issued today: 8 tons or one passenger, for Cr100,000."""
    goods = offers.TERMS[kind].tons_per_unit
    terms = {
        "units": 8 if goods else 1,
        "payment": 100_000,
        "commodity": "textiles" if goods else "",
        "passage": _PASSAGES.get(kind, PassageClass.NONE),
        "brokerage": 1001 if kind is TaskKind.FREIGHT else 0,
    }
    return Offer(
        code=code,
        kind=kind,
        origin_id=system_id(game, origin),
        destination_id=system_id(game, to),
        hops=hops,
        issued=game.now // DAY * DAY,
        **terms | fields,
    )


def post(monkeypatch, *crafted):
    """Make these the only offers in the universe."""

    def posted(universe, origin_id, day):
        return tuple(offer for offer in crafted if (offer.origin_id, day) == (origin_id, 0))

    monkeypatch.setattr(offers, "contracts_on", posted)
    monkeypatch.setattr(offers, "carriage_on", lambda *_: ())


def fly(game, to, player="ada"):
    load_dice(game, "jump initiation", 6)
    load_dice(game, "jump", 6)
    preview = game.envelope(f"go {to} --preview", player)
    game.run(f"go {to} --yes{acknowledging(preview)}", player)
    game.run("wait docked", player)


def states(game, player="ada"):
    return [task["state"] for task in game.run("tasks --all", player)["tasks"]]


def total(game, *kinds, player="ada"):
    return sum(e["amount_credits"] for e in game.journal(player) if e["kind"] in kinds)


def facts(game, code):
    return [notice.report.facts for notice in game.notices if notice.report.code == code]
