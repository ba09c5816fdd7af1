"""The words for a flight plan's items and steps."""

from collections.abc import Sequence

from models.flight import Station, StationSide
from shell.screen.figures import plural, span, tons
from sim.core.units import HOUR, Position
from sim.flight_plans import items
from sim.flight_plans.belt_cycle import Belt
from sim.flight_plans.chase_steps import Engage, Pursue
from sim.flight_plans.fuel_steps import Collect, Refine
from sim.flight_plans.layout import engagement_of, operation_of
from sim.flight_plans.port_steps import BuyFuel, BuyProvisions, Checkpoint, Deliver, Dock, Undock
from sim.flight_plans.space_steps import Jump, Plot, Transfer, Turnaround, system_name
from sim.flight_plans.step import Step

_PRIMARY = {
    StationSide.AT: "port",
    StationSide.NORTH: "the departure locus",
    StationSide.SOUTH: "the arrival locus",
}
_EMERGENCE = {
    StationSide.PRIVATE: " (private emergence)",
    StationSide.NORTH: " (by its departure locus)",
}


def coordinates(position: Position) -> str:
    return ",".join(f"{round(axis, 2) + 0:g}" for axis in position)


_CHASES = {
    "patrol": "patrol beside",
    "arrest": "make an arrest aboard",
    "demand": "demand the cargo of",
}


def station_text(station: Station) -> str:
    if station.side in (StationSide.EMERGED, StationSide.PRIVATE):
        return f"open space off {station.body or 'the primary world'}"
    if not station.body:
        return _PRIMARY[station.side]
    return station.body if station.side is StationSide.AT else f"clear space off {station.body}"


def step_text(step: Step) -> str:
    match step:
        case BuyFuel(grade, amount, drain):
            fuel = f"{grade} fuel" if grade else "fuel"
            fill = "Drain the tanks, fill up" if drain else "Fill up"
            return f"Buy {tons(amount)} of {fuel}" if amount else f"{fill} with {fuel}"
        case BuyProvisions(packages):
            return f"Buy {plural(packages, 'package')} of food"
        case Undock(tapes):
            return f"Buy {plural(len(tapes), 'tape')}, undock" if tapes else "Undock"
        case Pursue(to):
            return f"Make for {station_text(to)}, or catch it on the way"
        case Transfer(to):
            return f"Fly to {station_text(to)}"
        case Engage(_, name, purpose, _, hours):
            watch = f", watching for up to {span(hours * HOUR)}" if hours else ""
            verb = _CHASES.get(purpose, purpose).capitalize()
            return f"{verb} {name or 'the first to come'}{watch}"
        case Turnaround():
            return "Turn around"
        case Plot():
            return "Plot the Jump"
        case Jump(destination_id):
            return f"Jump to {system_name(destination_id)}"
        case Collect(body, amount, refine):
            load = f"{tons(amount)} of fuel" if amount else "fuel"
            verb = "Collect and refine" if refine else "Collect"
            return f"{verb} {load} at {body or 'the primary world'}"
        case Refine(amount):
            return f"Refine {tons(amount)} of fuel" if amount else "Refine the fuel"
        case Belt(body, days):
            limit = f" for up to {plural(days, 'day')}" if days else ""
            return f"Mine {body or 'the primary belt'}{limit}"
        case Checkpoint():
            return "Hold for your watch"
        case Dock():
            return "Dock"
        case Deliver():
            return "Deliver what is due"
    return "Wait for help"


def _arrival(station: Station) -> str:
    return "dock" if station == Station() else f"fly to {station_text(station)}"


def item_text(item: items.PlanItem, steps: Sequence[Step] = ()) -> str:
    """Describe a plan item. Given its steps, begin with what they buy or prepare on the way."""
    match item:
        case items.Leg(system_id, station) if steps and not any(isinstance(s, Jump) for s in steps):
            main = (
                f"Dock at {system_name(system_id)}" if station == Station() else _arrival(station)
            )
        case items.Leg(system_id, station, emergence):
            emerging = _EMERGENCE.get(emergence, "")
            main = f"Jump to {system_name(system_id)}{emerging}, {_arrival(station)}"
        case items.CoordinatesItem(position):
            main = f"Jump to empty space at {coordinates(position)}"
        case items.Stop(station):
            main = "Fly to port, dock" if station == Station() else _arrival(station)
        case items.Chase():
            main = step_text(engagement_of(item))
            if not steps or any(isinstance(step, Transfer) for step in steps):
                way = f"{'make for' if item.ship_id else 'fly to'} {station_text(item.station)}"
                main = f"{way}, {main[0].lower()}{main[1:]}"
        case items.RescueItem(help):
            main = f"Wait for help: {help}"
        case _:
            main = step_text(operation_of(item))
    before = [] if isinstance(item, items.PortItem) else _preparations(steps)
    text = "; ".join([*before, main if main.startswith("Jump") else main[0].lower() + main[1:]])
    return text[0].upper() + text[1:]


def _preparations(steps: Sequence[Step]) -> list[str]:
    bought = ", ".join(dict.fromkeys(filter(None, map(_purchase, steps))))
    needed = {
        "drain tanks": any(isinstance(step, BuyFuel) and step.drain for step in steps),
        f"buy {bought}": bought,
        "refine": any(isinstance(step, Refine) for step in steps),
        "plot": any(isinstance(step, Plot) for step in steps),
    }
    return [phrase for phrase, applies in needed.items() if applies]


def _purchase(step: Step) -> str:
    match step:
        case BuyFuel(grade):
            return f"{grade} fuel"
        case BuyProvisions():
            return "food"
        case Undock(tapes) if tapes:
            return "tape" if len(tapes) == 1 else "tapes"
    return ""
