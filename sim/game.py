"""Founding a universe, and opening one that exists."""

import hashlib
import importlib
import pkgutil
import secrets

import sim
from keys.vault import Vault, fingerprint
from models import database
from models.core import UniverseRow, next_event
from models.schema import migrate
from sim.charting import known
from sim.core.cache import forget_everything
from sim.core.clock import Clock
from sim.core.facts import Refusal
from sim.core.units import YEAR
from sim.core.universe import Rules, Universe
from sim.mail import verification
from sim.ships.catalogue import all_ships
from sim.traffic.services import open_long_range, open_services
from sim.worlds import atlas, frontier
from sim.worlds.catalogue import CATALOGUE
from sim.worlds.ephemeris import approaches

# A handler of an event, a letter or a job exists only once its module has been imported.
for _module in pkgutil.walk_packages(sim.__path__, "sim."):
    importlib.import_module(_module.name)


class WrongMasterKey(Refusal):
    pass


class SeedDiffers(Refusal):
    seed: int


def open_universe(
    master_key: bytes, seed: int | None, rate: float | None, rules: Rules
) -> tuple[Universe, Clock]:
    """Open the connected database, founding a universe in it if it is new."""
    vault = Vault(master_key)
    migrate(vault.digest)
    forget_everything()
    verification.use_vault(vault)
    database.begin()
    try:
        stored = UniverseRow.find(1) or _found_universe(master_key, vault, seed, rules)
        if stored.master_key_fingerprint != fingerprint(master_key):
            raise WrongMasterKey
        if seed is not None and stored.secret != _secret(seed):
            raise SeedDiffers(seed)
        # The clock resumes at its stored ceiling, but earlier events run at their own times.
        upcoming = next_event()
        now = min(stored.ceiling, upcoming.due) if upcoming else stored.ceiling
        if stored.floor > now:  # a skip that was cut short ends where its events had got to
            stored.floor = stored.ceiling = now
        known.preload()
        database.commit()
    except BaseException:
        database.rollback()
        raise
    return Universe(stored.secret, vault, rules, now), Clock(stored.ceiling, rate)


def warm() -> None:
    """Fill the catalogues' caches now, so that the first command to need one delays nobody."""
    all_ships()
    for system_id in range(1, len(CATALOGUE) + 1):
        approaches(atlas.system(system_id))


def _secret(seed: int | None) -> bytes:
    return secrets.token_bytes(32) if seed is None else hashlib.sha256(b"%d" % seed).digest()


def _found_universe(master_key: bytes, vault: Vault, seed: int | None, rules: Rules) -> UniverseRow:
    """Create a new universe's map, scheduled services and row."""
    secret = _secret(seed)
    frontier.found(secret)
    # Services opened a year ago, so that the first captain finds traffic and old news.
    universe = Universe(secret, vault, rules)
    open_services(universe, atlas.visited_ids(), opens=-YEAR)
    open_long_range(universe, opens=-YEAR)
    return UniverseRow.create(id=1, secret=secret, master_key_fingerprint=fingerprint(master_key))
