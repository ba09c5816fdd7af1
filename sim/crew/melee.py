"""Who is hurt in a boarding round, and by a hit on the ship.

Only a few fit in a passageway, so a round costs about the same for any size of crew.
"""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from models.people import Person, ServiceTerms, people_aboard
from models.ships import Ship
from sim.core.dice import Dice
from sim.core.resolution import characteristic_dm, skill_dm
from sim.core.units import ceil_div
from sim.core.universe import Universe, WoundRules
from sim.crew import locker
from sim.crew.locker import Kit
from sim.crew.wounding import Losses, Toll
from sim.people import health, injuries
from sim.people.traits import JACK
from sim.wounds import aftermath, body, hits, odds, shipboard, shots
from sim.wounds.gear import WEAPONS, Weapon, WeaponTrait
from sim.wounds.hits import Hit
from sim.wounds.shots import Harm, Method, Shot

__all__ = [
    "ComputerCrew",
    "Losses",
    "Party",
    "boarding_round",
    "crew_hit",
    "fighters",
    "front_line",
]

FRONT = 6
"""The most on each side who can fight, or be hit, in one round."""
WINNER_DM = 2
CLOSE_QUARTERS = 2
"""The highest roll of 1D6 on which a fighter with a gun attacks hand to hand."""
SUIT_DM = -2
"""The DM for each level of Vacc Suit that a fighter lacks."""
ATTACKERS_COVER = body.cover_step("quarter")
DEFENDERS_COVER = body.cover_step("half")


class ComputerCrew(Struct, frozen=True):
    """A computer-run crew. They have 7 in every characteristic, and `skill` in every fight."""

    hands: int
    """The number of them who can fight."""
    skill: int
    role: str
    """The kind of crew, which decides their kit: merchant, pirate, navy or police."""

    def after(self, losses: Losses) -> ComputerCrew:
        """Return this crew without its killed and wounded, who leave the fight."""
        return replace(self, hands=max(0, self.hands - losses.wounded - losses.killed))


type Party = Ship | ComputerCrew


class Fighter(Struct):
    kit: Kit
    gun_dm: int
    melee_dm: int
    person: Person | None = None
    member: int = 0
    wounds: tuple[str, ...] = ()
    """The location of each serious wound."""
    hits: list[Hit] = []
    """The hits taken in this round."""

    @property
    def is_down(self) -> bool:
        return hits.worst(self.hits) is Harm.LETHAL


def fighters(party: Party) -> int:
    """Return how many of a party can still fight. The seriously wounded can, at a penalty."""
    if isinstance(party, ComputerCrew):
        return max(0, party.hands)
    return sum(health.members_up(person) for person in _able(party))


def boarding_round(
    universe: Universe, dice: Dice, attackers: Party, defenders: Party, attackers_won: bool
) -> tuple[Losses, Losses]:
    """Fight a round, wounding any real people, and return the attackers' and defenders' losses.

    The winners strike first, and twice as often.
    """
    method = _method(universe, Method.LOCATED)
    boarders, crew = front_line(universe, attackers), front_line(universe, defenders)
    volleys = [(boarders, crew, DEFENDERS_COVER), (crew, boarders, ATTACKERS_COVER)]
    for won, (line, foes, cover) in zip(
        (True, False), volleys if attackers_won else volleys[::-1], strict=True
    ):
        count = min(len(line), FRONT if len(foes) == FRONT else 1 + len(foes) // 2)
        terms = Shot(
            WEAPONS["fists"], method=method, cover=cover, effect_die=universe.rules.house_rules
        )
        _volley(
            dice,
            line,
            foes,
            count=count if won else ceil_div(count, 2),
            terms=terms,
            bonus=WINNER_DM if won else 0,
        )
    return (
        _settle_losses(universe, dice, attackers, boarders, method),
        _settle_losses(universe, dice, defenders, crew, method),
    )


def crew_hit(universe: Universe, dice: Dice, ship: Ship, radiation: bool) -> Losses:
    """Roll once on the crew hit table, and wound the victims. Personal armor is no help."""
    row, aboard = shipboard.crew_hit_for(dice.roll(2)), people_aboard(ship.id)
    if row.victims == "none" or not aboard:
        return Losses()
    method = Method.ATTRITION if radiation else _method(universe, Method.ATTRITION)
    everyone = [(p, m) for p in aboard for m in range(p.strength)]
    if row.victims == "one":
        victims = [dice.pick(everyone)]
    else:
        # A team has one set of characteristics, which takes the damage only once.
        victims = [(p, member) for p, member in everyone if not (member and method.adds_damage)]
    splinters = Shot(
        Weapon("splinters", row.damage_dice, traits=(WeaponTrait.BLAST,)), method=method
    )
    toll = Toll(universe, dice, ship)
    carried = {p.id: _wounds_by_member(p) for p in aboard}
    for person, member in victims:
        if radiation:
            rads = dice.roll(row.radiation_dice_x10_rads) * shipboard.RADS_PER_PIP
            toll.irradiate(person, rads, rads // shipboard.RADS_PER_POINT)
            continue
        struck = 0 if method.adds_damage else member
        (attack,) = hits.fire(dice, replace(splinters, wounded=carried[person.id].get(struck, ())))
        toll.take(person, struck, attack.hits, method)
    return toll.settle()


def front_line(universe: Universe, party: Party) -> list[Fighter]:
    """Return those who fight this round.

    The best go first, with the best kit, and the captain goes last.
    """
    if isinstance(party, ComputerCrew):
        kit = locker.usual_kit(party.role)
        dm = party.skill if universe.rules.house_rules else 0
        return [Fighter(kit, dm, dm) for _ in range(min(FRONT, party.hands))]
    candidates = sorted(_candidates(universe, party), key=lambda candidate: candidate[0])
    line = []
    for (_, person, member, wounds), kit in zip(
        candidates[:FRONT], locker.hand_out(locker.stock_of(party)), strict=False
    ):
        gun, melee = _dms(universe, person, kit.vacc_suit)
        line.append(
            Fighter(
                kit=kit, gun_dm=gun, melee_dm=melee, person=person, member=member, wounds=wounds
            )
        )
    return line


def _method(universe: Universe, usual: Method) -> Method:
    return usual if universe.rules.wounds is WoundRules.DEFAULT else Method(universe.rules.wounds)


def _able(ship: Ship) -> list[Person]:
    return [person for person in people_aboard(ship.id) if not health.is_exhausted(person)]


def _wounds_by_member(person: Person) -> dict[int, tuple[str, ...]]:
    wounds: dict[int, tuple[str, ...]] = {}
    for injury in injuries.serious(person):
        wounds[injury.member] = (*wounds.get(injury.member, ()), injury.location)
    return wounds


def _candidates(
    universe: Universe, ship: Ship
) -> Iterator[tuple[tuple[bool, int], Person, int, tuple[str, ...]]]:
    """Yield a sort key, the person, the member and the wounds of each who could fight.

    The key puts the best first.
    """
    for person in _able(ship):
        down, wounds = health.members_down(person), _wounds_by_member(person)
        up = (member for member in range(person.strength) if member not in down)
        dm = max(_dms(universe, person, suit_level=0))
        for member in islice(sorted(up, key=lambda m: len(wounds.get(m, ()))), FRONT):
            carried = wounds.get(member, ())
            key = person.terms is ServiceTerms.CAPTAIN, -dm - aftermath.WOUND_DM * len(carried)
            yield key, person, member, carried


def _dms(universe: Universe, person: Person, suit_level: int) -> tuple[int, int]:
    """Return a person's DMs with a gun and hand to hand, before wounds.

    House rule: Gun Combat, Melee and Vacc Suit count towards them.
    """
    strength, dexterity = (characteristic_dm(health.current(person, c)) for c in ("STR", "DEX"))
    tired = health.FATIGUE_DM if person.fatigue else 0
    gun, melee = dexterity + tired, max(strength, dexterity) + tired
    if not universe.rules.house_rules:
        return gun, melee
    skills, jack = person.skills, person.skills.get(JACK, 0)
    suit = SUIT_DM * max(0, suit_level - skills.get("vacc_suit", -1))
    return (
        gun + suit + skill_dm(skills.get("gun_combat"), jack),
        melee + suit + skill_dm(skills.get("melee"), jack),
    )


def _volley(
    dice: Dice, line: list[Fighter], foes: list[Fighter], *, count: int, terms: Shot, bonus: int
) -> None:
    for fighter in islice((each for each in line if _carries_on(dice, each)), count):
        if not (standing := [foe for foe in foes if not foe.is_down]):
            return
        target, gun = dice.pick(standing), fighter.kit.gun
        dm = bonus + aftermath.WOUND_DM * len(fighter.wounds)
        if any(hit.harm is Harm.STUNNED for hit in fighter.hits):
            dm += aftermath.STUN_DM
        if gun is None or dice.roll() <= CLOSE_QUARTERS:
            shot = replace(terms, weapon=fighter.kit.blade, dm=dm + fighter.melee_dm, cover=0)
        else:
            shot = replace(terms, weapon=gun, dm=dm + fighter.gun_dm)
        shot = replace(shot, worn=target.kit.worn)
        (attack,) = hits.fire(dice, replace(shot, aim=odds.best_aim(shot), wounded=target.wounds))
        target.hits += attack.hits
        if terms.method is not Method.ATTRITION:
            serious = [hit for hit in attack.hits if hit.harm is Harm.SERIOUS]
            target.wounds += tuple(injuries.BLUNT if h.blunt else h.location or "" for h in serious)


def _carries_on(dice: Dice, fighter: Fighter) -> bool:
    if fighter.is_down or not fighter.wounds:
        return not fighter.is_down
    endurance = health.endurance_dm(fighter.person) if fighter.person else 0
    modifiers = {"END": endurance, "wounds": aftermath.WOUND_DM * len(fighter.wounds)}
    return aftermath.carry_on(dice, modifiers).succeeded


def _settle_losses(
    universe: Universe, dice: Dice, party: Party, line: list[Fighter], method: Method
) -> Losses:
    if isinstance(party, ComputerCrew):
        harms = [_harm_to_stranger(dice, fighter.hits, method) for fighter in line]
        return Losses(harms.count(Harm.SERIOUS), harms.count(Harm.LETHAL))
    toll = Toll(universe, dice, party)
    for fighter in line:
        assert fighter.person
        toll.take(fighter.person, fighter.member, fighter.hits, method)
    return toll.settle()


def _harm_to_stranger(dice: Dice, taken: list[Hit], method: Method) -> Harm:
    """Return how badly a stranger is hurt by a round's hits.

    One who is stabilized counts as wounded. Their medic has no DM.
    """
    worn_down = shots.attrition_harm(sum(hit.damage for hit in taken))
    if method is Method.ATTRITION or worn_down is Harm.LETHAL:
        return worn_down
    for hit in taken:
        if hit.harm is Harm.LETHAL:
            tries = aftermath.stabilize(dice, aftermath.start_dying(dice, {}), {})
            if not aftermath.is_saved(tries):
                return Harm.LETHAL
    harm = hits.worst([*taken, Hit(worn_down)])
    return Harm.SERIOUS if harm is Harm.LETHAL else harm
