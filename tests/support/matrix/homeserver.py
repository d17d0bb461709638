"""A real Synapse on loopback, and a relay in front of it that can fail on demand."""

import asyncio
import hashlib
import hmac
import json
import socket
import subprocess
import time
from contextlib import contextmanager
from typing import NamedTuple

import aiohttp
import pytest
from aiohttp import web
from yarl import URL

import manage

SERVER_NAME = "example.test"
SHARED_SECRET = "for tests only"
UPLOAD_LIMIT = 400 * 1024
NO_LIMIT = {"per_second": 10_000, "burst_count": 10_000}

frequent_syncs = pytest.mark.timings(matrix={"sync_poll": 0.05})
"""The bot finds out quickly that it has caught up, so that a test can move the clock without waiting."""


def settings(folder, port):
    listener = {"port": port, "type": "http", "bind_addresses": ["127.0.0.1"]}
    return {
        "server_name": SERVER_NAME,
        "report_stats": False,
        "signing_key_path": str(folder / "signing.key"),
        "media_store_path": str(folder / "media"),
        "pid_file": str(folder / "pid"),
        "macaroon_secret_key": SHARED_SECRET,
        "registration_shared_secret": SHARED_SECRET,
        "database": {"name": "sqlite3", "args": {"database": ":memory:"}},
        "listeners": [{**listener, "resources": [{"names": ["client"]}]}],
        "log_config": str(folder / "log.json"),
        "bcrypt_rounds": 4,
        "max_upload_size": UPLOAD_LIMIT,
        "dynamic_thumbnails": True,
        "thumbnail_sizes": [],
        "presence": {"enabled": False},
        "stats": {"enabled": False},
        "enable_search": False,
        "update_user_directory_from_worker": "none",
        "gc_thresholds": [100_000, 100, 100],
        "trusted_key_servers": [],
        "federation_domain_whitelist": [],
        "send_federation": False,
        "rc_joins": {"local": NO_LIMIT},
        "rc_login": dict.fromkeys(("address", "account", "failed_attempts"), NO_LIMIT),
        "rc_invites": dict.fromkeys(("per_room", "per_user", "per_issuer"), NO_LIMIT),
        **dict.fromkeys(("rc_message", "rc_registration", "rc_room_creation", "rc_joins_per_room"), NO_LIMIT),
    }


@contextmanager
def running_synapse(folder):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (folder / "config.json").write_text(json.dumps(settings(folder, port)))
    (folder / "log.json").write_text(json.dumps({"version": 1, "root": {"level": "ERROR"}}))
    (folder / "signing.key").write_text(f"ed25519 a_test {'A' * 43}\n")
    command = [manage.synapse(), "-m", "synapse.app.homeserver", "-c", folder / "config.json"]
    with (folder / "output").open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        while not _listening(port):
            assert process.poll() is None, (folder / "output").read_text()
            time.sleep(0.1)
        yield Homeserver(f"http://127.0.0.1:{port}")
    finally:
        process.kill()
        process.wait()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Homeserver:
    def __init__(self, url):
        self.url = url
        self._accounts = 0
        self._admin_token = None

    async def call(self, method, path, body=None, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        async with aiohttp.request(method, self.url + path, json=body, headers=headers) as response:
            assert response.ok, await response.text()
            return await response.json()

    async def register(self, name, *, admin=False):
        """A new account (@alice7, shown as alice): its user_id, password, device_id and access_token."""
        self._accounts += 1
        user, password = f"{name}{self._accounts}", f"the password of {name}"
        nonce = (await self.call("GET", "/_synapse/admin/v1/register"))["nonce"]
        signed = "\0".join((nonce, user, password, "admin" if admin else "notadmin"))
        mac = hmac.new(SHARED_SECRET.encode(), signed.encode(), hashlib.sha1).hexdigest()
        body = {"username": user, "displayname": name, "password": password, "admin": admin}
        answer = await self.call("POST", "/_synapse/admin/v1/register", {**body, "nonce": nonce, "mac": mac})
        return {**answer, "password": password}

    async def admin(self, method, path, body=None):
        self._admin_token = self._admin_token or (await self.register("admin", admin=True))["access_token"]
        return await self.call(method, f"/_synapse/admin/{path}", body, self._admin_token)

    async def limit_rate(self, user_id, *, per_second, burst):
        limit = {"messages_per_second": per_second, "burst_count": burst}
        await self.admin("POST", f"v1/users/{user_id}/override_ratelimit", limit)

    async def devices(self, user_id):
        return [
            each["device_id"] for each in (await self.admin("GET", f"v2/users/{user_id}/devices"))["devices"]
        ]

    async def sign_out(self, user_id):
        await self.admin(
            "POST", f"v2/users/{user_id}/delete_devices", {"devices": await self.devices(user_id)}
        )


def like_ruma(answer):
    """For `Relay.rewrite`: leave out of a sync whatever is empty, zero or false, as ruma's servers do."""
    for key, value in list(answer.items()):
        if isinstance(value, dict):
            like_ruma(value)
        if not value and not key.startswith("!") and key != "device_unused_fallback_key_types":
            del answer[key]


def joined_rooms(sync):
    return sync.get("rooms", {}).get("join", {})


def timeline_events(sync):
    return [
        event for room in joined_rooms(sync).values() for event in room.get("timeline", {}).get("events", [])
    ]


class Hold(NamedTuple):
    fragment: str
    reached: asyncio.Event
    release: asyncio.Event


class Relay:
    """Passes the bot's requests to the homeserver, unless it is told to fail them."""

    def __init__(self, target):
        self._target = target
        self._faults = []
        self._holds = []
        self._rewrites = []
        self._port = 0
        self._runner = self._session = None
        self.paths = []
        self.page_size = None
        """If set, the homeserver gives at most this many events in a page of history."""
        self.flowing = asyncio.Event()
        """While it is cleared, the homeserver's answers are held back."""
        self.flowing.set()

    @property
    def url(self):
        return f"http://127.0.0.1:{self._port}"

    def fail(self, fragment, status, body=None, *, times=1, after_passing=False):
        """Fail the next requests whose path holds `fragment`. With `after_passing` they take effect first."""
        self._faults += [(fragment, status, body, after_passing)] * times

    def rewrite(self, fragment, function):
        """Let `function` edit, in place, every later good JSON answer to a path that holds `fragment`."""
        self._rewrites.append((fragment, function))

    def mend(self, fragment=None):
        self._rewrites = [each for each in self._rewrites if fragment not in (None, each[0])]
        self._faults = [each for each in self._faults if fragment not in (None, each[0])]

    def hold(self, fragment):
        """Keep back the answer to the next request whose path holds `fragment`, until `release` is set."""
        self._holds.append(hold := Hold(fragment, asyncio.Event(), asyncio.Event()))
        return hold

    async def start(self):
        app = web.Application(client_max_size=4 * UPLOAD_LIMIT)
        app.router.add_route("*", "/{path:.*}", self._pass)
        self._session = aiohttp.ClientSession()
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port).start()
        self._port = self._runner.addresses[0][1]

    async def stop(self):
        await self._runner.cleanup()
        await self._session.close()

    async def _pass(self, request):
        self.paths.append(request.path)
        fault = next((each for each in self._faults if each[0] in request.path), None)
        if fault is None:
            return await self._forward(request)
        self._faults.remove(fault)
        _, status, body, after_passing = fault
        if after_passing:
            await self._forward(request)
        return web.json_response(body, status=status) if body else web.Response(status=status, text="Oops")

    async def _forward(self, request):
        headers = {
            name: request.headers[name]
            for name in ("Authorization", "Content-Type")
            if name in request.headers
        }
        if hold := next((each for each in self._holds if each.fragment in request.path), None):
            self._holds.remove(hold)
        url = URL(self._target + request.raw_path, encoded=True)
        if self.page_size and request.path.endswith("/messages"):
            url = url.update_query(limit=self.page_size)
        async with self._session.request(
            request.method, url, data=await request.read(), headers=headers
        ) as answer:
            await self.flowing.wait()
            if hold:
                hold.reached.set()
                await hold.release.wait()
            body = await answer.read()
            if answer.ok and answer.content_type == "application/json":
                body = self._rewritten(request.path, body)
            return web.Response(status=answer.status, body=body, content_type=answer.content_type)

    def _rewritten(self, path, body):
        for fragment, function in self._rewrites:
            if fragment in path:
                function(content := json.loads(body))
                body = json.dumps(content).encode()
        return body
