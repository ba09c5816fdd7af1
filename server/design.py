"""`cepheus design`."""

import shutil
import sys
from pathlib import Path

import msgspec

from server.errors import NOT_UNDERSTOOD, Failure
from shell.commands.designs import design_sheet
from shell.dispatch import Answer
from shell.display import Display
from shell.screen.page import Page
from shell.session.replies import Reply
from shell.wording.sentences import GAME_TIME
from sim.core.facts import Refusal
from sim.ships.construction.calculator import work_out
from sim.ships.construction.design import Design

LARGEST_FILE = 256 * 1024


def run(path: Path, json: bool) -> int:
    try:
        reply = Reply(None, Answer(design_sheet(work_out(_read(path))), 0))
    except Refusal as refusal:
        reply = Reply(None, refusal=refusal.report())
    page = Page(Display(max(20, shutil.get_terminal_size().columns)), GAME_TIME)
    reply.show_result(page)
    reply.show_refusal(page)
    if json:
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
        return msgspec.json.decode(raw.decode("utf-8-sig"), type=Design)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        reason = str(error).replace("`$.", "`")
        message = f"{path}: {reason}. It takes one design object, as JSON in UTF-8."
        raise Failure("bad_design", message, NOT_UNDERSTOOD) from None
