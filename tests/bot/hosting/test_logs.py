import logging
import sys

from bot import config
from bot.hosting.logs import Redacting

SETTINGS = {
    "DISCORD_TOKEN": "Bot discord.token",
    "MATRIX_HOMESERVER": "matrix.example.org",
    "MATRIX_USER": "@bot:example.org",
    "MATRIX_PASSWORD": "open sesame",
    "MATRIX_TOKEN": "matrix-token",
}
SECRETS = ("discord.token", "open sesame", "matrix-token")


def test_no_secret_reaches_the_log_in_a_message_or_a_traceback():
    try:
        raise ValueError(SECRETS)
    except ValueError:
        record = logging.LogRecord(
            "any", logging.ERROR, "", 0, "It failed: %s", (SETTINGS["MATRIX_PASSWORD"],), sys.exc_info()
        )
    line = Redacting(config.load(SETTINGS).secrets).format(record)
    assert "It failed: [secret]" in line and "ValueError" in line
    assert not [secret for secret in SECRETS if secret in line]


def test_the_settings_do_not_show_their_secrets():
    assert not [secret for secret in SECRETS if secret in repr(config.load(SETTINGS))]


def test_the_health_endpoint_is_on_loopback_unless_told_otherwise():
    assert config.load({"ODDBOARD_HEALTH": "8080"}).health == ("127.0.0.1", 8080)
    assert config.load({"ODDBOARD_HEALTH": "[::1]:8080"}).health == ("::1", 8080)
    assert config.load({}).health is None
