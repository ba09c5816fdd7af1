import pytest
from playhouse.migrations import Runner

from models import database
from models.players import Player, Retry, StorageUse
from models.rows import all_models
from models.schema import HISTORY_TABLE, MIGRATIONS, NewerFormat, UnknownFormat, migrate, upgrades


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
        database.database.execute_sql(f"UPDATE {history} SET name = '9999_later' WHERE id = 1")
        with pytest.raises(NewerFormat):
            migrate()


@pytest.fixture
def migrated():
    database.use_file(":memory:")
    with database.connected():
        migrate()
        yield


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("ALTER TABLE epoch DROP COLUMN floor", "epoch has no column floor"),
        ("ALTER TABLE epoch ADD COLUMN extra", "epoch has an extra column extra"),
        ("DROP TABLE claim", "no table claim"),
        ("DROP INDEX system_visited", "no index system_visited"),
        ("DROP INDEX system_visited; CREATE INDEX system_visited ON system (id)", "different"),
        ("CREATE UNIQUE INDEX mine ON action (time)", "extra unique index mine"),
        ("DROP TABLE schema_migration", "another program's"),
        ("ALTER TABLE schema_migration RENAME name TO version", "another program's"),
    ],
)
def test_a_format_is_told_by_its_real_tables(migrated, change, words):
    database.database.connection().executescript(change)
    with pytest.raises(UnknownFormat, match=words):
        upgrades()


def test_what_an_operators_tools_add_is_no_new_format(migrated):
    added = "CREATE TABLE _replication (id); CREATE INDEX mine ON action (time); ANALYZE"
    database.database.connection().executescript(added)
    assert upgrades() == []


def test_commits_are_synced_to_disk(tmp_path):
    database.use_file(tmp_path / "synced.db")
    with database.connected():
        assert database.database.pragma("journal_mode") == "wal"
        assert database.database.pragma("synchronous") == 2  # FULL


def test_the_upgrade_counts_the_long_answers_already_stored(tmp_path):
    database.use_file(tmp_path / "db")
    with database.connected():
        Runner(database.database, str(MIGRATIONS), HISTORY_TABLE).up("0001_first")
        player = Player.create(name="Ada", folded_name="ada")
        for number, size in enumerate((100, 300, 5000), 1):
            Retry.create(
                id=f"ada k{number}",
                player_id=player.id,
                number=number,
                request_digest="",
                time=0,
                result="x" * size,
            )
        migrate()
        assert StorageUse.get_by_id("ada").answer_bytes == 5300
