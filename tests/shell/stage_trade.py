"""Set-ups for the examples of the trade commands. See `stage`."""

from models.trade import MarketSide, TaskKind, TaskState
from sim.trade import custody, tasks
from tests.sim.trade.support import CODE, craft, give_lead, give_lot


def holding(commodity):
    def set_up(game):
        game.enlist()
        give_lot(game, commodity, tons=1)

    return set_up


def meeting(side, percent=None):
    def set_up(game):
        game.enlist()
        give_lot(game)
        give_lead(game, side, percent=percent, lot="K7M2Q" if side is MarketSide.BUYER else "")
        game.run("market")

    return set_up


def on_the_board(game):
    game.enlist()
    return {CODE: game.run("offers --kind freight")["offers"][0]["id"]}


def awarded(kind, **route):
    def set_up(game):
        game.enlist()
        give_lot(game)
        offer = craft(game, kind, **route)
        game.do(lambda universe: tasks.enter(universe, game.ship(), offer, TaskState.AWARDED))

    return set_up


def aboard(game):
    game.enlist()
    offer = craft(game, TaskKind.FREIGHT)
    game.do(lambda universe: custody.load(universe, game.ship(), [offer]))


SET_UPS = {
    "buy": meeting(MarketSide.SUPPLIER, 90),
    "cargo permit": holding("liquor_and_other_intoxicants"),
    "claim": on_the_board,
    "haggle": meeting(MarketSide.SUPPLIER),
    "market": meeting(MarketSide.SUPPLIER, 90),
    "market auction": holding("unique_object"),
    "market buyers": holding("textiles"),
    "market reject": meeting(MarketSide.SUPPLIER, 120),
    "sell": meeting(MarketSide.BUYER, 115),
    **dict.fromkeys(("tasks cancel", "tasks load"), awarded(TaskKind.FREIGHT)),
    **dict.fromkeys(("tasks default", "tasks dispute", "tasks return", "tasks show"), aboard),
    "tasks deliver": awarded(TaskKind.PURCHASE_ORDER, origin="Barnard's Star", to="Sol"),
}
