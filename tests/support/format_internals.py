"""Everything that the tests of the format need from inside the product, as plain data.

The tests in `tests/format/` import no product code. When a module moves or a Python name
changes, edit this file and leave them and their pins alone. Keep the keys that it returns.
"""

import ast
import dataclasses
import enum
import importlib
import pkgutil
from functools import cache
from pathlib import Path

import msgspec

import sim
from keys import passwords, sealing, signing
from keys.vault import Vault, fingerprint
from models import database
from models.rows import EnumField, PackedField, Row
from models.schema import MIGRATIONS
from models.worlds import System
from server.cli import app
from server.storage.folder import open_folder
from server.storage.settings import Settings
from shell.wording import rolls as roll_wording
from shell.wording.sentences import TEMPLATES, sentence
from sim.combat.vessel import Battle
from sim.contacts import background as vessels
from sim.core import events
from sim.core.facts import Facts, Notice, Refusal, Report
from sim.core.revisions import revision_of
from sim.core.units import DAY
from sim.core.universe import Rules
from sim.flight.stations import ARRIVAL, PORT
from sim.flight_plans import editing, filed
from sim.mail import background, envelopes
from sim.mining import lodes
from sim.players import logins
from sim.ships.catalogue import all_ships
from sim.ships.construction.design import Design
from sim.trade import errands
from sim.traffic import carriage
from sim.worlds import atlas, ephemeris, frontier, local_events, planets
from sim.yards import jobs
from tests.shell import stage_boards
from tests.support import stranding
from tests.support.game import MASTER_KEY, Game

ROOT = Path(sim.__file__).parents[1]
PACKAGES = "keys", "models", "sim", "shell", "server"
_HANDLERS = {
    "scheduled_event.payload": events.on_event,
    "errand.terms": errands.on_finish,
    "yard_job.work": jobs.on_finish,
}


def new_game(folder):
    """Found the universe of seed 1."""
    return Game(folder / "universe.db", seed=1)


def open_saved_game(folder):
    """Open a data folder as the server does, migrations included."""
    open_folder(folder, None, None, Rules())
    return Game(folder / "universe.db", seed=1, encounters=True)


def caller_for(game, who):
    """Return what `Game.run` takes for a player's name or for one of the other logins."""
    if who == "board caller":
        return stage_boards.call(game, "EMBER", "Void Runner", "42")
    others = {"admin": None, "sysop": stage_boards.SYSOP, "coordinator": stage_boards.COORDINATOR}
    return others.get(who, who)


def dock_at(game, system, player):
    """Put a ship in port with no time passed."""
    stranding.put(game, system, player)


def nearest_settled_contact(game, player):
    return stranding.settled_contact(game, player=player).name


def password_matches(player, password):
    held = database.database.execute_sql(
        "SELECT password_hash FROM credential JOIN player ON player.id = player_id"
        " WHERE name = ? AND password_hash != ''",
        (player,),
    )
    return any(passwords.password_matches(password, stored) for (stored,) in held)


def migration_files():
    return sorted(MIGRATIONS.glob("[0-9]*.py"))


@cache
def _import_everything():
    for name in PACKAGES:
        for module in pkgutil.walk_packages([str(ROOT / name)], f"{name}."):
            importlib.import_module(module.name)


def _subclasses(base, packages=PACKAGES):
    """Yield the product's subclasses, and none that a test has declared."""
    _import_everything()
    for each in base.__subclasses__():
        if each.__module__.partition(".")[0] in packages:
            yield each
        yield from _subclasses(each, packages)


def stored_types():
    """Return the type of every structured value, by the table and column that hold it."""
    found = {}
    for model in _subclasses(Row):
        for field in model._meta.fields.values():
            column = f"{model._meta.table_name}.{field.column_name}"
            if isinstance(field, PackedField):
                found[column] = field._decoder.type
            elif isinstance(field, EnumField):
                found[column] = field._values
    # These are text columns, which the rules decode for themselves.
    found |= {
        "draft.design": Design,
        "fight.battle": Battle,
        "flight_plan.draft": editing._Stored,
        "flight_plan.hold": Report,
        "flight_plan.route": tuple[tuple[filed.AnyItem, tuple[filed._AnyStep, ...]], ...],
        "letter.envelope": envelopes.Document,
        "prize.design": Design,
        "ship.design": Design,
    }
    for column, handlers in _HANDLERS.items():
        found |= {f"{column}<{tag}>": kind for tag, (kind, _) in handlers._by_kind.items()}
    return found | {f"letter.envelope.body<{kind.kind()}>": kind for kind in _messages()}


def _messages():
    return [kind for kind in _subclasses(envelopes.Message) if kind.__struct_config__.tag]


def letter_kinds():
    """Return the signature namespace of each kind of letter, and how it is treated."""
    found = {}
    for message in _messages():
        tag = message.kind()
        found[tag] = [envelopes.purpose(tag), "sealed" if message.sealed else "open"]
        if tag in envelopes.on_mail._by_kind:
            found[tag].append("acted on")
    return found


def enumerations():
    """Return the values of each enumeration of the rules. Many are stored as plain text."""
    kinds = _subclasses(enum.StrEnum, ("models", "sim"))
    return [[member.value for member in kind] for kind in kinds if len(kind)]


def settings_type():
    return Settings


def report_facts():
    """Return the fact names of each notice, refusal and other report, by its family and code."""
    found = {}
    for kind in _subclasses(Facts):
        # The base of a family is never reported, and may be renamed.
        if kind.code in TEMPLATES:
            family = "report"
            if issubclass(kind, Notice):
                family = "notice"
            elif issubclass(kind, Refusal):
                family = "refusal"
            found[f"{family} {kind.code}"] = [field.name for field in dataclasses.fields(kind)]
    return found


def word_notice(code, facts):
    return sentence(Report(code, facts))


@cache
def _calls(package):
    """Return the name and the positional arguments of every call in a package."""
    found = []
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call):
                name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
                found.append((name, node.args))
    return found


def _text(node):
    """Return a string literal, with {} for whatever is filled in, or None for other code."""
    if isinstance(node, ast.JoinedStr):
        return "".join(_text(part) or "{}" for part in node.values)
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return None


def _literals(names, position=0, package="sim"):
    """Return the strings that are written out as one argument of the calls with these names."""
    calls = (args for name, args in _calls(package) if name in names)
    given = (args[position] for args in calls if len(args) > position)
    return {text for text in map(_text, given) if text}


def dice_purposes():
    """Return the purposes that are written out where the dice are asked for."""
    return {
        "attempt": _literals({"dice"}),
        "stream": _literals({"stream"}) | _literals({"Dice"}, 2),
        "world roll": _literals({"roll", "uniform", "between", "choose", "fork"}),
        "world key": _literals({"key_for"}, 1),
    }


def failure_codes():
    """Return the error codes of the `cepheus` command itself."""
    return _literals({"Failure", "BadFile"}, package="server")


def program_options(command=app, name="cepheus"):
    """Return the options of the `cepheus` command, by subcommand."""
    found = {}
    if command.default_command:
        arguments = command.assemble_argument_collection()
        names = (each for argument in arguments for each in argument.parameter.name)
        found[name] = sorted(each for each in names if each.startswith("--"))
    for word in command:
        if not word.startswith("-"):
            found |= program_options(command[word], f"{name} {word}")
    return found


def rule_tables(name):
    """Return the data files of this name. Several subjects have a table of weapons."""
    return sorted((ROOT / "sim").rglob(f"data/{name}.csv"))


def explained_rolls():
    """Return the rules under which a roll can be stored, and later shown by `why`."""
    return list(roll_wording.RULES)


def catalogue_ids():
    return [ship.id for ship in all_ships()]


def key_samples():
    """Return what the master key for tests derives and signs."""
    vault = Vault(MASTER_KEY)
    found = {
        "master key fingerprint": fingerprint(MASTER_KEY),
        "digest of a secret": vault.digest("a secret").hex(),
        "digest of an invitation": logins.code_digest("An-Invitation"),
        "digest of a request": revision_of(("ship rename", [("name", "Zoë"), ("tons", 1500)])),
    }
    for role in ("office", "beacon", "captain"):
        address = envelopes.Party(envelopes.Role(role), 7).address
        found[f"signing key of {address}"] = signing.public_key(vault.signing_key(address)).hex()
        found[f"sealing key of {address}"] = sealing.public_key(vault.sealing_key(address)).hex()
    document = envelopes.Document(
        serial="K7M2QXDA",
        kind="letter",
        sender="ada@captain",
        addressee="sol@office",
        event_at=1,
        observed_at=2,
        origin="Barnard's Star",
        dispatched_at=3,
        expires_at=4,
        held_at="Sol",
        body={"text": 'Zoë "星"\n', "amount_credits": -5, "list": [True, None]},
        sealed=b"\x00\xfb\xff",
    )
    signer = envelopes.Party.at("captain:7")
    signature = envelopes.signature_of(vault, signer, "letter", document.canonical())
    return found | {
        "signed bytes": document.canonical().decode("ascii"),
        "context of a seal": document.context,
        "signature": signature.hex(),
    }


def dice_samples(game):
    """Return what each way of rolling gives, for two attempts and for a stream."""

    def roll(dice):
        rolls = [dice.below(10**9), dice.between(5, 500), dice.faces(9), dice.roll(3), dice.d66()]
        return [str(each) for each in [*rolls, dice.time(DAY), dice.pick("abcdef"), dice.code(40)]]

    return game.do(
        lambda universe: {
            "first attempt": roll(universe.dice("sample", 7)),
            "second attempt": roll(universe.dice("sample", 7)),
            "stream": roll(universe.stream("sample", 7, "Ross 154")),
        }
    )


def _row(struct, prefix=""):
    """Return a struct's fields, with those of any struct inside it."""
    row = {}
    for name, value in msgspec.structs.asdict(struct).items():
        if isinstance(value, msgspec.Struct):
            row |= _row(value, f"{prefix}{name}.")
        else:
            row[prefix + name] = value
    return row


def resolve_frontier(game, position):
    """Generate the stars around a point, and return the ids of all that a survey would see."""

    def resolve(universe):
        frontier.resolve(universe.secret, [position])
        return atlas.within(position, frontier.SURVEY_PC)

    return game.do(resolve)


def system_rows(system_id):
    """Return the rows that are generated and stored for a system, by topic."""
    system = atlas.system(system_id)
    public = System.get_by_id(system_id).published_at is not None
    place = {"position_pc": system.position_pc, "seed": system.seed, "public": public}
    return {
        "names": [{"id": system.id, "name": system.name}],
        "positions": [{"id": system.id} | place],
        "profiles": [{"id": system.id} | _row(system.profile)],
        "ports": [{"id": system.id} | _row(atlas.port(system_id))],
    }


def contents_rows(universe, system_id):
    """Return the rows that follow from a system's seed, by topic.

    Whole kilometres are given as floats, so that they are rounded like other measurements.
    """
    system = atlas.system(system_id)
    contents, motions = planets.planetary_system(system), ephemeris.ephemeris(system)

    def orbiting(things):
        return [
            _row(each) | {"number": number, "orbit_km": float(each.orbit_km)}
            for number, each in enumerate(things)
        ]

    def motion(name, second):
        position, velocity = motions.motion(name, second)
        return {"name": name, "second": second, "position_km": position, "velocity": velocity}

    locus_km, source_km = ephemeris.approaches(system)
    belts = [body for body in contents.bodies if body.kind == "belt"]
    return {
        "stars": orbiting(contents.stars),
        "bodies": orbiting(contents.bodies),
        "ephemeris": [
            motion(each.name, second)
            for each in contents.stars + contents.bodies
            for second in (0, 1000 * DAY + 1)
        ],
        "approaches": [{"locus_km": float(locus_km), "source_km": source_km and float(source_km)}],
        "belts": [
            {"name": belt.name, "kind": kind, "percent": percent}
            for belt in belts
            for kind, percent in lodes.composition_of(universe, system_id, belt).items()
        ],
    }


def background_rows(universe, system_id):
    """Return the rows of what goes on in a system now, by topic."""
    now = universe.now
    local = vessels.local(universe, system_id)
    pickets = [vessels.picket(universe, system_id, post) for post in (ARRIVAL, PORT)]
    edition = background.edition(universe, system_id, now // DAY)
    arrivals = carriage.arrivals(system_id, atlas.visited_ids(), now)
    return {
        "local vessels": [_row(vessel) for vessel in local],
        "scheduled vessels": [_row(vessel) for vessel in vessels.scheduled(universe, system_id)],
        "pickets": [_row(vessel) for vessel in pickets if vessel],
        "manifests": [
            {"vessel": vessel.code} | _row(goods)
            for vessel in local
            for goods in vessels.manifest(universe, vessel)
        ],
        "local events": [_row(each) for each in local_events.begun(universe, system_id, 0, now)],
        "background mail": [
            {"dispatched": edition.dispatched, "kind": kind, "count": count}
            for kind, count in edition.counts.items()
        ],
        "mail arrivals": [{"to": to, "second": second} for to, second in arrivals.items()],
    }
