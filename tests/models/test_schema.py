import pytest

from models import database
from models.rows import NamedRow, Row
from models.schema import NewerFormat, migrate


def all_models(base=Row):
    for model in base.__subclasses__():
        if model is not NamedRow and model.__module__.startswith("models."):
            yield model
        yield from all_models(model)


def layout(path, build):
    database.use_file(path)
    with database.connected():
        build()
        db, found = database.database, {}
        for table in (model._meta.table_name for model in all_models()):
            columns = {(c.name, c.data_type, c.null, c.primary_key) for c in db.get_columns(table)}
            indexes = {(tuple(i.columns), i.unique) for i in db.get_indexes(table)}
            links = {(k.column, k.dest_table) for k in db.get_foreign_keys(table)}
            found[table] = columns, indexes, links
        return found


def test_the_migrations_build_what_the_models_declare(tmp_path):
    declared = layout(tmp_path / "a", lambda: database.database.create_tables(all_models()))
    assert len(declared) > 15
    assert layout(tmp_path / "b", migrate) == declared


def test_a_later_format_is_refused(tmp_path):
    database.use_file(tmp_path / "db")
    with database.connected():
        migrate()
        history = next(t for t in database.database.get_tables() if "migrat" in t)
        database.database.execute_sql(f"UPDATE {history} SET name = '9999_later'")
        with pytest.raises(NewerFormat):
            migrate()


def test_commits_are_synced_to_disk(tmp_path):
    database.use_file(tmp_path / "synced.db")
    with database.connected():
        assert database.database.pragma("journal_mode") == "wal"
        assert database.database.pragma("synchronous") == 2  # FULL
