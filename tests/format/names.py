"""The names that this build stores or shows to scripts, as lists of words under keys."""

import csv
import hashlib
import tempfile
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec import inspect

from tests.format.pins import RELEASES, REQUIRED, unpack_universe
from tests.support import format_internals as internals

TABLES_OF_STORED_IDS = (
    "accommodation ammunition armor bays combat_actions components computer_options computers "
    "configurations crew_roles electronics hangars hull_options locker_goods lode_kinds mounts "
    "quirks range_bands scaled_components screens skills small_craft_controls software weapons"
)
"""The rule tables whose ids are written into ships, people, designs and fights."""


def migrations():
    files = internals.migration_files()
    return {file.name: [hashlib.sha256(file.read_bytes()).hexdigest()] for file in files}


def _alternatives(kind):
    return kind.types if isinstance(kind, inspect.UnionType) else (kind,)


def _json_types(kind):
    """Return the JSON types that a msgspec type reads."""
    names = set()
    for each in _alternatives(kind):
        match each:
            case inspect.Metadata():
                names.update(_json_types(each.type))
            case inspect.EnumType() | inspect.LiteralType():
                names.add("choice")
            case inspect.StructType(array_like=False) | inspect.DictType():
                names.add("object")
            case inspect.CollectionType() | inspect.TupleType():
                names.add("array")
            case inspect.StructType() | inspect.NamedTupleType():
                names.add("array")
            case _:
                names.add(type(each).__name__.removesuffix("Type").lower())
    return sorted(names)


def _describe_struct(path, kind, within):
    by_position = isinstance(kind, inspect.NamedTupleType) or kind.array_like
    config = getattr(kind.cls, "__struct_config__", None)
    words = [f"tagged by {config.tag_field}"] if config and config.tag else []
    for position, field in enumerate(kind.fields):
        name = f"{position} {field.encode_name}" if by_position else field.encode_name
        words += [f"{name}: {each}" for each in _json_types(field.type)]
        # A value that equals its default is not written, so the default is what it means.
        omitted = config and config.omit_defaults and field.default is not msgspec.NODEFAULT
        if omitted and not isinstance(field.default, msgspec.Struct):
            words.append(f"{name} = {msgspec.json.encode(field.default).decode()}")
    yield path, words
    yield path + REQUIRED, [field.encode_name for field in kind.fields if field.required]
    for field in kind.fields:
        yield from _describe(f"{path}.{field.encode_name}", field.type, {*within, kind.cls})


def _describe_part(path, kind, within):
    """Describe the items of a collection, which have no field to give their type."""
    yield f"{path} type", _json_types(kind)
    yield from _describe(path, kind, within)


def _describe(path, kind, within=frozenset()):
    """Yield a key and its words for each struct, enumeration and collection in a type."""
    for each in _alternatives(kind):
        match each:
            case inspect.Metadata():
                yield from _describe(path, each.type, within)
            case inspect.StructType() | inspect.NamedTupleType() if each.cls not in within:
                tag = getattr(each, "tag", None)
                tagged = path if tag is None or path.endswith(">") else f"{path}<{tag}>"
                yield from _describe_struct(tagged, each, within)
            case inspect.EnumType():
                yield f"{path} values", [str(member.value) for member in each.cls]
            case inspect.LiteralType():
                yield f"{path} values", sorted(map(str, each.values))
            case inspect.CollectionType():
                yield from _describe_part(f"{path}[]", each.item_type, within)
            case inspect.DictType():
                yield from _describe(f"{path} keys", each.key_type, within)
                yield from _describe_part(f"{path}[]", each.value_type, within)
            case inspect.TupleType():
                yield f"{path} length", [str(len(each.item_types))]
                for position, item in enumerate(each.item_types):
                    yield from _describe_part(f"{path}[{position}]", item, within)


def stored():
    """Return the tags, fields and choices of every stored value, and of the settings file."""
    types = internals.stored_types() | {"settings.toml": internals.settings_type()}
    found = {}
    for column, kind in types.items():
        found.update(_describe(column, inspect.type_info(kind)))
    return found


def enumerations():
    """Return every enumeration of the rules, under its values, since its class may be renamed."""
    return {" ".join(values): values for values in internals.enumerations()}


def letters():
    return internals.letter_kinds()


def codes():
    return internals.report_facts() | {"cepheus": sorted(internals.failure_codes())}


def keys():
    return {name: [value] for name, value in internals.key_samples().items()}


def dice():
    with tempfile.TemporaryDirectory() as name, closing(internals.new_game(Path(name))) as game:
        samples = internals.dice_samples(game)
    return samples | {kind: sorted(found) for kind, found in internals.dice_purposes().items()}


def ids():
    """Return the ids of the commodities in their order, and the other ids that are stored."""
    with tempfile.TemporaryDirectory() as name, closing(internals.new_game(Path(name))) as game:
        game.enlist()
        found = {"commodities": [each["id"] for each in game.run("goods")["goods"]]}
    found["ship classes"] = sorted(internals.catalogue_ids())
    found["roll.rule"] = sorted(internals.explained_rolls())
    for table in TABLES_OF_STORED_IDS.split():
        files = [path.read_text(encoding="utf-8") for path in internals.rule_tables(table)]
        rows = [row for text in files for row in csv.DictReader(text.splitlines())]
        found[table] = sorted({row["id"] if "id" in row else row["kind"] for row in rows})
    return found


def _schema_forms(schema, definitions):
    """Yield each form that a JSON schema allows, with the name of its definition if any."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        yield name, definitions[name]
    elif options := schema.get("anyOf") or schema.get("oneOf"):
        for option in options:
            yield from _schema_forms(option, definitions)
    else:
        yield None, schema


def _schema_types(schema, definitions):
    # A set of words may grow into free text, and a script still reads a string.
    forms = (form for _, form in _schema_forms(schema, definitions))
    return sorted({form.get("type", "string" if "enum" in form else "any") for form in forms})


def _describe_schema(path, schema, definitions, within=frozenset()):
    for name, form in _schema_forms(schema, definitions):
        if name in within:
            continue
        inside = within | {name} if name else within
        if "enum" in form:
            yield f"{path} values", sorted(map(str, form["enum"]))
        if fields := form.get("properties"):
            types = {field: _schema_types(each, definitions) for field, each in fields.items()}
            yield path, [f"{field}: {each}" for field in fields for each in types[field]]
            for field, each in fields.items():
                yield from _describe_schema(f"{path}.{field}", each, definitions, inside)
        for part in (form.get("items"), form.get("additionalProperties")):
            if isinstance(part, dict):
                yield from _describe_schema(f"{path}[]", part, definitions, inside)


def _describe_command(title, command):
    arguments = command["arguments"]
    options = [each["syntax"].split()[0] for each in arguments if each["syntax"].startswith("--")]
    positional = [each["name"] for each in arguments if not each["syntax"].startswith("--")]
    numbered = [f"{number} {name}" for number, name in enumerate(positional, 1)]
    yield title, numbered + sorted(options)
    yield title + REQUIRED, [each["name"] for each in arguments if each["required"]]
    for each in arguments:
        if each["choices"]:
            yield f"{title}: {each['name']} choices", sorted(each["choices"])
    if command["columns"]:
        yield f"{title}: columns", command["columns"]
    yield from _describe_schema(f"{title}: data", command["result"], command["result"]["$defs"])


def commands():
    """Return the arguments and JSON fields of every command, as `help --json` gives them."""
    found = internals.program_options()
    with tempfile.TemporaryDirectory() as name:
        # A sysop and a coordinator exist only in a universe that has a board.
        folder = unpack_universe(RELEASES[-1], Path(name))
        with closing(internals.open_saved_game(folder)) as game:
            for who in ("ada", "admin", "sysop", "coordinator"):
                for command in game.run("help", internals.caller_for(game, who))["commands"]:
                    title = command["name"] if who == "ada" else f"{who} {command['name']}"
                    for key, words in _describe_command(title, command):
                        # Several forms of a union can share a path.
                        found[key] = list(dict.fromkeys(found.get(key, []) + words))
    return found
