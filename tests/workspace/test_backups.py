import io
import json
import os
import shutil
import stat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, select, text

from whywhere import InputError
from whywhere.workspace import database, dump
from whywhere.workspace.backups import MANIFEST, back_up
from whywhere.workspace.records import Upload
from whywhere.workspace.restoring import restore
from whywhere.workspace.settings import Settings
from whywhere.workspace.store import Store
from whywhere.workspace.uploads import save_upload, upload_path

UPLOADS = "tables/uploads.jsonl"
NEXT_MIGRATION = """
from alembic import op
revision, down_revision = "next", "{head}"
def upgrade():
    op.execute("ALTER TABLE uploads RENAME COLUMN name TO title")
    op.execute("ALTER TABLE uploads ADD COLUMN name VARCHAR")
    op.execute("UPDATE uploads SET name = upper(title)")
"""


@pytest.fixture(autouse=True)
def keep_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def upload(store):
    return save_upload(store, io.BytesIO(b"the content"), "kept", by=None)


@pytest.fixture
def archive(store, upload, tmp_path):
    back_up(store.settings, tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.fixture
def target(tmp_path, new_database):
    store = Store(Settings(data_dir=tmp_path / "target", database_url=new_database()))
    yield store
    store.engine.dispose()


def uploads_in(store):
    return {one.name: upload_path(store, one).read_bytes() for one in store.all(select(Upload))}


def test_a_backup_is_private_and_overwrites_nothing(store, archive):
    assert stat.S_IMODE(archive.stat().st_mode) == 0o600
    with pytest.raises(InputError, match="exists already"):
        back_up(store.settings, archive)


def test_changes_during_a_backup_neither_reach_nor_spoil_it(
    store, upload, target, tmp_path, monkeypatch
):
    write_rows = dump.write_rows

    def change_first(connection, table, file):
        if table.name == "uploads":
            save_upload(store, io.BytesIO(b"late"), "late", by=None)
            store.remove(upload)
        write_rows(connection, table, file)

    monkeypatch.setattr(dump, "write_rows", change_first)
    back_up(store.settings, tmp_path / "backup.zip")
    restore(target.settings, tmp_path / "backup.zip")
    assert uploads_in(target) == {"kept": b"the content"}
    store.sweep_deleted()
    assert not store.path(upload.folder).exists()


def test_a_backup_that_would_lack_files_or_everything_is_not_written(store, upload, tmp_path):
    upload_path(store, upload).unlink()
    with pytest.raises(InputError, match=f"/uploads/{upload.id} are missing"):
        back_up(store.settings, tmp_path / "backup.zip")
    with pytest.raises(InputError, match="nothing to back up"):
        back_up(Settings(data_dir=tmp_path / "mistyped"), tmp_path / "backup.zip")
    assert list(tmp_path.iterdir()) == [store.settings.data_dir]


def test_a_workspace_in_use_is_never_restored_into(store, archive, new_database, tmp_path):
    used = [store.settings, store.settings.model_copy(update={"database_url": new_database()})]
    if store.settings.database_url:
        used.append(store.settings.model_copy(update={"data_dir": tmp_path / "new"}))
    for settings in used:
        with pytest.raises(InputError, match="has been used"):
            restore(settings, archive)
    assert uploads_in(store) == {"kept": b"the content"}


def test_a_backup_of_an_older_revision_is_migrated(archive, target, tmp_path, monkeypatch):
    later = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    head = ScriptDirectory(str(later)).get_current_head()
    (later / "versions" / "next.py").write_text(NEXT_MIGRATION.format(head=head))
    monkeypatch.setattr(database, "MIGRATIONS", later)
    restore(target.settings, archive)
    assert uploads_in(target) == {"KEPT": b"the content"}
    assert target.all(text("SELECT version_num FROM alembic_version")) == ["next"]


def test_a_damaged_archive_leaves_the_workspace_new(archive, upload, target, tmp_path):
    with ZipFile(archive) as whole:
        members = {name: whole.read(name) for name in whole.namelist()}

    def repacked(changes, compression=ZIP_STORED):
        with ZipFile(content := io.BytesIO(), "w", compression) as changed:
            for name, member in (members | changes).items():
                if member is not None:
                    changed.writestr(name, member)
        return content.getvalue()

    def edited(name, **values):
        return repacked({name: json.dumps(json.loads(members[name]) | values)})

    damaged = {
        archive.read_bytes()[:-30]: "not a whywhere backup",
        archive.read_bytes().replace(b"the content", b"the contenT"): "Bad CRC",
        repacked({}, ZIP_DEFLATED): "compressed",
        repacked({MANIFEST: None}): "not a whywhere backup",
        repacked({UPLOADS: "[1]"}): "damaged",
        repacked({f"files/{upload.folder}/upload": None}): "do not match",
        repacked({"files/../../outside": "x"}): "it holds",
        edited(UPLOADS, folder="../.."): "do not match",
        edited(UPLOADS, user_id=7): "damaged",
        edited(MANIFEST, format_version=2): "Upgrade",
        edited(MANIFEST, revision="future"): "Upgrade",
    }
    for content, reason in damaged.items():
        (tmp_path / "damaged.zip").write_bytes(content)
        with pytest.raises(InputError, match=reason):
            restore(target.settings, tmp_path / "damaged.zip")
    assert inspect(target.engine).get_table_names() == []
    assert not [path for path in target.settings.data_dir.iterdir() if path.is_dir()]
    assert not (tmp_path / "outside").exists()
    restore(target.settings, archive)
    assert uploads_in(target) == {"kept": b"the content"}
