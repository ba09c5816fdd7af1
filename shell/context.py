"""What a command is given: the universe, and who is asking."""

from msgspec import Struct

from models.people import Captain
from models.players import CredentialKind, Player
from models.ships import FlightPlan, Peril, Phase, Ship
from shell.syntax.declaration import Situation
from sim.core.units import Seconds
from sim.core.universe import Universe
from sim.players import bbs, logins, moderation
from sim.players.logins import Caller, Registration

_SITUATIONS = {Phase.DOCKED: Situation.DOCKED, Phase.HOLDING: Situation.HOLDING}

_PERILS = {
    Peril.ENCOUNTER: Situation.ENGAGED,
    Peril.COMBAT: Situation.FIGHTING,
    Peril.LOST: Situation.LOST,
}


class ServerOptions(Struct, frozen=True):
    """How this server is run."""

    rate: float | None
    registration: Registration = Registration.OPEN
    practice: bool = False


class Context:
    """The universe and the caller, as every command is given them.

    A caller of None is the operator. `player` exists once the caller has registered, and
    `captain` and `ship` once they have a captain. A command's `when` sees to that.
    """

    player: Player
    captain: Captain
    ship: Ship

    def __init__(self, universe: Universe, options: ServerOptions, caller: Caller | None) -> None:
        self.universe = universe
        self.now: Seconds = universe.now
        self.options = options
        self.caller = caller
        self.situation = Situation.GUEST
        # Looked up for every command, so that a removed key stops working at once.
        self.credential = logins.credential_for(caller) if caller else None
        self.no_writes = self.credential is not None and self.credential.read_only
        """Whether even a listing or a read mark must go unstored."""
        self.bbs_login = caller.bbs_login if caller else None
        if caller and self.bbs_login:
            bbs.check_access(self.bbs_login)
            if caller.kind is CredentialKind.BOARD and self.credential is None:
                raise bbs.EntryChanged
        if self.credential is None:
            return
        self.player = Player.get_by_id(self.credential.player_id)
        moderation.check_admitted(self.player)
        self.situation = Situation.NO_CAPTAIN
        if captain := Captain.find(self.player.id):
            self.captain, self.ship = captain, Ship.get_by_id(captain.ship_id)
            self.situation = _SITUATIONS.get(self.ship.phase, Situation.UNDER_WAY)
            if self.ship.feedstock:  # refining at a berth is a step of a plan like any other
                self.situation = Situation.UNDER_WAY
            if captain.laid_up_at is not None:
                self.situation = Situation.LAID_UP
            self.situation = _PERILS.get(self.ship.peril, self.situation)

    @property
    def plan(self) -> FlightPlan:
        return FlightPlan.get_by_id(self.ship.id)
