"""Helpers for the tests of the law and the careers.

In the universe of seed 1, Sol has Law 5, NEAR has Law 7 and LAX has Law 1.
"""

from msgspec.structs import replace

from models.careers import CommissionKind, Mission
from models.encounters import VesselRole
from sim.careers import openings
from sim.combat.rules import Action
from sim.combat.vessel import Order
from sim.contacts import background
from sim.core.units import WEEK
from sim.encounters import fights
from sim.flight.stations import DEPARTURE, PORT
from sim.law import enforcement
from sim.legal_orders import orders
from sim.traffic import carriage
from sim.worlds import atlas
from tests.support import fighting
from tests.support.carrying import system_id
from tests.support.game import acknowledging
from tests.support.stranding import put

NEAR, LAX = "Alpha Centauri A", "Sirius A"


def cash(game, player="ada"):
    return game.run("status", player)["cash_credits"]


def commit(game, line, player="ada"):
    """Run a command with every warning acknowledged, and return its data."""
    ack = acknowledging(game.envelope(f"{line} --preview", player))
    return game.run(f"{line} --yes{ack}", player)


def dock_at(game, name, player="ada"):
    """Dock the ship at once, carrying no mail, and have the port check for warrants."""
    put(game, name, player)
    game.do(lambda universe: enforcement.check_warrants(universe, game.ship(player)))


def is_held(game, player="ada"):
    return game.run("warrants", player)["detained_until_at"] is not None


def mail_reaches(name, origin="Sol", sent=0):
    return carriage.arrival(system_id(origin), system_id(name), sent)


def warrant(code):
    return orders.find(code)


def history(game, player="ada"):
    return [entry["code"] for entry in game.run("career --all", player)["history"]]


def only_vessel(game, monkeypatch, calling=VesselRole.MERCHANT, class_id="samphire", **fields):
    """Return a new vessel, and make it the whole of Sol's local traffic for a week."""
    fields = {"station": DEPARTURE, "leaves": game.now + WEEK} | fields
    vessel = fighting.stranger(game, calling, class_id, **fields)

    def local(universe, here):
        return [vessel] if here == atlas.SOL and universe.now < vessel.leaves else []

    monkeypatch.setattr(background, "local", local)
    return vessel


def offer_job(game, monkeypatch, mission, paper=CommissionKind.NAVAL_ORDER, difficulty=4, **fields):
    """Put a single job on offer, as row 1 of `work`, and return its opening."""
    if mission is Mission.ESCORT:
        fields |= {"station": PORT, "berthed": True}
    vessel = only_vessel(game, monkeypatch, **fields)
    opening = openings.Opening(f"J{vessel.code}", paper, mission, vessel, difficulty)
    monkeypatch.setattr(openings, "_opening", lambda *_: opening)
    game.run("work")
    return opening


def fights_end_with(monkeypatch, action):
    """Make background vessels take only this action, and players' ships only accept surrender."""
    advise = fights._decide

    def advice(universe, fight, battle, index):
        own = fight.combatants[index].contact.ship_id
        order = Order(battle.enemies(index)[0], (Action.ACCEPT_SURRENDER if own else action,))
        return replace(advise(universe, fight, battle, index), order=order)

    monkeypatch.setattr(fights, "_decide", advice)
