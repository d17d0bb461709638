"""The optional health endpoint: each platform's state, and the outbox's backlog."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiohttp import web

from bot.config import ConfigError
from bot.hosting.service import Service
from storage.session import StorageError


async def report(service: Service) -> dict[str, Any]:
    app = service.bot.app
    platforms = {
        name: "failed" if task.done() else "down" if app.uptime.horizon(name) is None else "up"
        for name, task in service.platforms.items()
    }
    try:
        backlog = await app.db.read.outbox.backlog()
    except StorageError:
        backlog = None
    return {
        "ok": backlog is not None and set(platforms.values()) == {"up"},
        "platforms": platforms,
        "outbox": backlog,
    }


@asynccontextmanager
async def endpoint(service: Service, host: str, port: int) -> AsyncIterator[None]:
    async def answer(request: web.Request) -> web.Response:
        state = await report(service)
        return web.json_response(state, status=200 if state["ok"] else 503)

    application = web.Application()
    application.add_routes([web.get("/", answer), web.get("/health", answer)])
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise ConfigError(
                f"Cannot listen on {host}:{port}: {error.strerror}. Change ODDBOARD_HEALTH."
            ) from error
        yield
    finally:
        await runner.cleanup()
