"""Functions that turn a refusal, notice or message into text, by filling in its template."""

from collections.abc import Mapping
from typing import Any

import msgspec

from shell.screen.figures import Calendar, money, span, tons, words
from shell.wording.boards import BOARD_REFUSALS
from shell.wording.combat_log import PHRASES
from shell.wording.condition import SYMPTOMS, effect
from shell.wording.crew import CREW_REFUSALS, head_count
from shell.wording.designs import PROBLEMS
from shell.wording.encounters import (
    ENCOUNTER_NOTICES,
    ENCOUNTER_REFUSALS,
    HITCHES,
    MEETINGS,
    OUTCOMES,
)
from shell.wording.estate import ALERTS, ESTATE_REFUSALS
from shell.wording.flight import CAUTIONS, ENDINGS, FLIGHT_REFUSALS
from shell.wording.frontier import FRONTIER_REFUSALS
from shell.wording.law import LAW_NOTICES, LAW_REFUSALS
from shell.wording.mail import GROUNDS, MAIL_REFUSALS, template_of
from shell.wording.moderation import MODERATION_NOTICES, MODERATION_REFUSALS
from shell.wording.notices import FAULTS, NOTICES
from shell.wording.polities import POLITY_REFUSALS
from shell.wording.refusals import REFUSALS
from shell.wording.trade import TRADE_REFUSALS, UPSETS
from shell.wording.wounds import WOUND_NOTICES, WOUND_REFUSALS
from sim.core.facts import Facts, Report

GAME_TIME = Calendar()
"""The calendar for sentences in JSON data, which must not depend on the reader's clock."""

TEMPLATES: dict[str, tuple[type[Facts], str]] = {}
"""The class and the template of every refusal and notice, by its code."""
_NOTICE_GROUPS = (
    *NOTICES.items(),
    *ENCOUNTER_NOTICES.items(),
    *LAW_NOTICES.items(),
    *WOUND_NOTICES.items(),
    *MODERATION_NOTICES.items(),
)
WEIGHTS = {kind.code: weight for weight, group in _NOTICE_GROUPS for kind in group}


def _add(templates: Mapping[type[Facts], str]) -> None:
    for kind, template in templates.items():
        assert kind.code not in TEMPLATES, kind
        TEMPLATES[kind.code] = kind, template


for _templates in (
    REFUSALS,
    BOARD_REFUSALS,
    CREW_REFUSALS,
    ENCOUNTER_REFUSALS,
    ESTATE_REFUSALS,
    LAW_REFUSALS,
    FLIGHT_REFUSALS,
    FRONTIER_REFUSALS,
    MAIL_REFUSALS,
    MODERATION_REFUSALS,
    POLITY_REFUSALS,
    TRADE_REFUSALS,
    WOUND_REFUSALS,
    ALERTS,
    PROBLEMS,
    CAUTIONS,
    FAULTS,
    *(group for _, group in _NOTICE_GROUPS),
):
    _add(_templates)


def worded[F: type[Facts]](kind: F) -> F:
    """Register a class's docstring as its sentence. This decorates the shell's own refusals."""
    _add({kind: " ".join((kind.__doc__ or "").split())})
    return kind


def sentence(report: Report, calendar: Calendar = GAME_TIME) -> str:
    """Return the text of a refusal or notice, with its times worded by `calendar`."""
    facts = {name: _fact_text(name, value, calendar) for name, value in report.facts.items()}
    if "meeting" in facts:
        facts["meeting"] = MEETINGS[facts["meeting"]].format(facts["vessel"]) + "."
    return TEMPLATES[report.code][1].format_map(facts)


def message_text(kind: str, body: Mapping[str, Any]) -> str:
    """Return the text of a letter or news item, given its kind and its body."""
    facts = {name: _fact_text(name, value, GAME_TIME) for name, value in body.items()}
    return template_of(kind, body).format_map(facts)


def _fact_text(name: str, value: Any, calendar: Calendar) -> str:
    """Format one fact, according to its whole name or else the last word of its name."""
    if value is None:
        return "unknown"
    if phrase := PHRASES.get(name):
        return phrase(value, calendar)
    match name.rpartition("_")[2]:
        case "credits":
            return money(value)
        case "millitons":
            return tons(value)
        case "seconds":
            return span(value)
        case "at":
            return calendar.moment(value)
        case "installation" | "duty" | "work" | "kind" | "location" | "gear" | "band":
            return words(value)
        case "paper" | "evidence":
            return words(value)
        case "effect":
            return effect(value)
        case "hitch":
            return HITCHES[value]
        case "outcome":
            return OUTCOMES[value]
        case "ending":
            return ENDINGS[value]
        case "ground":
            return GROUNDS[value]
        case "upset":
            return UPSETS[value]
        case "symptom":
            return SYMPTOMS[value]
        case "reason":
            return sentence(msgspec.convert(value, Report, from_attributes=True), calendar)
        case "vacancies":
            return head_count(value)
        case "faults":
            return " ".join(value)
        case "suggestions":
            return f" Did you mean {' or '.join(value)}?" if value else ""
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "none"
    return str(value)
