"""The work of `oddboard matrix login` and `oddboard matrix reset-identity`."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlencode

from bot.adapters.matrix import cross_signing, oauth, web
from bot.adapters.matrix.account import DEAD_GRANT, DEAD_TOKEN, MatrixAccount, password_auth
from bot.adapters.matrix.checks import explained
from bot.adapters.matrix.client import MatrixClient, MatrixError, is_accepted, path
from bot.adapters.matrix.discovery import locate
from bot.adapters.matrix.key_store import Identity, OAuthGrant
from bot.adapters.matrix.oauth import AuthServer
from bot.adapters.matrix.untrusted import Json
from bot.chat.interfaces import PlatformError

Say = Callable[[str], None]

APPROVAL_STAGES = ("m.oauth", "org.matrix.cross_signing_reset")
RETRIES = 4


async def log_in(account: MatrixAccount, client_uri: str, say: Say) -> None:
    """Log in through the browser as a new device, and store the tokens for the bot's next start."""
    client, settings, key_store = account.client, account.settings, account.key_store
    identity, earlier = account.stored_identity(), key_store.load_grant()
    key_store.require_writable()
    async with _connected(account, identity):
        service = await AuthServer.of(client.homeserver, client.timings)
        client_id = await service.register(client_uri)
        code = await service.ask_for_code(client_id)
        say(
            f"Open this page in any browser, and log in there as {settings.user}, not as yourself:\n\n"
            f"  {code.verification_uri_complete or code.verification_uri}\n\n"
            f"The code is {code.user_code}. Waiting for you to approve it."
        )
        tokens = await service.wait_for_approval(client_id, code)
        client.access_token = tokens.access_token
        user = (await client.retry(client.token_owner, times=RETRIES))["user_id"]
        grant = OAuthGrant(user, client_id, tokens.access_token, tokens.refresh_token or "")
        if not account.is_user(user):
            await _end(service, grant)
            raise PlatformError(
                f"The browser was logged in as {user}, but MATRIX_USER is {settings.user}, so nothing was "
                "stored. Run `oddboard matrix login` again, and open the page in a private window."
            )
        identity.user = user
        key_store.save(identity)
        key_store.save_grant(grant)
        if earlier.user == user:
            await _end(service, earlier)
    say(f"Logged in as {user}. The login is kept in {key_store.folder}. Next, run `oddboard check`.")
    if settings.token:
        say("MATRIX_TOKEN comes first for as long as it works. Remove it to use this login.")


async def reset_identity(account: MatrixAccount, say: Say) -> None:
    """Replace the account's cross-signing keys. The bot signs its device at its next start."""
    client, settings, key_store = account.client, account.settings, account.key_store
    identity, grant = account.stored_identity(), account.stored_grant()
    async with _connected(account, identity), _logged_in(account, grant):
        identity.user = user = client.user_id
        cross_signing.keep_offered_seed_if_taken(await client.own_keys(), identity, key_store)
        keys = cross_signing.new_keys(user, identity, key_store)
        if challenge := await _upload(client, keys):
            await _authorise(client, settings.password, keys, challenge, say)
        cross_signing.keep_seed(identity.offered_seed, identity, key_store)
    say(f"{user} has new cross-signing keys. Start the bot, and it signs its device with them.")
    if settings.recovery_key:
        say("Remove MATRIX_RECOVERY_KEY, which opens only the old keys.")


@asynccontextmanager
async def _connected(account: MatrixAccount, identity: Identity) -> AsyncIterator[None]:
    try:
        await locate(account, identity)
        yield
    except MatrixError as error:
        raise PlatformError(explained(error, account.client.homeserver)) from None
    finally:
        await account.client.close()


@asynccontextmanager
async def _logged_in(account: MatrixAccount, grant: OAuthGrant | None) -> AsyncIterator[None]:
    """Log in with a token if one works. Otherwise use the password, and log out after the block."""
    token = account.settings.token
    by_token = token and await is_accepted(account.use_token(token))
    if by_token or (grant and await is_accepted(account.use_grant(grant))):
        yield
        return
    if not account.settings.password:
        raise PlatformError(DEAD_GRANT if grant else DEAD_TOKEN)
    await account.use_password()
    try:
        yield
    finally:
        with suppress(MatrixError):
            await account.client.call("POST", path("logout"), {})


async def _end(service: AuthServer, grant: OAuthGrant) -> None:
    """Revoke a login. If that fails, its device stays in the account's list until someone removes it."""
    with suppress(MatrixError, PlatformError):
        await service.revoke(grant.client_id, grant.refresh_token or grant.access_token)


async def _upload(client: MatrixClient, body: Json) -> Json | None:
    """Upload cross-signing keys. Returns the challenge if the homeserver wants interactive auth first."""

    async def attempt() -> Json | None:
        try:
            await client.call("POST", cross_signing.UPLOAD, body)
        except MatrixError as error:
            if error.status != 401 or "flows" not in error.answer:
                raise
            return error.answer
        return None

    return await client.retry(attempt, times=RETRIES)


async def _authorise(
    client: MatrixClient, password: str | None, keys: Json, challenge: Json, say: Say
) -> None:
    stages = {flow["stages"][0] for flow in challenge["flows"] if len(flow.get("stages", ())) == 1}
    session = {"session": challenge["session"]} if "session" in challenge else {}
    if password and "m.login.password" in stages:
        proof = password_auth(client.user_id, password)
        if await _upload(client, {**keys, "auth": proof | session}):
            raise PlatformError("The homeserver refused MATRIX_PASSWORD, so nothing was changed. Correct it.")
        return
    if not (link := _approval_link(client, stages, challenge)):
        remedy = (
            "the account's password. Set MATRIX_PASSWORD, and run this again"
            if "m.login.password" in stages
            else "a proof that the bot cannot give. Reset it in a client, and set MATRIX_RECOVERY_KEY"
        )
        raise PlatformError(f"Nothing was changed, since the homeserver wants {remedy}.")
    say(
        f"The homeserver wants this approved. Open this page, logged in as {client.user_id}:\n\n"
        f"  {link}\n\nWaiting for you to approve it."
    )
    timeout, poll = client.timings.approval_timeout, client.timings.approval_poll
    for _ in range(int(timeout // poll)):
        await oauth.pause(poll)
        if not await _upload(client, {**keys, "auth": session}):
            return
    raise PlatformError(
        f"The reset was not approved within {timeout // 60:.0f} minutes, so nothing was changed. "
        "Run `oddboard matrix reset-identity` again."
    )


def _approval_link(client: MatrixClient, stages: set[str], challenge: Json) -> str | None:
    for stage in APPROVAL_STAGES:
        link = challenge.get("params", {}).get(stage, {}).get("url")
        if stage in stages and web.is_secure(link):
            return link
    if "m.login.sso" in stages and "session" in challenge:
        query = urlencode({"session": challenge["session"]})
        return f"{client.homeserver}{path('auth', 'm.login.sso', 'fallback', 'web')}?{query}"
    return None
