"""The sentences for why a polity or a league cannot be made or changed."""

from sim.core.facts import Facts
from sim.polities import founding

POLITY_REFUSALS: dict[type[Facts], str] = {
    founding.NoSite: (
        "There is no room for a polity: no Jump-2 route from Sol ends at enough unsurveyed space. "
        "Nothing has changed. Exploration may open one."
    ),
    founding.PolityNameTaken: "The name {name} is already in use on the charts. Choose another.",
    founding.LeagueNameTaken: "There is already a league called {name}. Choose another name.",
    founding.BadOrientation: "An orientation is a whole number from 0 to {most}.",
}
