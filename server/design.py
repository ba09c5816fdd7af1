"""`cepheus design`."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import msgspec

from server.errors import NOT_UNDERSTOOD, Failure
from shell.dispatch import Answer
from shell.display import Display
from shell.screen.page import Page
from shell.session.replies import Reply
from shell.views.design_sheet import design_sheet
from shell.wording.sentences import GAME_TIME
from sim.core.facts import Refusal
from sim.ships.construction import parts
from sim.ships.construction.calculator import DRIVES, work_out
from sim.ships.construction.design import Design

LARGEST_FILE = 256 * 1024
_LETTERS = {
    code.lower(): code for code in (*parts.SHIPS.power_plants, *parts.SMALL_CRAFT.power_plants)
}


def run(path: Path, as_json: bool) -> int:
    try:
        reply = Reply(None, Answer(design_sheet(work_out(_read(path))), 0))
    except Refusal as refusal:
        reply = Reply(None, refusal=refusal.report())
    page = Page(Display(max(20, shutil.get_terminal_size().columns)), GAME_TIME)
    reply.show_result(page)
    reply.show_refusal(page)
    if as_json:
        print(reply.envelope(GAME_TIME).decode())
    else:
        print(*page.lines, sep="\n", file=sys.stderr if reply.refusal else sys.stdout)
    return reply.status


def _read(path: Path) -> Design:
    with path.open("rb") as file:
        raw = file.read(LARGEST_FILE + 1)
    if len(raw) > LARGEST_FILE:
        raise Failure("too_large", f"{path} is over {LARGEST_FILE // 1024} KB. Give one design.")
    try:
        # msgspec would silently take the last of a repeated key.
        drawn = json.loads(raw.decode("utf-8-sig"), object_pairs_hook=_object)
        return msgspec.json.decode(json.dumps(drawn), type=Design)
    except (ValueError, RecursionError) as error:
        reason = "It is nested too deeply" if isinstance(error, RecursionError) else str(error)
        reason = reason.replace("`$.", "`")
        message = f"{path}: {reason}. It takes one design object, as JSON in UTF-8."
        raise Failure("bad_design", message, NOT_UNDERSTOOD) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object, with its keys and ids in the letter case that the tables use."""
    entries: dict[str, Any] = {}
    for typed, value in pairs:
        if (key := typed.lower()) in entries:
            raise ValueError(f"The key {json.dumps(typed)} is given twice")
        if isinstance(value, list):
            value = [each.lower() if isinstance(each, str) else each for each in value]
        elif isinstance(value, str):
            value = _LETTERS.get(value.lower(), value) if key in DRIVES else value.lower()
        entries[key] = value
    return entries
