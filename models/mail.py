"""Signing identities, letters in transit, and what has reached each captain."""

from peewee import BigIntegerField, BlobField, TextField

from models.rows import NamedRow, PackedField, Row, Select, refers_to, select_rows


class Identity(NamedRow):
    """`id` is the party's address."""

    public_key = BlobField()
    wrapped_key = BlobField()


class Letter(Row):
    """The columns route it; only the signed envelope is believed."""

    addressee = TextField()
    origin_id = BigIntegerField(constraints=refers_to("system"))
    dispatched = BigIntegerField()
    envelope = BlobField()
    signature = BlobField()
    received = BigIntegerField(null=True)

    class Meta:
        indexes = ((("addressee", "received"), False),)


class Receipt(NamedRow):
    """An envelope that has been acted on. `id` is its serial."""


class CaptainHorizon(Row):
    """As of the captain's last contact with a beacon. `id` is the captain's."""

    marks = PackedField(dict[int, int])


@select_rows
def letters_awaiting(addressee: str) -> Select[Letter]:
    mine = Letter.select().where(Letter.addressee == addressee, Letter.received.is_null())
    return mine.order_by(Letter.id)
