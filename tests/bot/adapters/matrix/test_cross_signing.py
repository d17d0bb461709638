"""Cross-signing: whose keys the bot uses, what it leaves alone, and `oddboard matrix reset-identity`."""

import base64
import io
import json
import logging
import shutil
from pathlib import Path

import pytest

from bot.adapters.matrix import secret_storage
from bot.adapters.matrix.secret_storage import RecoveryError, read_seed
from bot.config import load
from bot.hosting.logs import Redacting
from storage.database import sole_user
from tests.support.matrix.accounts import (
    STORAGE,
    Owner,
    command,
    configure,
    failures,
    identity,
    report,
    verified_master_key,
)
from tests.support.matrix.players import until

pytestmark = pytest.mark.xdist_group("synapse")

RANDOM, FROM_PHRASE = STORAGE["random"], STORAGE["from_phrase"]
KEY = RANDOM["recovery_key"]


@pytest.fixture
def owner(homeserver, account):
    return Owner(homeserver, account)


def opened(storage, text, **damage):
    data = storage["account_data"]
    ((key_id, copy),) = data[secret_storage.SELF_SIGNING]["encrypted"].items()
    seed = read_seed(text, data[f"m.secret_storage.key.{key_id}"], copy | damage)
    return base64.b64encode(seed).decode().rstrip("=")


@pytest.mark.parametrize("gap", [" ", "", "  ", "\n", "\u00a0", "\u200b"])
def test_a_recovery_key_is_read_however_it_is_spaced(gap):
    assert opened(RANDOM, KEY.replace(" ", gap)) == RANDOM["signing_seed"]


def test_a_security_phrase_does_as_well_as_its_key():
    for text in (FROM_PHRASE["phrase"], FROM_PHRASE["recovery_key"]):
        assert opened(FROM_PHRASE, text) == FROM_PHRASE["signing_seed"]


@pytest.mark.parametrize(
    ("text", "damage", "advice"),
    [
        (KEY[:-5], {}, "typing mistake"),
        (KEY[:-1] + ("2" if KEY[-1] == "1" else "1"), {}, "typing mistake"),
        ("z" * 48, {}, "typing mistake"),
        ("the password", {}, "typing mistake"),
        (FROM_PHRASE["recovery_key"], {}, "not this account's"),
        (KEY, {"iv": None}, "no known format"),
        (KEY, {"iv": "AAAA"}, "no known format"),
    ],
)
def test_a_key_that_opens_nothing_is_explained(text, damage, advice):
    with pytest.raises(RecoveryError, match=advice):
        opened(RANDOM, text, **damage)


def test_the_log_hides_a_recovery_key_with_and_without_its_spaces():
    forms = (KEY, KEY.replace(" ", ""))
    for given in forms:
        settings = load({"MATRIX_USER": "@bot:example.invalid", "MATRIX_RECOVERY_KEY": given})
        line = Redacting(settings.secrets).format(logging.makeLogRecord({"msg": " or ".join(forms)}))
        assert line.endswith("[secret] or [secret]") and given not in repr(settings)


async def test_a_persons_keys_are_left_alone_and_used_with_their_recovery_key(idle_echo, owner, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    assert "with new keys, since the account has none" in await report(idle_echo)
    assert await owner.master_key() is None
    master = await owner.reset_identity(RANDOM)
    assert "Set MATRIX_RECOVERY_KEY" in await failures(idle_echo)
    configure(idle_echo, recovery_key=KEY)
    assert "holds no signing key" in await failures(idle_echo)
    await owner.store(RANDOM["account_data"])
    assert "which MATRIX_RECOVERY_KEY opens" in await report(idle_echo)
    assert not idle_echo.config.matrix_store.exists()

    configure(idle_echo, recovery_key=FROM_PHRASE["recovery_key"])
    await idle_echo.start()
    assert "not this account's present recovery key" in caplog.text
    configure(idle_echo, recovery_key=KEY)
    await idle_echo.restart()
    assert await verified_master_key(owner, identity(idle_echo)["device"]) == master
    assert await failures(idle_echo) == ""
    for secret in (KEY, RANDOM["master_seed"]):
        assert secret not in str(identity(idle_echo)) + caplog.text

    await owner.reset_identity()
    assert "no longer uses" in await failures(idle_echo)


async def test_no_keys_are_made_while_secret_storage_exists_or_cannot_be_read(idle_echo, owner, relay):
    await owner.store({secret_storage.DEFAULT_KEY: {"key": "theirs"}})
    assert "begun to set it up" in await failures(idle_echo)
    await idle_echo.start()
    relay.fail(secret_storage.DEFAULT_KEY, 403, {"errcode": "M_FORBIDDEN"})
    await idle_echo.restart()
    assert await owner.master_key() is None
    await owner.store({secret_storage.DEFAULT_KEY: {}})
    assert await failures(idle_echo) == ""


@pytest.mark.timings(matrix={"signing_recheck": 0.1})
async def test_after_a_reset_in_another_client_the_bot_serves_and_says_what_to_do(
    idle_echo, owner, alice, caplog
):
    await idle_echo.start()
    master = await owner.reset_identity()
    await until(lambda: "oddboard matrix reset-identity" in caplog.text)
    await idle_echo.restart()
    assert (await alice.ask(await alice.create_room(encrypted=True), "!help")).encrypted
    assert await owner.master_key() == master
    assert caplog.text.count("Set MATRIX_RECOVERY_KEY") == 2


@pytest.mark.timings(matrix={"signing_retry": 0.02})
async def test_failures_to_sign_do_not_keep_the_bot_away_and_are_tried_again(idle_echo, owner, relay, caplog):
    caplog.set_level(logging.INFO, "bot")
    relay.fail("/device_signing/upload", 500, {"errcode": "M_UNKNOWN"})
    relay.fail("/device_signing/upload", 502, after_passing=True)
    relay.fail("/signatures/upload", 200, {"failures": {owner.bot_id: {"A": {}}}})
    relay.fail("/signatures/upload", 401, times=10_000)
    await idle_echo.start()
    await until(lambda: "answered 401" in caplog.text)
    relay.mend()
    await until(lambda: "Cross-signed the bot's" in caplog.text)
    await verified_master_key(owner, identity(idle_echo)["device"])
    for words in ("answered 500", "refused the signature", "keeps trying"):
        assert words in caplog.text
    assert "Matrix is down" not in caplog.text


async def test_lost_keys_leave_the_identity_until_the_host_resets_it(
    echo, owner, homeserver, monkeypatch, capsys
):
    first = await verified_master_key(owner, identity(echo)["device"])
    await echo.stop()
    shutil.rmtree(echo.config.matrix_store)
    await echo.start()
    await echo.stop()
    with sole_user(echo.config.db):
        assert await command(echo, "reset-identity", "--yes") == 1
    for answer in ("", "no\n"):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        assert await command(echo, "reset-identity") == 1
    out, err = capsys.readouterr()
    assert "cannot be undone" in out and "The bot is running" in err and "Nothing was changed" in err
    assert await owner.master_key() == first

    devices, masters = await homeserver.devices(owner.bot_id), [first]
    for _ in range(2):
        monkeypatch.setattr("sys.stdin", io.StringIO("Yes\n"))
        assert await command(echo, "reset-identity") == 0
        assert await owner.master_key() not in masters
        masters.append(await owner.master_key())
    assert await homeserver.devices(owner.bot_id) == devices
    await echo.start()
    assert await verified_master_key(owner, identity(echo)["device"]) == masters[-1]


async def test_a_reset_that_is_refused_costs_the_bot_nothing(idle_echo, owner, account, capsys):
    assert await command(idle_echo, "reset-identity", "--yes") == 0
    configure(idle_echo, password=None, token=account["access_token"])
    assert await command(idle_echo, "reset-identity", "--yes") == 1
    assert "Set MATRIX_PASSWORD" in capsys.readouterr().err
    configure(idle_echo, password="wrong")
    assert await command(idle_echo, "reset-identity", "--yes") == 1
    assert "refused MATRIX_PASSWORD" in capsys.readouterr().err
    configure(idle_echo, password=None)
    assert "signing key, which it holds" in await report(idle_echo)


async def test_the_identity_file_of_release_0_1_still_logs_in_and_signs(idle_echo, owner, account):
    master = await owner.reset_identity(RANDOM)
    seeds = {name: RANDOM[name] + "=" for name in ("master_seed", "signing_seed")}
    old = {"user": owner.bot_id, "device": account["device_id"], "token": account["access_token"], **seeds}
    idle_echo.config.matrix_store.mkdir()
    Path(idle_echo.config.matrix_store, "identity.json").write_text(json.dumps(old))
    await idle_echo.start()
    assert identity(idle_echo)["token"] == account["access_token"]
    assert await verified_master_key(owner, account["device_id"]) == master
