"""Whatever a released version stored or showed to scripts keeps its name and its place."""

import pytest

from tests.format import names, pins
from tests.format.pins import every_release
from tests.support import format_internals as internals

CONSEQUENCES = {
    "migrations": "A released migration was edited, and no saved universe will run it again. "
    "Put the change in a new one.",
    "stored": "Saved rows can no longer be read as they were written, and events will be parked.",
    "letters": "Stored letters will fail their signatures, or arrive and do nothing.",
    "keys": "Stored signatures, seals, invitations or --once records will no longer match.",
    "dice": "Every saved universe will roll differently, and its derived past will change. "
    "(A purpose is found only as a string literal in the call that asks for the dice.)",
    "ids": "Saved rows name these ids, and offers and news pick commodities by their order.",
    "codes": "Notices and held plans are stored under these codes and facts, and scripts test "
    "for them. A code is the name of its class.",
    "commands": "Scripts rely on these commands, options and JSON fields. Keep the released "
    "name working beside any new one.",
}


@every_release
@pytest.mark.parametrize("subject", CONSEQUENCES)
def test_released_names_are_kept(release, subject):
    released, current = pins.read(release, f"{subject}.json"), getattr(names, subject)()
    differences = list(pins.name_differences(released, current))
    assert released
    assert not differences, pins.explain(CONSEQUENCES[subject], differences)


@every_release
def test_released_enumerations_keep_their_values_in_order(release):
    current = names.enumerations().values()
    lost = [
        f"no enumeration has, in this order: {key}"
        for key, released in pins.read(release, "enumerations.json").items()
        if not any(pins.keeps_order(released, values) for values in current)
    ]
    assert not lost, pins.explain("Rows store these values, and dice pick by their order.", lost)


@every_release
def test_a_released_notice_can_be_worded_from_the_facts_that_were_stored(release):
    failures = []
    for key, facts in pins.read(release, "codes.json").items():
        family, _, code = key.partition(" ")
        if family == "notice":
            # Any fact may be unknown, except the kind of meeting, which picks the sentence.
            stored = {name: "hostile" if name == "meeting" else None for name in facts}
            try:
                internals.word_notice(code, stored)
            except KeyError as error:
                failures.append(f"{code}: its sentence needs {error}")
    assert not failures, pins.explain("`events` will fail on a stored notice.", failures)
