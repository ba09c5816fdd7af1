"""The three starting ships that a home polity offers. Rulebook: Creating a command."""

from msgspec import Struct

from models.people import Career, ServiceTerms
from models.ships import Title
from sim.core.facts import Refusal
from sim.core.units import MILLITONS_PER_TON, Credits, Millitons, ceil_div
from sim.crew.roster import Contract
from sim.money import finance
from sim.ships.catalogue import CatalogueShip, cell_of, starter_for
from sim.ships.construction.calculator import Specification
from sim.ships.fitting import ENDURANCE_REFIT, with_endurance_refit
from sim.ships.stores import Grade, fuel_price
from sim.worlds.polities import FEDERATION, Authority

SALARY_PER_POSITION = 1000
PRIVATEER_SHARE_PERCENT = 5
LIEUTENANT_SALARY = 6000
WORKING_CAPITAL_PER_TON = 20_000
CONTRACTS = {
    Career.TRADER: Contract("trader_crew", ServiceTerms.SALARIED, SALARY_PER_POSITION),
    Career.PRIVATEER: Contract(
        "privateer_crew", ServiceTerms.SALARIED, SALARY_PER_POSITION, PRIVATEER_SHARE_PERCENT
    ),
    Career.PIRATE: Contract("privateer_crew", ServiceTerms.SALARIED, SALARY_PER_POSITION),
    Career.NAVY: Contract("naval_crew", ServiceTerms.SUPPLIED),
}
_TITLES = {
    Career.TRADER: Title.OWNED_WITH_LIEN,
    Career.PRIVATEER: Title.SPONSOR_OWNED,
    Career.NAVY: Title.INSTITUTION_OWNED,
}


class NoRoomForRefit(Refusal):
    needed_millitons: Millitons


class Starter(Struct, frozen=True):
    career: Career
    ship: CatalogueShip
    spec: Specification
    """The ship's figures, including the endurance refit if it was chosen."""
    endurance_refit: bool
    title: Title
    captain_role: str
    crew: dict[str, int]
    """The positions left once the captain has taken one."""
    cash: Credits
    restricted: Credits
    debt: Credits
    monthly: dict[str, Credits]
    captain_salary: Credits


def outlook_of(polity: Authority) -> str:
    """Return which of the nine sets of starting offers a polity makes."""
    return cell_of(polity.trade_combat, polity.chaos_order)


SOL_OUTLOOK = outlook_of(FEDERATION)


def offers_refit(ship: CatalogueShip) -> bool:
    return ship.spec.cargo_millitons >= ENDURANCE_REFIT


def split_positions(spec: Specification) -> tuple[str, dict[str, int]]:
    """Return the role that the captain takes, and the positions that are left for the crew."""
    captain_role = "command" if "command" in spec.crew else "pilot"
    left = {role: count - 1 if role == captain_role else count for role, count in spec.crew.items()}
    return captain_role, {role: count for role, count in left.items() if count}


def running_costs(spec: Specification, insured: bool, payroll: Credits) -> dict[str, Credits]:
    return {
        "insurance": finance.monthly_insurance(spec.price_credits) if insured else 0,
        "upkeep": finance.monthly_upkeep(spec.price_credits),
        "payroll": payroll,
    }


def operating_month(spec: Specification, insured: bool, payroll: Credits) -> Credits:
    """Return the cost of a month's bills and provisions and a tank of fuel, without principal."""
    stores = spec.monthly_provisions_credits + fuel_price(Grade.REFINED, spec.fuel_millitons)
    return sum(running_costs(spec, insured, payroll).values()) + stores


def starter(career: Career, endurance_refit: bool = False, polity: str = SOL_OUTLOOK) -> Starter:
    ship = starter_for(career, polity)
    if endurance_refit and not offers_refit(ship):
        raise NoRoomForRefit(ENDURANCE_REFIT)
    spec = with_endurance_refit(ship.spec) if endurance_refit else ship.spec
    captain_role, crew = split_positions(spec)
    trader, navy, price = career is Career.TRADER, career is Career.NAVY, spec.price_credits
    wages = CONTRACTS[career].salary * sum(crew.values())
    month = operating_month(spec, insured=not navy, payroll=wages)
    capital = WORKING_CAPITAL_PER_TON * ceil_div(spec.cargo_millitons, MILLITONS_PER_TON)
    monthly = {
        "principal": finance.monthly_principal(price) if trader else 0,
        **running_costs(spec, insured=not navy, payroll=wages),
    }
    return Starter(
        career=career,
        ship=ship,
        spec=spec,
        endurance_refit=endurance_refit,
        title=_TITLES[career],
        captain_role=captain_role,
        crew=crew,
        cash=0 if navy else capital + (month if trader else 0),
        restricted=0 if trader else month,
        debt=finance.secured_debt(price) if trader else 0,
        monthly={name: amount for name, amount in monthly.items() if amount},
        captain_salary=LIEUTENANT_SALARY if navy else 0,
    )
