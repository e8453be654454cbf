"""The installation's settings: each field is the variable `CELEBVOICES_<FIELD>`."""

import os
import re
from contextlib import suppress
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ByteSize,
    Field,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    field_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from celebvoices.base.options import EngineChoice, EngineOptions, Precision

Location = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]
Fraction = Annotated[float, Field(ge=0, le=1)]


def _lower_case(given: object) -> object:
    return given.strip().lower() if isinstance(given, str) else given


def _default_data() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "celebvoices"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CELEBVOICES_", env_ignore_empty=True)

    data: Location = Field(default_factory=_default_data)
    database_url: str = ""
    database_connections: int = Field(default=10, ge=4)
    broker_url: str = ""
    secret_key: SecretStr | None = Field(default=None, min_length=32)
    public_url: str = Field(default="", pattern=r"^(https?://[^/\s]+/?)?$")
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    web_processes: PositiveInt = 2
    time_zone: ZoneInfo = ZoneInfo("UTC")
    demo: bool = False

    engine: EngineChoice = "auto"
    models: Location | None = None
    cache: Location | None = None
    background: Location | None = None
    device: str = EngineOptions.device
    precision: Precision = EngineOptions.precision
    threads: PositiveInt | None = None
    score_threshold: float | None = None
    named_confidence: Fraction = EngineOptions.named_confidence
    suggested_confidence: Fraction = EngineOptions.suggested_confidence

    words: Annotated[Literal["on", "off"] | None, BeforeValidator(_lower_case)] = None

    min_free_bytes: ByteSize = ByteSize(200 * 2**20)
    retention_days: PositiveFloat | None = None
    watch_folder: Location | None = None
    watch_settle_seconds: PositiveFloat = 30
    alert_max_age_hours: PositiveFloat = 48

    lease_seconds: PositiveFloat = 30
    stall_seconds: PositiveFloat = 600
    max_attempts: PositiveInt = 5

    @field_validator("database_url")
    @classmethod
    def _use_psycopg(cls, url: str) -> str:
        scheme, separator, rest = url.partition("://")
        return f"postgresql+psycopg{separator}{rest}" if scheme in ("postgres", "postgresql") else url

    @field_validator("broker_url")
    @classmethod
    def _know_broker(cls, url: str) -> str:
        if url and not url.startswith(
            ("redis://", "rediss://", "redis+socket://", "sqla+sqlite:///", "memory://")
        ):
            raise ValueError("it should look like redis://HOST:6379/0")
        # Kombu takes a value that it does not know for "none".
        if re.search(
            r"[?&]ssl_cert_reqs=(?!(required|optional|none|CERT_(REQUIRED|OPTIONAL|NONE))(&|$))", url
        ):
            raise ValueError("ssl_cert_reqs should be required, optional or none")
        return url

    @property
    def engine_options(self) -> EngineOptions:
        return EngineOptions(**{field.name: getattr(self, field.name) for field in fields(EngineOptions)})

    @property
    def base_url(self) -> str:
        """Where people reach the service, with no closing slash: for links that leave it."""
        remembered = self.data / "tmp" / "address"
        if not {"public_url", "host", "port"} & self.model_fields_set and remembered.is_file():
            return remembered.read_text()
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return self.public_url.rstrip("/") or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    def remember_address(self) -> None:
        """Let other commands make links to a service that was started with `--port`."""
        with suppress(OSError):
            (self.folder("tmp") / "address").write_text(self.base_url)

    def folder(self, *names: str) -> Path:
        """A folder of the data folder, made if need be. Backups leave out `tmp` and `cache`."""
        self.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self.data.joinpath(*names)
        path.mkdir(parents=True, exist_ok=True)
        return path


@cache
def get_settings() -> Settings:
    return Settings()
