"""Settings, read from `WHYWHERE_*` environment variables."""

import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from whywhere.errors import InputError

LOOPBACK = frozenset({"127.0.0.1", "localhost", "::1"})

_ADDRESS = r"^https?://[^/?#\s]+(/[\w./~-]*)?$"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    data_dir: Path = Field(default_factory=lambda: Path.home() / ".whywhere")
    database_url: str | None = Field(None, pattern=r"^postgres(ql)?(\+psycopg)?://", repr=False)
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    token: str | None = Field(None, pattern=r"^[!-~]+$", repr=False)
    workers: int = Field(2, ge=0)
    jobs_per_user: int | None = Field(None, ge=1)
    model_hosts: int = Field(4, ge=1)
    scheduler: str | None = None
    log_format: Literal["text", "json"] | None = None

    accounts: bool = False
    public_url: str | None = Field(None, pattern=_ADDRESS)
    proxies: int = Field(0, ge=0)
    oidc_issuer: str | None = Field(None, pattern=r"^https?://")
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = Field(None, repr=False)
    oidc_signup: bool = False

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().resolve()

    @property
    def needs_accounts(self) -> bool:
        """Whether anyone but this machine's own user is meant to reach the server."""
        shared = self.host not in LOOPBACK or self.public_url or self.proxies or self.oidc_issuer
        return self.accounts or bool(shared)

    @classmethod
    def from_environment(cls, **given: object) -> "Settings":
        """Read the environment; options that are given win over it."""
        values: dict[str, object] = {
            name: text for name in cls.model_fields if (text := os.environ.get(_variable(name)))
        }
        values |= {name: value for name, value in given.items() if value is not None}
        try:
            settings = cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{_variable(str(first['loc'][0]))}: {first['msg']}.") from None
        if settings.oidc_issuer and not (settings.oidc_client_id and settings.public_url):
            raise InputError("OIDC needs WHYWHERE_OIDC_CLIENT_ID and WHYWHERE_PUBLIC_URL too.")
        return settings

    def to_environment(self) -> dict[str, str]:
        values = self.model_dump(exclude_none=True)
        return {_variable(name): str(value) for name, value in values.items()}


def _variable(name: str) -> str:
    return f"WHYWHERE_{name.upper()}"
