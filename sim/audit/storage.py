"""Checks that every page and every record of the database can be read."""

from collections.abc import Iterator
from typing import Any

import msgspec

from models import integrity
from models.core import ScheduledEvent
from models.encounters import Fight
from models.mail import Letter
from models.rows import Row, all_models
from models.ships import FlightPlan, Ship
from models.trade import MarketJob
from models.yards import Draft, YardJob
from sim.audit.books import Fault
from sim.combat.vessel import Battle
from sim.core.events import on_event
from sim.core.facts import Report
from sim.core.payloads import Handlers
from sim.flight_plans import filed
from sim.mail.envelopes import Document
from sim.ships.construction.design import Design
from sim.trade import errands
from sim.yards import jobs


class FileDamaged(Fault):
    pass


class TableDamaged(Fault):
    table: str


class RecordDamaged(Fault):
    table: str
    record: str
    column: str


class RecordMissing(Fault):
    table: str
    needed_by: str


def _json(column: str, value_type: Any) -> dict[str, integrity.Reader]:
    return {column: lambda row: msgspec.json.decode(row[column], type=value_type)}


def _payload(column: str, handlers: Handlers[Any]) -> dict[str, integrity.Reader]:
    return {column: lambda row: handlers.unpack(row["kind"], row[column])}


_READERS: dict[type[Row], dict[str, integrity.Reader]] = {
    Draft: _json("design", Design),
    MarketJob: _payload("terms", errands.on_finish),
    Fight: _json("battle", Battle),
    FlightPlan: {
        "route": lambda row: filed.unpack(row["route"]),
        **_json("hold", Report),
        **_json("draft", dict[str, Any]),
    },
    Letter: _json("envelope", Document),
    ScheduledEvent: _payload("payload", on_event),
    Ship: _json("design", Design),
    YardJob: _payload("work", jobs.on_finish),
}
"""A reader for each column that holds JSON of a type that `models` does not know."""


def storage_faults() -> Iterator[Report]:
    """Yield a fault for each damaged table, and for each damaged record of the others."""
    damaged = integrity.damaged_tables()
    for table in damaged:
        yield (TableDamaged(table) if table else FileDamaged()).report()
    for model in all_models():
        if (table := model._meta.table_name) in damaged:
            continue
        try:
            for key, column in integrity.damaged_values(model, _READERS.get(model, {})):
                yield RecordDamaged(table, str(key), column).report()
            for parent in [] if damaged else sorted(integrity.missing_rows(model)):
                yield RecordMissing(parent, table).report()
        except integrity.READ_ERRORS:
            yield TableDamaged(table).report()
