"""Running a one-off query, which the product allows only through its decorators."""

from models.rows import select_rows, select_tuples


def rows_of(query):
    return select_rows(lambda: query)()


def tuples_of(query):
    return select_tuples(lambda: query)()


def count_of(model):
    return len(tuples_of(model.select(model.id)))
