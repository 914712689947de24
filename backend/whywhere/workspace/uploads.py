"""Files that wait for the user to confirm how they are read."""

import shutil
from pathlib import Path, PureWindowsPath
from typing import IO

from whywhere.workspace.records import Upload
from whywhere.workspace.store import Store, publish

FILE = "upload"


def save_upload(store: Store, stream: IO[bytes], name: str | None, *, by: int | None) -> Upload:
    # The name is only ever shown. Windows paths split at both kinds of slash.
    shown = "".join(filter(str.isprintable, PureWindowsPath(name or "").name))[-200:] or "upload"
    with store.new_folder() as folder:
        with (folder / FILE).open("wb") as file:
            shutil.copyfileobj(stream, file, 2**20)
        upload = store.seal(Upload(name=shown, user_id=by), folder)
        with store.transaction() as session:
            return publish(session, upload)


def upload_path(store: Store, upload: Upload) -> Path:
    return store.path(upload.folder) / FILE


def default_name(upload: Upload) -> str:
    return Path(upload.name.removesuffix(".gz")).stem or upload.name
