"""`oddboard matrix login`, the renewal of its tokens, and finding the homeserver."""

import asyncio
import errno
import json
import logging
import stat
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest

from bot.adapters.matrix import discovery, oauth
from bot.adapters.matrix.account import MatrixAccount
from bot.adapters.matrix.client import MatrixError, path
from bot.adapters.matrix.key_store import KeyStore
from bot.chat.interfaces import PlatformError
from bot.chat.messages import File, Message
from bot.config import Config, MatrixConfig
from tests.support.matrix.accounts import (
    Owner,
    command,
    configure,
    failures,
    identity,
    report,
    verified_master_key,
)
from tests.support.matrix.auth_server import TOKENS_BEGIN, FakeAuthServer
from tests.support.matrix.echo import announce
from tests.support.matrix.homeserver import SERVER_NAME

pytestmark = pytest.mark.xdist_group("synapse")


@pytest.fixture
async def service(homeserver, account, monkeypatch):
    """The login service. It also answers discovery, so that no request leaves loopback."""
    async with FakeAuthServer(homeserver, account) as service:
        monkeypatch.setattr(discovery, "site_of", {SERVER_NAME: service.url}.__getitem__)
        yield service


@pytest.fixture
def config(service, account, tmp_path, timings):
    """A configuration with only MATRIX_USER set."""
    return Config(db=tmp_path / "oddboard.db", matrix=MatrixConfig("", account["user_id"]), timings=timings)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """How long the command would have waited before each poll."""
    asked = []

    async def pause(seconds):
        asked.append(seconds)

    monkeypatch.setattr(oauth, "pause", pause)
    return asked


@pytest.fixture
async def new_client(idle_echo, service):
    """Clients that share the stored login and nothing else, as processes do."""
    assert await command(idle_echo, "login") == 0
    async with AsyncExitStack() as stack:

        async def create():
            config = idle_echo.config
            account = MatrixAccount(replace(config.matrix, homeserver=service.url), config)
            stack.push_async_callback(account.client.close)
            await account.use_grant(account.stored_grant())
            return account.client

        yield create


async def whoami(client):
    return (await client.call("GET", path("account", "whoami")))["user_id"]


async def test_a_login_in_the_browser_serves_through_the_expiry_of_its_tokens(
    idle_echo, service, alice, pauses, capsys, caplog
):
    caplog.set_level(logging.DEBUG)
    assert "oddboard matrix login" in await failures(idle_echo)
    service.polls = ["authorization_pending", "slow_down", "authorization_pending", "temporarily_unavailable"]
    assert await command(idle_echo, "login") == 0
    printed = capsys.readouterr().out
    assert f"{service.url}/link" in printed and "ABCD-EFGH" in printed
    assert pauses == [5, 5, 10, 10, 15]
    assert "logs in as" in await report(idle_echo)

    await idle_echo.start()
    await verified_master_key(alice, service.sessions[0].device)
    room = await alice.create_room(encrypted=True)
    data = bytes(range(256)) * 500
    for fragment in ("/upload", "/send/"):
        service.expire_at = fragment
        await announce(idle_echo, room, Message(("record",), files=(File("a.pgn", data, "text/plain"),)))
        assert (
            await alice.download(await alice.next_message(room, where=lambda heard: "file" in heard.content))
            == data
        )
    service.expire()
    assert await failures(idle_echo) == ""
    await alice.ask(room, "!help")
    assert (service.refreshes, idle_echo.host.calls["went_down"]) == (3, 0)
    assert TOKENS_BEGIN not in caplog.text + printed
    assert {stat.S_IMODE(file.stat().st_mode) for file in idle_echo.config.matrix_store.iterdir()} == {0o600}


async def test_requests_and_processes_that_meet_an_expired_token_renew_it_once(new_client, service, account):
    clients = [await new_client(), await new_client()]
    for round in (1, 2):
        service.expire()
        assert set(await asyncio.gather(*map(whoami, clients * 4))) == {account["user_id"]}
        assert service.refreshes == round


async def test_a_renewal_that_is_lost_unsaved_or_locked_out_can_be_repeated(
    new_client, service, account, monkeypatch
):
    async def fails_for_now(reason):
        with pytest.raises(MatrixError, match=reason) as raised:
            await whoami(client)
        assert raised.value.retryable and not raised.value.logged_out

    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    client = await new_client()
    service.expire()
    service.answers_to_lose = 1
    await fails_for_now("answered 502")
    with monkeypatch.context() as patch:
        patch.setattr(KeyStore, "save_grant", full_disk)
        await fails_for_now("cannot be saved")
    service.locked = True
    await fails_for_now("locked")
    service.locked = False
    assert await whoami(await new_client()) == await whoami(client) == account["user_id"]


async def test_an_ended_login_asks_for_another_which_keeps_the_identity(
    idle_echo, service, homeserver, account
):
    owner = Owner(homeserver, account)
    assert await command(idle_echo, "login") == 0
    await idle_echo.start()
    master = await verified_master_key(owner, identity(idle_echo)["device"])
    service.sessions.clear()
    await owner.call("POST", "createRoom", body={})
    with pytest.raises(PlatformError, match="run `oddboard matrix login` again"):
        await idle_echo.task
    assert "run `oddboard matrix login` again" in await failures(idle_echo)
    for _ in range(2):
        assert await command(idle_echo, "login") == 0
    [session] = service.sessions
    await idle_echo.start()
    assert await verified_master_key(owner, session.device) == master
    assert len(list(idle_echo.config.matrix_store.glob("*.db"))) == 1


async def test_a_login_that_fails_says_why_and_stores_nothing(idle_echo, service, homeserver, capsys):
    async def refusal(*arguments):
        assert await command(idle_echo, "login", *arguments) == 1
        return capsys.readouterr().err

    for polls, reason in [
        (["access_denied"], "denied in the browser"),
        (["expired_token"], "code expired"),
        (["authorization_pending"] * 12, "code expired"),
        (["invalid_grant"], "refused the login (invalid_grant)"),
    ]:
        service.polls = polls
        assert reason in await refusal()
    assert "--client-uri" in await refusal("--client-uri", "no address")
    service.browser = await homeserver.register("host")
    assert f"logged in as {service.browser['user_id']}" in await refusal()
    assert service.sessions == []
    service.metadata["registration_endpoint"] = "ftp://127.0.0.1/"
    assert "no HTTPS address" in await refusal()
    del service.metadata["device_authorization_endpoint"]
    assert "does not offer login" in await refusal()
    configure(idle_echo, homeserver=homeserver.url)
    assert "Set MATRIX_PASSWORD" in await refusal()
    assert list(idle_echo.config.matrix_store.iterdir()) == []


@pytest.mark.parametrize(
    ("stage", "link"),
    [
        ("m.oauth", "/account?action=org.matrix.cross_signing_reset"),
        ("org.matrix.cross_signing_reset", "/account?action=org.matrix.cross_signing_reset"),
        ("m.login.sso", "/_matrix/client/v3/auth/m.login.sso/fallback/web?session=reset"),
    ],
)
@pytest.mark.timings(matrix={"approval_timeout": 6, "approval_poll": 3})
async def test_a_reset_waits_for_approval_in_the_browser(
    idle_echo, service, homeserver, account, stage, link, monkeypatch, capsys
):
    async def approve_at_the_fourth_poll(seconds):
        service.reset_approved = next(approvals)

    owner, approvals = Owner(homeserver, account), iter([False, False, False, True])
    old = await owner.reset_identity()
    assert await command(idle_echo, "login") == 0
    service.reset_stage = stage
    monkeypatch.setattr(oauth, "pause", approve_at_the_fourth_poll)
    assert await command(idle_echo, "reset-identity", "--yes") == 1
    assert "not approved" in capsys.readouterr().err
    assert await command(idle_echo, "reset-identity", "--yes") == 0
    assert service.url + link in capsys.readouterr().out
    assert await owner.master_key() != old
    assert "signing key, which it holds" in await report(idle_echo)


async def test_what_the_domain_says_of_its_homeserver_is_checked(idle_echo, service):
    def naming(address):
        return 200, json.dumps({"m.homeserver": {"base_url": address}})

    configure(idle_echo, password="unused")
    for answer, reason in [
        ((200, "<html>"), "gives no HTTPS address"),
        ((403, ""), "gives no HTTPS address"),
        ((200, '{"m.homeserver": []}'), "gives no HTTPS address"),
        (naming("http://127.0.0.2"), "gives no HTTPS address"),
        (naming(f"{service.url}/blog"), "is not a homeserver"),
        ((502, ""), "answered 502"),
    ]:
        service.well_known = answer
        found = await failures(idle_echo)
        assert reason in found and "set MATRIX_HOMESERVER" in found

    configure(idle_echo, password=None)
    service.well_known = (404, "")
    assert await command(idle_echo, "login") == 0
    service.well_known = (502, "")
    assert f"The homeserver at {service.url} answers" in await report(idle_echo)
