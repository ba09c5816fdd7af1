"""What a warrant and an impound order say: an open notice, and terms that are sealed inside it.

Version 0.1.0 had no sealed terms, and put all that it had in the notice.
"""

from msgspec import Struct

from sim.core.units import Credits
from sim.mail.envelopes import Message


class Warrant(Message, frozen=True, tag="warrant", omit_defaults=True):
    """The wanted notice, which anyone may read where it has arrived."""

    code: str
    cause: str
    bounty_credits: Credits
    severity: int
    evidence_percent: int = 0
    """The evidence, in a warrant with no sealed terms."""
    person: str = ""
    vessel: str = ""


class WarrantTerms(Struct, frozen=True):
    complainant: str
    evidence_percent: int
    assessment_credits: Credits


class ImpoundOrder(Message, frozen=True, tag="impound-order", omit_defaults=True):
    """The open part of an impound order. The order is private, so this gives only its code."""

    code: str
    ship: str = ""
    """The ship's name, in an order with no sealed terms."""
    overdue_credits: Credits = 0
    """The installment, in an order with no sealed terms."""


class ImpoundTerms(Struct, frozen=True):
    complainant: str
    ship: str
    hull: str
    """The ship's hull number, which a new name does not change."""
    overdue_credits: Credits


class Resolution(Message, frozen=True, tag="resolution"):
    """An office's word that a warrant has been settled."""

    warrant: str
    how: str


def assessment(bounty: Credits) -> Credits:
    """Return half a warrant's bounty: the sum that settles it, bond included."""
    return max(1, bounty // 2)
