"""A homeserver without passwords, written from the Matrix specification (1.18) and RFC 8628.

It stands in front of the test Synapse: it serves discovery and the OAuth 2.0 API itself, and passes the
other requests on with Synapse's token in place of its own.
"""

import json
import re
import secrets
from dataclasses import dataclass, field

import aiohttp
from aiohttp import web
from yarl import URL

DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
SCOPE = re.compile(r"urn:matrix:client:api:\* urn:matrix:client:device:([A-Za-z0-9._~-]{10,})")
TOKENS_BEGIN = "issued_"


@dataclass
class OAuthSession:
    client_id: str
    device: str
    synapse_token: str
    access: str | None = None
    refresh: str | None = None
    previous_refresh: str | None = None
    """Still accepted until a newer token is used, in case the response was lost."""
    spent: set = field(default_factory=set)


def refusal(error, status=400):
    return web.json_response({"error": error}, status=status)


class FakeAuthServer:
    def __init__(self, homeserver, account):
        self._homeserver = homeserver
        self._owner = account
        self._clients = set()
        self._codes = {}
        self._runner = self._upstream = None
        self.url = None
        self.browser = account
        """The account that approves."""
        self.polls = ["authorization_pending"]
        """The errors with which the next polls are answered. The poll after them is approved."""
        self.sessions = []
        self.refreshes = 0
        self.answers_to_lose = 0
        """This many refreshes take effect but are answered with 502."""
        self.locked = False
        """Imitates a lock in the Matrix Authentication Service: tokens are renewed, but none is accepted."""
        self.expire_at = None
        """All access tokens expire at the next request whose path contains this."""
        self.reset_stage = None
        self.reset_approved = False
        self.metadata = {}
        self.well_known = None

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/.well-known/matrix/client", self._well_known)
        app.router.add_get("/_matrix/client/v1/auth_metadata", self._metadata)
        for name in ("registration", "device_authorization", "token", "revocation"):
            app.router.add_post(f"/oauth2/{name}", getattr(self, f"_{name}"))
        app.router.add_route("*", "/_matrix/{path:.*}", self._pass)
        self._upstream = aiohttp.ClientSession()
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.well_known = (200, json.dumps({"m.homeserver": {"base_url": f"{self.url}/"}}))
        self.metadata = {
            f"{name}_endpoint": f"{self.url}/oauth2/{name}"
            for name in ("authorization", "registration", "device_authorization", "token", "revocation")
        } | {
            "issuer": self.url,
            "grant_types_supported": ["authorization_code", "refresh_token", DEVICE_GRANT],
        }
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()
        await self._upstream.close()

    def expire(self):
        for session in self.sessions:
            session.access = None

    async def _well_known(self, request):
        status, text = self.well_known
        return web.Response(status=status, text=text)

    async def _metadata(self, request):
        return web.json_response(self.metadata)

    async def _registration(self, request):
        client = await request.json()
        public = client["token_endpoint_auth_method"] == "none"
        if not (public and {DEVICE_GRANT, "refresh_token"} == set(client["grant_types"])):
            return refusal("invalid_client_metadata")
        if not client["client_uri"].startswith("https://"):
            return refusal("invalid_client_metadata")
        self._clients.add(client_id := secrets.token_hex(8))
        return web.json_response({**client, "client_id": client_id}, status=201)

    async def _device_authorization(self, request):
        form = await request.post()
        if form["client_id"] not in self._clients:
            return refusal("invalid_client", 401)
        if not (scope := SCOPE.fullmatch(form["scope"])):
            return refusal("invalid_scope")
        self._codes[code := secrets.token_hex(8)] = (form["client_id"], scope[1])
        page = {"verification_uri": f"{self.url}/link", "user_code": "ABCD-EFGH"}
        return web.json_response({**page, "device_code": code, "expires_in": 60})

    async def _token(self, request):
        form = await request.post()
        if form["grant_type"] == "refresh_token":
            return self._refresh(form)
        client_id, device = self._codes[form["device_code"]]
        if (form["grant_type"], form["client_id"]) != (DEVICE_GRANT, client_id):
            return refusal("invalid_grant")
        if self.polls:
            error = self.polls.pop(0)
            return refusal(error, 503 if error == "temporarily_unavailable" else 400)
        body = {**password_proof(self.browser), "device_id": device}
        answer = await self._homeserver.call("POST", "/_matrix/client/v3/login", body)
        self.sessions.append(session := OAuthSession(client_id, device, answer["access_token"]))
        return self._issue(session)

    def _refresh(self, form):
        token = form["refresh_token"]
        for session in self.sessions:
            if (
                token in (session.refresh, session.previous_refresh)
                and form["client_id"] == session.client_id
            ):
                self.refreshes += 1
                session.spent.add(session.refresh)
                session.previous_refresh = token
                answer = self._issue(session)
                if self.answers_to_lose:
                    self.answers_to_lose -= 1
                    return web.Response(status=502)
                return answer
        # The use of a spent token ends its session.
        self.sessions = [each for each in self.sessions if token not in each.spent]
        return refusal("invalid_grant")

    def _issue(self, session):
        session.access, session.refresh = (TOKENS_BEGIN + secrets.token_hex(8) for _ in range(2))
        tokens = {"access_token": session.access, "refresh_token": session.refresh}
        return web.json_response({**tokens, "token_type": "Bearer", "expires_in": 300})

    async def _revocation(self, request):
        token = (await request.post())["token"]
        for session in [each for each in self.sessions if token in (each.access, each.refresh)]:
            self.sessions.remove(session)
            await self._homeserver.call("POST", "/_matrix/client/v3/logout", {}, session.synapse_token)
        return web.Response()

    async def _pass(self, request):
        body, headers = await request.read(), {"Content-Type": request.content_type}
        if request.path.endswith("/login"):
            return web.json_response({"errcode": "M_UNRECOGNIZED"}, status=404)
        if self.expire_at and self.expire_at in request.path:
            self.expire_at = None
            self.expire()
        if bearer := request.headers.get("Authorization"):
            session = next((each for each in self.sessions if bearer == f"Bearer {each.access}"), None)
            if session is None or self.locked:
                return web.json_response({"errcode": "M_UNKNOWN_TOKEN"}, status=401)
            session.previous_refresh = None
            headers["Authorization"] = f"Bearer {session.synapse_token}"
        if self.reset_stage and request.path.endswith("/device_signing/upload"):
            keys = json.loads(body)
            if not (self.reset_approved and keys.get("auth") == {"session": "reset"}):
                return web.json_response(self._challenge(), status=401)
            body = json.dumps({**keys, "auth": password_proof(self._owner)})
        url = URL(self._homeserver.url + request.raw_path, encoded=True)
        async with self._upstream.request(request.method, url, data=body, headers=headers) as answer:
            return web.Response(
                status=answer.status, body=await answer.read(), content_type=answer.content_type
            )

    def _challenge(self):
        params = {self.reset_stage: {"url": f"{self.url}/account?action=org.matrix.cross_signing_reset"}}
        return {"session": "reset", "flows": [{"stages": [self.reset_stage]}], "params": params}


def password_proof(account):
    user = {"type": "m.id.user", "user": account["user_id"]}
    return {"type": "m.login.password", "identifier": user, "password": account["password"]}
