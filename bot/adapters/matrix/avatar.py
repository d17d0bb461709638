"""Giving the bot's account an avatar if it has none."""

import asyncio
import io
import logging

from bot.adapters.matrix.client import MatrixClient, MatrixError, path
from render.avatar import avatar

log = logging.getLogger(__name__)


async def set_if_missing(client: MatrixClient) -> None:
    """Never raises, since the bot works just as well without an avatar."""
    field = path("profile", client.user_id, "avatar_url")
    try:
        async with asyncio.timeout(client.timings.avatar_timeout):
            if (await client.get_if_set(field)).get("avatar_url") or not await _may_set(client):
                return
            data = await asyncio.to_thread(avatar)
            uploaded, _ = await client.upload(io.BytesIO(data), "image/png", filesize=len(data))
            await client.call("PUT", field, {"avatar_url": uploaded.content_uri})
    except Exception as error:
        reason = error if isinstance(error, MatrixError) else type(error).__name__
        log.info("Could not give the bot an avatar: %s. It tries again at its next start.", reason)


async def _may_set(client: MatrixClient) -> bool:
    """Checked before uploading, so that a homeserver that forbids avatars is not sent one at each start."""
    able = (await client.lookup(path("capabilities"))).get("capabilities", {})
    fields = able.get("m.profile_fields") or able.get("m.set_avatar_url", {})
    enabled = bool(fields.get("enabled", True))
    if "allowed" in fields:
        return enabled and "avatar_url" in fields["allowed"]
    return enabled and "avatar_url" not in fields.get("disallowed", ())
