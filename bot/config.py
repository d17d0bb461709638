"""The host's settings, from the environment or a `.env` file."""

import io
import logging
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dotenv.parser import parse_stream

from bot.timings import Timings

log = logging.getLogger(__name__)

DEFAULT_DB = "data/oddboard.db"
NO_MATRIX_USER = "MATRIX_USER is not set. Give the bot's account, such as @oddboard:example.org."
RAW_ENV = "ODDBOARD_RAW_ENV"
"""Set by compose.yaml, which passes on the lines of `.env` as they are written, quotes and comments too."""
_PREFIXES = ("DISCORD_", "MATRIX_", "ODDBOARD_")
_SERVER_NAME = re.compile(r"(?:[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*|\[[0-9A-Fa-f:.]+\])(?::[0-9]{1,5})?")


class ConfigError(Exception):
    """A setting is wrong. The text says which one, and how to fix it."""


@dataclass(frozen=True, slots=True)
class MatrixConfig:
    homeserver: str
    """Empty if it is to be found from the user's id."""
    user: str
    password: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)
    recovery_key: str | None = field(default=None, repr=False)

    @property
    def secrets(self) -> tuple[str | None, ...]:
        """What the log must hide. That includes the recovery key with no spaces, and in groups of four."""
        bare = "".join((self.recovery_key or "").split())
        return self.password, self.token, self.recovery_key, bare, " ".join(re.findall(".{1,4}", bare))


@dataclass(frozen=True, slots=True)
class Config:
    db: Path = Path(DEFAULT_DB)
    discord_token: str | None = field(default=None, repr=False)
    matrix: MatrixConfig | None = None
    allow: frozenset[str] = frozenset()
    """Discord server ids, Matrix users and homeservers, in lower case. Empty allows anyone."""
    health: tuple[str, int] | None = None
    workers: int = 1
    timings: Timings = Timings()

    @property
    def matrix_store(self) -> Path:
        """The folder of the Matrix device's keys, beside the database."""
        return self.db.with_name(f"{self.db.stem}-matrix")

    @property
    def secrets(self) -> tuple[str, ...]:
        matrix = self.matrix.secrets if self.matrix else ()
        return tuple(secret for secret in (self.discord_token, *matrix) if secret)


def environment(dotenv: Path = Path(".env")) -> dict[str, str]:
    """The settings that have a value. Where both have one, the environment wins over the file."""
    values: dict[str, str | None] = {}
    if dotenv.is_file():
        # Imported here because it loads every game's rules, and the container's health check has no file.
        from rules.charset import encoding_of

        try:
            data = dotenv.read_bytes()
            text = data.decode(encoding_of(data))
        except (OSError, UnicodeError) as error:
            raise ConfigError(f"Cannot read {dotenv}: {error}. Save it as UTF-8 text.") from error
        values = _parsed(text.removeprefix("\ufeff"))
    given: dict[str, str | None] = dict(os.environ)
    if given.get(RAW_ENV):
        for name in [name for name in given if name.startswith(_PREFIXES)]:
            given[name] = _parsed(f"{name}={given[name]}").get(name)
    sources = (values, given)
    return {
        name: value.strip() for each in sources for name, value in each.items() if value and value.strip()
    }


def _parsed(text: str) -> dict[str, str | None]:
    """Read `NAME=value` lines, without expanding `$`.

    The warning about a bad line gives only the setting's name, since the rest may be a secret.
    """
    lines = list(parse_stream(io.StringIO(text)))
    for line in lines:
        if line.error:
            named = re.match(r"\s*(?:export\s+)?([A-Z_]+)\s*=", line.original.string)
            log.warning(
                "%s in .env cannot be read, and is ignored. Write it as NAME='value', with \\' for a quote "
                "and \\\\ for a backslash.",
                named[1] if named else f"Line {line.original.line}",
            )
    return {line.key: line.value for line in lines if line.key}


def database_path(env: Mapping[str, str]) -> Path:
    return Path(env.get("ODDBOARD_DB", DEFAULT_DB)).expanduser()


def load(env: Mapping[str, str]) -> Config:
    return Config(
        db=database_path(env),
        discord_token=env.get("DISCORD_TOKEN", "").removeprefix("Bot ") or None,
        matrix=_matrix(env),
        allow=frozenset(re.findall(r"[^\s,;]+", env.get("ODDBOARD_ALLOW", "").lower())),
        health=_health(env.get("ODDBOARD_HEALTH")),
        workers=_workers(env.get("ODDBOARD_WORKERS")),
    )


def _matrix(env: Mapping[str, str]) -> MatrixConfig | None:
    names = ("HOMESERVER", "USER", "PASSWORD", "TOKEN", "RECOVERY_KEY")
    homeserver, user, *secrets = (env.get(f"MATRIX_{name}") for name in names)
    if not (homeserver or user or any(secrets)):
        return None
    if not user:
        raise ConfigError(NO_MATRIX_USER)
    if not homeserver and not _SERVER_NAME.fullmatch(user.partition(":")[2]):
        raise ConfigError(
            "MATRIX_USER does not end in a server's name, so its homeserver cannot be found. "
            "Give the whole id, such as @oddboard:example.org, or set MATRIX_HOMESERVER."
        )
    if homeserver and "://" not in homeserver:
        homeserver = f"https://{homeserver}"
    return MatrixConfig((homeserver or "").rstrip("/"), user, *secrets)


def _health(text: str | None) -> tuple[str, int] | None:
    if text is None:
        return None
    host, _, port = text.rpartition(":")
    if not re.fullmatch(r"[0-9]{1,5}", port) or not 0 < int(port) < 65536:
        raise ConfigError("ODDBOARD_HEALTH must be a port, such as 8080, or an address and a port.")
    return host.strip("[]") or "127.0.0.1", int(port)


def _workers(text: str | None) -> int:
    if text is None:
        return max(1, min(2, (os.cpu_count() or 1) - 1))
    if not re.fullmatch(r"[0-9]{1,2}", text) or int(text) < 1:
        raise ConfigError("ODDBOARD_WORKERS must be a number from 1 to 99.")
    return int(text)
