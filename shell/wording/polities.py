"""Why a polity or a league cannot be made or changed."""

from sim.core.facts import Facts
from sim.estate import polities

POLITY_REFUSALS: dict[type[Facts], str] = {
    polities.NoSite: (
        "There is no room for a polity: no Jump-2 route from Sol ends at enough unsurveyed space. "
        "Nothing has changed. Exploration may open one."
    ),
    polities.PolityNameTaken: "The name {name} is already in use on the charts. Choose another.",
    polities.LeagueNameTaken: "There is already a league called {name}. Choose another name.",
    polities.BadOrientation: "An orientation is a whole number from 0 to {most}.",
}
