"""The bot's account, device and keys on a real homeserver, and `oddboard check`."""

import base64
import logging
import stat
from dataclasses import replace

import pytest

from bot.chat.interfaces import PlatformError
from render.avatar import avatar
from tests.support.matrix.accounts import Owner, configure, failures, identity, verified_master_key
from tests.support.matrix.players import until

pytestmark = pytest.mark.xdist_group("synapse")


async def test_the_device_is_kept_signed_and_private_and_no_secret_is_logged(
    idle_echo, alice, account, caplog
):
    caplog.set_level(logging.DEBUG)
    configure(idle_echo, user=account["user_id"][1:].partition(":")[0].title())
    assert await failures(idle_echo) == ""
    assert not idle_echo.config.matrix_store.exists()
    await idle_echo.start()
    first = identity(idle_echo)
    await verified_master_key(alice, first["device"])
    room = await alice.create_room(encrypted=True)
    await idle_echo.restart()
    assert await failures(idle_echo) == ""
    await alice.ask(room, "!help")
    assert identity(idle_echo) == first
    folder = idle_echo.config.matrix_store
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert {stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()} == {0o600}
    assert "Connected to Matrix" in caplog.text
    for secret in (account["password"], first["token"], first["signing_seed"]):
        assert secret not in caplog.text
    assert len(base64.b64decode(first["signing_seed"])) == 32


async def test_after_being_signed_out_the_bot_logs_in_as_a_new_signed_device(echo, alice, homeserver):
    room = await alice.create_room(encrypted=True)
    old = identity(echo)["device"]
    master = await verified_master_key(alice, old)
    await homeserver.sign_out(alice.bot_id)
    await alice.meets_new_bot_device(room, {old})
    assert (await alice.ask(room, "!help")).encrypted
    assert await verified_master_key(alice, identity(echo)["device"]) == master
    assert len(list(echo.config.matrix_store.glob("*.db"))) == 1


async def test_after_its_token_expires_the_bot_keeps_its_device(echo, alice, relay):
    room = await alice.create_room(encrypted=True)
    before = identity(echo)
    expired = {"errcode": "M_UNKNOWN_TOKEN", "error": "Expired", "soft_logout": True}
    relay.fail("/sync", 401, expired)
    relay.fail("/whoami", 401, expired)
    await alice.ask(room, "!help")
    await until(lambda: identity(echo)["token"] != before["token"])
    await alice.ask(room, "!board")
    assert identity(echo)["device"] == before["device"]


async def test_a_token_serves_until_it_is_revoked(idle_echo, alice, account, homeserver):
    configure(idle_echo, password=None, token=account["access_token"])
    await idle_echo.start()
    await verified_master_key(alice, account["device_id"])
    await alice.ask(await alice.create_room(encrypted=True), "!help")
    assert account["access_token"] not in str(identity(idle_echo))
    assert await failures(idle_echo) == ""
    await homeserver.sign_out(alice.bot_id)
    await alice.create_room(with_bot=False)
    with pytest.raises(PlatformError, match="no longer accepts MATRIX_TOKEN"):
        await idle_echo.task
    assert "no longer accepts MATRIX_TOKEN" in await failures(idle_echo)


async def test_wrong_credentials_are_refused_with_advice(idle_echo, alice):
    theirs = alice.client.access_token
    for changes, advice in [
        ({"password": "wrong"}, "Check MATRIX_USER and MATRIX_PASSWORD"),
        ({"password": None, "token": "two\nlines"}, "Copy it again"),
        ({"token": theirs}, f"belongs to {alice.id}"),
        ({"user": alice.id}, "copied from another client"),
    ]:
        configure(idle_echo, **changes)
        with pytest.raises(PlatformError, match=advice):
            await idle_echo.start()
        assert advice in await failures(idle_echo)


async def test_check_names_a_dead_homeserver_a_bad_folder_and_an_allow_list_without_matrix(idle_echo, relay):
    idle_echo.config = replace(idle_echo.config, allow=frozenset({"1234567890"}))
    idle_echo.config.matrix_store.write_text("in the way")
    relay.fail("/versions", 404)
    found = await failures(idle_echo)
    for advice in ("Check MATRIX_HOMESERVER", "Make it a folder", "ODDBOARD_ALLOW names no Matrix user"):
        assert advice in found


async def test_a_locked_account_is_waited_for_with_the_same_token_and_device(
    echo, account, homeserver, relay, caplog
):
    async def lock(locked):
        await homeserver.admin("PUT", f"v2/users/{account['user_id']}", {"locked": locked})

    before, logins = identity(echo), relay.paths.count("/_matrix/client/v3/login")
    await echo.stop()
    await lock(True)
    echo.launch()
    await until(lambda: caplog.text.count("has locked the bot's account") > 1)
    await lock(False)
    caught_up = echo.host.calls["caught_up"]
    await until(lambda: echo.host.calls["caught_up"] > caught_up)

    caplog.clear()
    await lock(True)
    await homeserver.admin("POST", f"v2/users/{account['user_id']}/devices", {"device_id": "WAKES_THE_SYNC"})
    await until(lambda: caplog.text.count("has locked the bot's account") > 1)
    assert (identity(echo), relay.paths.count("/_matrix/client/v3/login")) == (before, logins)
    assert "only they can unlock it" in await failures(echo)
    await lock(False)
    caught_up = echo.host.calls["caught_up"]
    await until(lambda: echo.host.calls["caught_up"] > caught_up)


async def test_a_failure_just_after_a_login_does_not_make_another_device(idle_echo, relay):
    relay.fail("/keys/query", 502)
    await idle_echo.start()
    assert relay.paths.count("/_matrix/client/v3/login") == 1


async def test_the_bot_gets_an_avatar_only_if_it_has_none_and_may(
    idle_echo, alice, account, homeserver, relay
):
    async def shown():
        return (await alice.call("GET", "profile", alice.bot_id)).get("avatar_url")

    relay.fail("/capabilities", 200, {"capabilities": {"m.set_avatar_url": {"enabled": False}}})
    await idle_echo.start()
    assert not any("/media/v3/upload" in path for path in relay.paths)
    relay.fail("/media/v3/upload", 500)
    await idle_echo.restart()
    assert await shown() is None
    await idle_echo.restart()
    assert (await alice.client.download(await shown())).body == avatar()

    chosen = "mxc://example.test/chosen"
    await Owner(homeserver, account).call(
        "PUT", "profile", alice.bot_id, "avatar_url", body={"avatar_url": chosen}
    )
    relay.fail("/avatar_url", 403, {"errcode": "M_FORBIDDEN"})
    for _ in range(2):
        await idle_echo.restart()
        assert await shown() == chosen
