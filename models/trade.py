"""Tasks: offers that a captain has taken."""

import enum

from peewee import BigIntegerField, Query, TextField

from models.rows import (
    EnumField,
    Row,
    Select,
    refers_to,
    select_row,
    select_rows,
    select_tuples,
)


class TaskState(enum.StrEnum):
    """As the captain knows it."""

    ABOARD = "aboard"
    DELIVERED = "delivered"
    PAID = "paid"
    RETURNED = "returned"
    DEFAULTED = "defaulted"


class Task(Row):
    code = TextField()
    """The offer's identifier."""
    captain_id = BigIntegerField(constraints=refers_to("captain"))
    ship_id = BigIntegerField(constraints=refers_to("ship"))
    origin_id = BigIntegerField(constraints=refers_to("system"))
    destination_id = BigIntegerField(constraints=refers_to("system"))
    issued = BigIntegerField()
    deadline = BigIntegerField()
    commodity = TextField()
    millitons = BigIntegerField()
    payment = BigIntegerField()
    penalty = BigIntegerField()
    liability = BigIntegerField()
    state = EnumField(TaskState, default=TaskState.ABOARD)
    delivered = BigIntegerField(null=True)
    remitted = BigIntegerField(null=True)
    """The issuing office's record, which the captain cannot see."""

    class Meta:
        indexes = ((("origin_id", "issued", "code"), True), (("captain_id", "state"), False))


@select_tuples
def claims_since(origin_id: int, issued: int) -> Query:
    return Task.select(Task.code).where(Task.origin_id == origin_id, Task.issued >= issued)


@select_row
def task_issued(origin_id: int, issued: int, code: str) -> Select[Task]:
    return Task.select().where(
        Task.origin_id == origin_id, Task.issued == issued, Task.code == code
    )


@select_rows
def open_tasks(captain_id: int) -> Select[Task]:
    is_open = Task.state.in_([TaskState.ABOARD, TaskState.DELIVERED])
    return Task.select().where(Task.captain_id == captain_id, is_open).order_by(Task.id)


@select_rows
def all_tasks(captain_id: int) -> Select[Task]:
    return Task.select().where(Task.captain_id == captain_id).order_by(Task.id)
