"""The options that say how a route is to be flown."""

from models.flight import StationSide
from shell.context import Context
from shell.syntax.kinds import Choice, Count, Flag, Several
from sim.flight.routes import Aim
from sim.flight_plans.items import Supply
from sim.flight_plans.planning import RouteOptions

EMERGENCES = {
    "standard": StationSide.EMERGED,
    "private": StationSide.PRIVATE,
    "departure": StationSide.NORTH,
}
NO_TAPE = Flag("plot each Jump aboard, in place of buying a tape")
BY = Choice("fastest by default", Aim, label="AIM")
EMERGE = Choice("standard, private, or at the departure locus", EMERGENCES.keys(), label="HOW")
AUTHORITY = Choice("hold waits for you at each stop", ("hold", "through"), label="hold|through")
SUPPLY = Choice(
    "what to buy on the way",
    {
        Supply.BEST: "the best fuel sold, refined aboard if need be",
        Supply.CHEAP: "unrefined fuel, if you can refine it",
        Supply.RAW: "the best fuel sold, as it comes",
        Supply.NONE: "nothing",
    },
    label="WHAT",
)


def route_options_of(
    context: Context,
    by: Aim = Aim.FASTEST,
    *,
    no_tape: bool = False,
    authority: str | None = None,
    supply: Supply | None = None,
    emerge: str | None = None,
    for_tasks: bool = False,
) -> RouteOptions:
    """Return the route options that were typed, with the rest at their defaults.

    The default authority comes from the player's settings, which have a separate one for routes
    that deliver Tasks.
    """
    preferences = context.player.preferences
    cheap = by is Aim.CHEAPEST
    usually_holds = preferences.hold_task_routes if for_tasks else preferences.hold_routes
    return RouteOptions(
        aim=by,
        tapes=not (no_tape or cheap),
        hold=usually_holds if authority is None else authority == "hold",
        supply=supply or (Supply.CHEAP if cheap else Supply.BEST),
        emergence=EMERGENCES[emerge or "standard"],
    )


ACK = Several("accept these numbered warnings", Count("", 1, 999), label="NUMBERS")
