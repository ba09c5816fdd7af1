"""Commands to register a name, compare the careers and create a captain."""

from typing import Annotated

from models.people import STARTING_CAREERS, Career
from models.ships import Title
from shell.context import Context
from shell.screen.figures import money, plural, tons, words
from shell.screen.page import Page, Style
from shell.screen.result import Result
from shell.syntax.declaration import ALWAYS, Proposal, Situation, command
from shell.syntax.kinds import Choice, Count, Flag, Pairs, Several, Text, Word
from shell.views.people import Sheet, show_person
from sim.core.units import Credits, Millitons
from sim.crew.roster import Recruit
from sim.estate import creation, starters
from sim.estate.creation import CaptainOptions
from sim.estate.starters import Starter
from sim.people.traits import ROLES, SKILL_NAMES
from sim.players import logins
from sim.ships.catalogue import CELLS
from sim.worlds import atlas, polities

CAREERS = {
    Career.TRADER: "haul freight in a ship of your own",
    Career.PRIVATEER: "command a sponsor's armed ship",
    Career.NAVY: "command a warship of the fleet",
}
_TERMS = {
    Title.OWNED_WITH_LIEN: (
        "You own 20%, and a lender holds a lien for the rest.",
        "None beyond a merchant's.",
        "You may sell the ship once the lien is clear.",
    ),
    Title.SPONSOR_OWNED: (
        "A sponsor owns the ship.",
        "Force only within a commission's terms.",
        "You may buy the ship at its price, or hand it back once you have another.",
    ),
    Title.INSTITUTION_OWNED: (
        "The navy owns the ship, and supplies the crew.",
        "A Lieutenant's, under orders.",
        "You may hand the ship back, once you have another.",
    ),
}
_SKILL = Choice("", SKILL_NAMES)
_ROLE = Choice("", ROLES)


class Registered(Result, frozen=True):
    name: str
    credential: str
    fingerprint: str | None

    def show(self, page: Page) -> None:
        page.say(f"{self.name} would answer to {self._login}.")

    def done(self, page: Page) -> None:
        page.say(f"Registered. {self.name} now answers to {self._login}.", Style.GOOD)
        page.next("captain create")

    @property
    def _login(self) -> str:
        return f"the key {self.fingerprint}" if self.fingerprint else "the password you gave"


@command(
    "register",
    topic="Starting",
    when=frozenset({Situation.GUEST}),
    runs_alone=True,
    example="register",
)
def register(
    context: Context,
    invitation: Annotated[str | None, Word("the operator's code, if one is needed")] = None,
) -> Proposal[Registered]:
    """Claim the name you connected with.

    From then on the name answers only to the key or password that you used just now.
    """
    caller = context.caller
    assert caller
    logins.check_registration(caller, context.options.registration, invitation)
    fingerprint = None if caller.password_hash else caller.fingerprint
    result = Registered(caller.name, caller.kind, fingerprint)
    return Proposal(result, lambda: logins.register(caller, invitation))


class CommandOffer(Result, frozen=True):
    career: Career
    ship_class: str
    hull_tons: int
    jump: int
    thrust: int
    armor_points: int
    weapon_mounts: int
    cargo_millitons: Millitons
    fuel_millitons: Millitons
    positions: int
    price_credits: Credits
    title: Title
    cash_credits: Credits
    restricted_credits: Credits
    debt_credits: Credits
    monthly_credits: dict[str, Credits]
    salary_credits: Credits
    crew_prize_share_percent: int
    refit_offered: bool

    def show(self, page: Page) -> None:
        title, authority, way_out = _TERMS[self.title]
        page.field(
            "Ship",
            f"{self.ship_class} class, {self.hull_tons} t, Jump-{self.jump}, {self.thrust} G, "
            f"armor {self.armor_points}, {plural(self.weapon_mounts, 'weapon mount')}, "
            f"{self.positions} aboard",
        )
        refit = "; --endurance moves 10 t to the tanks" if self.refit_offered else ""
        page.field(
            "Hold", f"{tons(self.cargo_millitons)}, tanks {tons(self.fuel_millitons)}{refit}"
        )
        debt = f" Debt {money(self.debt_credits)}." if self.debt_credits else ""
        page.field("Title", title + debt)
        credit = f", and {money(self.restricted_credits)} for the ship's expenses only"
        page.field("Cash", money(self.cash_credits) + (credit if self.restricted_credits else ""))
        bills = ", ".join(f"{name} {amount:,}" for name, amount in self.monthly_credits.items())
        terms = f"{money(sum(self.monthly_credits.values()))} a month: {bills}"
        if self.salary_credits:
            terms += f". Your salary is {money(self.salary_credits)}"
        if self.crew_prize_share_percent:
            terms += f". The crew has a {self.crew_prize_share_percent}% prize share"
        page.field("Terms", terms)
        page.field("Powers", authority)
        page.field("Exit", way_out)


def _offer(starter: Starter) -> CommandOffer:
    spec = starter.spec
    return CommandOffer(
        career=starter.career,
        ship_class=starter.ship.name,
        hull_tons=spec.hull_tons,
        jump=spec.jump,
        thrust=spec.thrust,
        armor_points=spec.armor_points,
        weapon_mounts=spec.weapon_mounts,
        cargo_millitons=spec.cargo_millitons,
        fuel_millitons=spec.fuel_millitons,
        positions=sum(spec.crew.values()),
        price_credits=spec.price_credits,
        title=starter.title,
        cash_credits=starter.cash,
        restricted_credits=starter.restricted,
        debt_credits=starter.debt,
        monthly_credits=starter.monthly,
        salary_credits=starter.captain_salary,
        crew_prize_share_percent=starters.CONTRACTS[starter.career].prize_share_percent,
        refit_offered=starters.offers_refit(starter.ship) and not starter.endurance_refit,
    )


class Careers(Result, frozen=True):
    offers: list[CommandOffer]

    def show(self, page: Page) -> None:
        for offer in self.offers:
            page.blank()
            page.heading(f"{offer.career}: {CAREERS[offer.career]}")
            offer.show(page)
        page.blank()
        page.say("Any of them can turn pirate later. See: help service")


@command("careers", topic="Starting", when=ALWAYS, example="careers")
def careers(
    context: Context,
    polity: Annotated[
        str | None, Choice("a polity's outlook; by default, your home's", CELLS)
    ] = None,
) -> Careers:
    """Compare the three commands on offer.

    A trader hauls and speculates. A privateer takes commissions and prizes, and can haul too. A
    naval captain carries out orders for a salary and promotion. Any of them can turn pirate.

    Each kind of polity offers its own three. A captain who calls through a BBS begins at the
    capital of its polity, and any other at Sol.
    """
    home_id = None if context.situation is Situation.GUEST else context.player.home_polity_id
    polity = polity or starters.outlook_of(polities.home_polity(home_id))
    return Careers([_offer(starters.starter(career, polity=polity)) for career in STARTING_CAREERS])


class NewCommand(Result, frozen=True):
    system: str
    polity: str
    ship_name: str
    offer: CommandOffer
    captain: Sheet
    crew: list[Sheet]

    def show(self, page: Page) -> None:
        page.heading(f"Captain {self.captain.name} of the {self.ship_name}, {self.offer.career}")
        show_person(page, self.captain)
        page.field("Home", f"{self.system}, {self.polity}")
        self.offer.show(page)
        page.field("Crew", ", ".join(f"{hand.name} ({words(hand.role)})" for hand in self.crew))

    def done(self, page: Page) -> None:
        page.say(
            f"Captain {self.captain.name}, the {self.ship_name} is yours, fuelled and "
            f"provisioned at {self.system}.",
            Style.GOOD,
        )
        page.next("work")


def _recruit(recruit: Recruit) -> Sheet:
    return Sheet(
        name=recruit.name,
        role=recruit.role,
        positions=recruit.positions,
        characteristics=recruit.characteristics,
        skills=recruit.skills,
        training=recruit.course,
    )


@command(
    "captain create",
    topic="Starting",
    when=frozenset({Situation.NO_CAPTAIN}),
    confirm=True,
    example='captain create Ada Quill --career trader --ship "Second Wind"',
)
def create_captain(
    context: Context,
    name: Annotated[str | None, Text("the captain's name; by default, yours")] = None,
    *,
    career: Annotated[Career, Choice("see: careers", CAREERS)] = Career.TRADER,
    ship: Annotated[str | None, Word("the ship's name", label="NAME")] = None,
    endurance: Annotated[bool, Flag("turn 10 t of hold into fuel tanks, for good")] = False,
    scores: Annotated[
        list[int] | None,
        Several("STR,DEX,END,INT,EDU,CHA: each 2 to 12, 54 in all", Count("", 2, 12)),
    ] = None,
    level2: Annotated[list[str] | None, Several("three skills", _SKILL, label="SKILLS")] = None,
    level1: Annotated[list[str] | None, Several("six skills", _SKILL, label="SKILLS")] = None,
    level0: Annotated[list[str] | None, Several("three skills", _SKILL, label="SKILLS")] = None,
    train: Annotated[
        str | None, Choice("the captain's first course", SKILL_NAMES, label="SKILL")
    ] = None,
    crew: Annotated[
        dict[str, str] | None, Pairs("name the crew", _ROLE, Word(""), label="ROLE=NAME")
    ] = None,
    crew_train: Annotated[
        dict[str, str] | None, Pairs("choose their courses", _ROLE, _SKILL, label="ROLE=SKILL")
    ] = None,
) -> Proposal[NewCommand]:
    """Make your captain, ship and crew.

    Everything has a default. At the prompt, with nothing after it, this asks you the main
    choices one by one. Lists take commas, as in --level2 broker,admin,pilot_spacecraft.
    The skills are under: help skills
    """
    chosen = {2: level2, 1: level1, 0: level0}
    options = CaptainOptions(
        career=career,
        name=name,
        ship_name=ship,
        endurance_refit=endurance,
        characteristics=scores,
        skills={level: skills for level, skills in chosen.items() if skills},
        course=train,
        crew_names=crew or {},
        crew_courses=crew_train or {},
    )
    charter = creation.draw_up(context.universe, context.player, options)
    result = NewCommand(
        system=atlas.system(charter.home_id).name,
        polity=polities.home_polity(context.player.home_polity_id).title,
        ship_name=charter.ship_name,
        offer=_offer(charter.starter),
        captain=_recruit(charter.captain),
        crew=[_recruit(recruit) for recruit in charter.crew],
    )
    return Proposal(result, lambda: creation.create(context.universe, context.player, charter))
