"""Settings, read from `WHYWHERE_*` environment variables."""

import os
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from whywhere.errors import InputError


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    data_dir: Path = Field(default_factory=lambda: Path.home() / ".whywhere")
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    token: str | None = Field(None, pattern=r"^[!-~]+$")
    workers: int = Field(2, ge=1)

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().resolve()

    @classmethod
    def from_environment(cls, **given: object) -> "Settings":
        """Read the environment; options that are given win over it."""
        values = {
            name: os.environ.get(_variable(name)) or None
            if given.get(name) is None
            else given[name]
            for name in cls.model_fields
        }
        try:
            return cls.model_validate({k: v for k, v in values.items() if v is not None})
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{_variable(str(first['loc'][0]))}: {first['msg']}.") from None


def _variable(name: str) -> str:
    return f"WHYWHERE_{name.upper()}"
