"""Seeded duels between catalogue ships, with no universe. For the benchmark and the tests."""

from collections import defaultdict

from msgspec import Struct

from models.ships import USUAL_THRESHOLD
from sim.combat import calibration, controller, orders, turn
from sim.combat.vessel import (
    USUAL_HOPE,
    Battle,
    Objective,
    Status,
    build_of_class,
    computer_vessel,
)
from sim.contacts.sensors import size_dm
from sim.core.dice import Dice
from sim.ships.catalogue import ShipLine, all_ships

MOST_TONS, MOST_ODDS = 1000, 8
SHIPS = [s for s in all_ships() if s.line is not ShipLine.CRAFT and s.spec.hull_tons <= MOST_TONS]
AIMS = {ShipLine.PRIVATEER: Objective.CAPTURE, ShipLine.WARSHIP: Objective.DEFEAT}
TAKEN = Status.SURRENDERED, Status.CAPTURED, Status.ABANDONED
MERCHANTS = [
    ship.id
    for ship in SHIPS
    if ship.line in (ShipLine.TRADER, ShipLine.LINER, ShipLine.MINER, ShipLine.SCOUT)
]


def dice_for(*key):
    return Dice(b"duels", *key)


def new_battle(seed, *vessels, house_rules=True):
    """Return a battle between these vessels, with initiative and sensors rolled."""
    battle, dice = Battle(house_rules), dice_for("array", seed)
    for vessel in vessels:
        vessel.initiative = dice.roll(2) + vessel.build.fittings.initiative_dm
        battle.join(vessel)
    for vessel in vessels:
        for other in vessel.ranges:
            dm = vessel.build.sensor_dm + size_dm(vessels[other].build.tons)
            vessel.sensed[other] = dice.roll(2) + dm
    return battle


def matched(seed, objective, threshold):
    """Return a battle between a captain's ship and a foe that acts as its line of ships would.

    In two duels of three, the captain's ship is armed and attacks a foe within a factor of eight of
    its power. In the third it may be any ship, and is attacked by a privateer or warship that is at
    least as strong.
    """
    dice, attacked = dice_for("match", seed), seed % 3 == 2
    own = dice.pick([ship for ship in SHIPS if attacked or build_of_class(ship.id).mounts])
    odds = {ship.id: build_of_class(ship.id).power / build_of_class(own.id).power for ship in SHIPS}
    if attacked:
        other = dice.pick([ship for ship in SHIPS if ship.line in AIMS and odds[ship.id] >= 1])
    else:
        other = dice.pick([ship for ship in SHIPS if 1 / MOST_ODDS <= odds[ship.id] <= MOST_ODDS])
    me = computer_vessel("Us", int(attacked), own.id, dice.between(0, 3))
    foe = computer_vessel("Them", 1 - me.side, other.id, dice.pick((1, 1, 3)))
    if attacked:
        me.claims = own.id
    elif other.line is ShipLine.PRIVATEER:  # a pirate runs dark, or under a merchant's colours
        foe.claims = dice.pick((dice.pick(MERCHANTS), "", ""))
    else:
        foe.claims = dice.pick((other.id, other.id, ""))
    me.objective, me.threshold, me.least_hope = objective, threshold, USUAL_HOPE
    foe.objective = AIMS.get(other.line, Objective.ESCAPE)
    return new_battle(seed, me, foe)


def raid(seed):
    """Return a battle in which a privateer hunts a merchant of half its power or less."""
    dice = dice_for("raid", seed)
    own = build_of_class(hunter := dice.pick([s.id for s in SHIPS if s.line is ShipLine.PRIVATEER]))
    prey = dice.pick([id for id in MERCHANTS if 2 * build_of_class(id).power <= own.power])
    me, foe = computer_vessel("Us", 0, hunter, dice.between(1, 2)), computer_vessel("", 1, prey, 1)
    me.objective, me.threshold, me.least_hope = Objective.CAPTURE, USUAL_THRESHOLD, USUAL_HOPE
    foe.objective, foe.claims = Objective.ESCAPE, prey
    return new_battle(seed, me, foe)


class Duel(Struct):
    battle: Battle
    signs: list
    """The signs from which the first vessel estimated its chance of its objective, turn by turn."""

    @property
    def kept(self):
        return self.battle.vessels[0].status in (Status.FIGHTING, Status.WITHDRAWN)

    @property
    def won(self):
        return self.battle.vessels[0].is_fighting and not self.battle.enemies(0)

    @property
    def took(self):
        return self.won and self.battle.vessels[1].status in TAKEN

    @property
    def succeeded(self):
        outcomes = {Objective.DEFEAT: self.won, Objective.CAPTURE: self.took}
        return outcomes.get(self.battle.vessels[0].objective, self.kept)

    @property
    def estimates(self):
        return [calibration.chance_of(self.battle.vessels[0].objective, s) for s in self.signs]


def fought(battle, seed, conservative=False, dogged=False):
    """Fight a battle to its end under the controller, and return the duel.

    If `conservative`, the first vessel always gives the conservative order. If `dogged` and its
    objective is to escape, it always gives the order to escape.
    """
    duel = Duel(battle, [])
    while not battle.is_over:
        for index, vessel in enumerate(battle.vessels):
            if not vessel.is_fighting:
                continue
            if conservative and not index:
                vessel.order = orders.conservative(battle, index)
                continue
            luck = dice_for("projection", seed, battle.turn, index).below(2**63)
            appraisal = controller.appraise(battle, index, luck)
            chances = controller.chances_of(battle, index, appraisal)
            vessel.order = controller.choose(battle, index, appraisal, chances).order
            if not index:
                duel.signs.append(appraisal.signs[vessel.objective])
                if dogged and vessel.objective is Objective.ESCAPE:
                    vessel.order = appraisal.orders[Objective.ESCAPE]
        turn.resolve(battle, dice_for("turn", seed, battle.turn))
    return duel


def to_the_end(seed, objective):
    """Fight a duel in which the objective is pursued at any odds, as the estimates assume."""
    return fought(matched(seed, objective, threshold=0), seed, dogged=True)


def reliability(duels, bins=5):
    """Return the weight in duels, the mean estimate and the success rate, by bin of the estimate.

    Each duel weighs 1, shared among its turns, so that long stalemates do not swamp the rest.
    """
    sums = defaultdict(lambda: [0.0, 0.0, 0.0])
    for duel in duels:
        for estimate in duel.estimates:
            row = sums[int(estimate * bins)]
            for place, value in enumerate((1, estimate, duel.succeeded)):
                row[place] += value / len(duel.signs)
    return {bin: (n, said / n, came / n) for bin, (n, said, came) in sorted(sums.items())}
