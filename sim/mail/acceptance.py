"""Whether a captain accepts mailbags. Rulebook: Carriage and tasks; Light and carriage."""

from models.mail import Mailbox
from models.trade import Declaration


def takes_bags(captain_id: int) -> bool:
    """Return whether the captain's next Jump under the filed plan takes a mailbag."""
    declared = Declaration.find(captain_id)
    return takes_bags_under(captain_id, declared if declared and declared.under_way else None)


def takes_bags_under(captain_id: int, declared: Declaration | None) -> bool:
    """Return the declared choice of mail, or else the captain's choice for every voyage."""
    if declared and declared.takes_bags is not None:
        return declared.takes_bags
    return Mailbox.get_by_id(captain_id).takes_bags
