"""What `oddboard check` tests on Matrix. It leaves a running bot's device and keys alone."""

import os
from collections.abc import AsyncIterator, Awaitable
from pathlib import Path

from bot.adapters.matrix.account import DEAD_GRANT, DEAD_TOKEN, FOREIGN_DEVICE, LOST_DEVICE, MatrixAccount
from bot.adapters.matrix.client import MatrixClient, MatrixError, is_accepted, path
from bot.adapters.matrix.cross_signing import CannotSign, is_cross_signed, plan_signing, recovered_seed
from bot.adapters.matrix.discovery import locate
from bot.adapters.matrix.key_store import UNWRITABLE, Identity
from bot.adapters.matrix.rooms import Room
from bot.adapters.matrix.secret_storage import RecoveryError
from bot.chat.interfaces import Finding, PlatformError


async def findings(account: MatrixAccount, allow: frozenset[str]) -> list[Finding]:
    found = [_folder(account.key_store.folder)]
    if allow and all(entry.isdecimal() for entry in allow):
        advice = (
            "ODDBOARD_ALLOW names no Matrix user or homeserver, so nobody there can use the bot. Add one."
        )
        found.append(Finding(False, advice))
    try:
        async for finding in _online(account):
            found.append(finding)
    except PlatformError as error:
        found.append(Finding(False, str(error)))
    except MatrixError as error:
        found.append(Finding(False, explained(error, account.client.homeserver)))
    finally:
        await account.client.close()
    return found


def explained(error: MatrixError, homeserver: str) -> str:
    """Describe a failed request, with advice, for the command line."""
    if not homeserver:
        return f"Matrix: {error}."
    if error.locked:
        advice = "Ask them to. A running bot then goes on by itself."
    elif error.rate_limited:
        advice = "Wait a few minutes and try again."
    else:
        advice = "Check MATRIX_HOMESERVER, or try again later."
    return f"Matrix at {homeserver}: {error}. {advice}"


def _folder(folder: Path) -> Finding:
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK):
        return Finding(True, f"The Matrix keys can be kept in {folder}.")
    return Finding(False, UNWRITABLE.format(folder))


async def _online(account: MatrixAccount) -> AsyncIterator[Finding]:
    client, settings = account.client, account.settings
    identity, grant = account.stored_identity(), account.stored_grant()
    await locate(account, identity)
    await client.call("GET", path("versions", api="client"))
    yield Finding(True, f"The homeserver at {client.homeserver} answers.")
    device = ""  # the one that the bot will use
    if settings.token:
        attempt = account.use_token(settings.token)
        yield (found := await _token(account, attempt, "MATRIX_TOKEN", DEAD_TOKEN, FOREIGN_DEVICE))
        device = client.device_id if found.ok else ""
    if grant and not device:
        attempt = account.use_grant(grant)
        name = "What `oddboard matrix login` stored"
        yield (found := await _token(account, attempt, name, DEAD_GRANT, LOST_DEVICE))
        device = client.device_id if found.ok else ""
    if settings.password:
        await account.use_password()
        yield Finding(True, f"MATRIX_PASSWORD logs in as {client.user_id}.")
    elif not device:
        return
    try:
        async for finding in _signature(account, identity, device or identity.device):
            yield finding
        yield await _rooms(client)
    finally:
        if settings.password:
            await client.call("POST", path("logout"), {})


async def _token(
    account: MatrixAccount, attempt: Awaitable[None], name: str, if_dead: str, if_foreign: str
) -> Finding:
    client = account.client
    if not await is_accepted(attempt):
        return Finding(False, if_dead)
    has_keys = client.device_id in (await client.own_keys())["device_keys"]
    if has_keys and not account.key_store.holds(client.user_id, client.device_id):
        return Finding(False, if_foreign)
    return Finding(True, f"{name} logs in as {client.user_id}.")


async def _signature(account: MatrixAccount, identity: Identity, device: str) -> AsyncIterator[Finding]:
    client, settings = account.client, account.settings
    keys = await client.own_keys()
    if is_cross_signed(keys, client.user_id, device):
        yield Finding(True, f"The bot's Matrix device {device} is cross-signed.")
    else:
        try:
            plan = await plan_signing(account, keys, identity)
        except CannotSign as error:
            yield Finding(False, str(error))
            return
        text = f"When the bot starts, it will cross-sign its Matrix device with {plan.description}."
        hint = " If it is running now, its log says why it has not." if device in keys["device_keys"] else ""
        yield Finding(True, text + hint)
    if settings.recovery_key:
        try:
            await recovered_seed(client, keys, settings.recovery_key)
        except RecoveryError as error:
            yield Finding(False, f"{error} The bot can sign without it, so removing it is enough.")


async def _rooms(client: MatrixClient) -> Finding:
    joined = (await client.call("GET", path("joined_rooms")))["joined_rooms"]
    muted = []
    for room_id in joined:
        room = Room(room_id)
        for event in (await client.room_get_state(room_id)).events:
            room.apply(event)
        if not room.successor and not room.may_post(client.user_id):
            muted.append(room_id)
    if muted:
        return Finding(False, f"The bot may not post in {', '.join(muted)}. Raise its power level there.")
    if not joined:
        return Finding(True, f"The bot is in no Matrix room yet. Invite {client.user_id} to one.")
    return Finding(True, f"The bot may post in every Matrix room that it is in ({len(joined)}).")
