import io
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text
from sqlalchemy.exc import SQLAlchemyError

from whywhere import InputError
from whywhere.workspace import database, failures, jobs, pool
from whywhere.workspace.cache import Cache
from whywhere.workspace.records import Base, Job, LooseFolder, Upload
from whywhere.workspace.settings import Settings
from whywhere.workspace.store import publish
from whywhere.workspace.team import users
from whywhere.workspace.uploads import save_upload, upload_path

FULL = Path("/dev/full")


def test_the_migrations_give_the_declared_tables(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_data_from_a_newer_release_is_refused(store):
    with store.transaction() as session:
        session.execute(text("UPDATE alembic_version SET version_num = 'future'"))
    with pytest.raises(InputError, match="newer whywhere"):
        database.prepare(store.settings)


def test_files_are_kept_only_if_their_record_is_committed(store):
    def write_and_fail():
        with store.new_folder() as folder:
            (folder / "part").write_text("half")
            with store.transaction() as session:
                publish(session, store.seal(Upload(name="lost"), folder))
                raise OSError

    with pytest.raises(OSError):  # noqa: PT011
        write_and_fail()
    kept = save_upload(store, io.BytesIO(b"whole"), "kept", by=None)
    assert [upload.name for upload in store.all(select(Upload))] == ["kept"]
    assert list(store.settings.data_dir.glob("files/*/*")) == [upload_path(store, kept)]
    assert store.all(select(LooseFolder)) == []


def test_an_id_is_never_used_again(store):
    first = save_upload(store, io.BytesIO(b"1"), "first", by=None)
    store.remove(first)
    assert save_upload(store, io.BytesIO(b"2"), "second", by=None).id > first.id


def test_each_job_is_claimed_once(store, submit):
    submitted = [submit().id for _ in range(30)]

    def drain(_):
        claimed = []
        while job := jobs.claim(store):
            claimed.append(job.id)
        return claimed

    with ThreadPoolExecutor(4) as threads:
        claimed = [one for part in threads.map(drain, range(4)) for one in part]
    assert sorted(claimed) == submitted


def test_equal_requests_share_a_job_until_it_is_cancelled(store, submit):
    with ThreadPoolExecutor(4) as threads:
        same = list(threads.map(lambda _: submit(key="k"), range(8)))
    assert len({job.id for job in same}) == 1
    jobs.cancel(store, same[0])
    assert submit(key="k").id != same[0].id


def test_a_cancelled_job_cannot_finish(store, submit):
    submit()
    job = jobs.claim(store)
    jobs.cancel(store, job)
    with pytest.raises(jobs.JobLostError), jobs.Run(store, job).finishing():
        pass
    assert store.require(Job, job.id).status == "cancelled"


def test_a_job_that_keeps_killing_workers_fails(store, submit):
    job = submit()
    statuses = []
    while claimed := jobs.claim(store):
        jobs.release(store, claimed)
        statuses.append(store.require(Job, job.id).status)
    assert statuses == ["queued", "queued", "failed"]


def test_the_cache_makes_a_value_once_and_keeps_the_latest():
    cache, made = Cache(2), []
    for key in "abacab":
        cache.get(key, lambda key=key: made.append(key))
    assert made == list("abcb")


def test_a_user_with_many_jobs_takes_turns_and_leaves_a_worker_free(store, submit):
    busy, other = (users.create(store, name, is_admin=False, by=None).id for name in ("a", "b"))
    many = [submit(by=busy).id for _ in range(3)]
    first = jobs.claim(store)
    assert (first.id, jobs.claim(store)) == (many[0], None)
    late = submit(by=other)
    with jobs.Run(store, first).finishing():
        pass
    assert [jobs.claim(store).id, jobs.claim(store).id] == [late.id, many[1]]


def test_processes_that_start_together_migrate_once(tmp_path, new_database):
    settings = Settings(data_dir=tmp_path / "data", database_url=new_database())
    with ProcessPoolExecutor(3, multiprocessing.get_context("spawn")) as processes:
        list(processes.map(database.prepare, [settings] * 3))
    with database.exclusively(settings) as connection:
        assert len(connection.execute(text("SELECT * FROM alembic_version")).all()) == 1


def test_a_folder_that_was_swept_is_never_published(store):
    with store.new_folder() as folder:
        sealed = store.seal(Upload(name="swept"), folder)
        store.sweep(LooseFolder.name == folder.name)
        with pytest.raises(InputError, match="interrupted"), store.transaction() as session:
            publish(session, sealed)
    assert store.all(select(Upload)) == []


def test_a_pool_that_wakes_late_leaves_the_next_attempt_alone(store, submit):
    submit()
    stale = jobs.claim(store)
    jobs.release(store, stale)
    current = jobs.claim(store)
    with store.new_folder(current.id) as folder:
        pool._take_back(store, stale, blame=True)
        assert folder.exists()
    assert store.require(Job, current.id).status == "running"


def test_a_change_to_what_was_just_deleted_is_a_conflict(store):
    upload = save_upload(store, io.BytesIO(b"1"), "gone", by=None)
    store.remove(upload)
    with pytest.raises(SQLAlchemyError) as raised:
        store.change(upload, name="new")
    assert failures.describe(raised.value)["code"] == "conflict"


@pytest.mark.skipif(not FULL.exists(), reason="needs Linux's device that is always full")
def test_a_full_disk_is_named_whichever_library_meets_it():
    table = pd.DataFrame({"x": np.random.default_rng(0).random(100_000)})
    with FULL.open("wb", buffering=0) as file:
        for write in (table.to_parquet, table.to_csv, table["x"].to_numpy().tofile):
            with pytest.raises(OSError) as raised:  # noqa: PT011
                write(file)
            assert failures.describe(raised.value)["code"] == "disk_full"
