"""The REST API: the routes that the bot uses, with their permissions, deadlines and limits."""

import json

from aiohttp import web

from tests.support.discord.standin import limits, openapi, world
from tests.support.discord.standin.loopback import API
from tests.support.discord.standin.world import Attachment, Channel, DiscordHttpError, PostedMessage

FIRST_RESPONSE, TOKEN_LIFE = 3, 15 * 60
COMMAND, COMPONENT, AUTOCOMPLETE, SUBMISSION = 2, 3, 4, 5
REPLY, DEFER_REPLY, DEFER_UPDATE, UPDATE, SUGGEST, MODAL = 4, 5, 6, 7, 8, 9
_RESPONSES = {
    COMMAND: (REPLY, DEFER_REPLY, MODAL),
    COMPONENT: (REPLY, DEFER_REPLY, DEFER_UPDATE, UPDATE, MODAL),
    SUBMISSION: (REPLY, DEFER_REPLY, DEFER_UPDATE, UPDATE),
    AUTOCOMPLETE: (SUGGEST,),
}
_WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"


def json_response(body, status=200):
    """discord.py wants the content type without a charset, and takes a 429 without Via for a ban."""
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


class RestApi:
    def __init__(self, discord):
        self._discord = discord

    def routes(self):
        table = (
            ("GET", "/users/@me", self._me),
            ("GET", "/users/@me/guilds", self._servers),
            ("POST", "/users/@me/channels", self._open_direct),
            ("GET", "/users/{user_id}", self._user),
            ("GET", "/oauth2/applications/@me", self._application),
            ("GET", "/guilds/{guild_id}/members/{user_id}", self._member),
            ("GET", "/channels/{channel_id}", self._describe_channel),
            ("GET", "/applications/{application_id}/commands", self._declared),
            ("PUT", "/applications/{application_id}/commands", self._declare),
            ("POST", "/channels/{channel_id}/messages", self._send),
            ("POST", "/channels/{channel_id}/messages/{message_id}/threads", self._open_thread),
            ("PATCH", "/channels/{channel_id}/messages/{message_id}", self._edit_message),
            ("DELETE", "/channels/{channel_id}/messages/{message_id}", self._delete_message),
            ("POST", "/interactions/{interaction_id}/{interaction_token}/callback", self._respond),
            ("POST", _WEBHOOK, self._follow_up),
            ("PATCH", f"{_WEBHOOK}/messages/@original", self._edit_original),
            ("DELETE", f"{_WEBHOOK}/messages/@original", self._delete_original),
        )
        routes = [web.route(method, API + path, self._serving(path, act)) for method, path, act in table]
        return [*routes, web.get("/attachments/{id}", self._download)]

    def _serving(self, path, act):
        async def serve(request):
            signed = request.headers.get("Authorization") == f"Bot {self._discord.token}"
            if not signed and "_token}" not in path:
                raise DiscordHttpError(401, 0, "401: Unauthorized")
            arguments = list(request.match_info.values())
            if request.can_read_body:
                body, uploads = await _read(request)
                self._require(openapi.problems(request.method, path, body))
                arguments += [body, uploads]
            result = await act(*arguments)
            return web.Response(status=204) if result is None else json_response(result)

        return serve

    def _require(self, problems):
        if found := list(problems):
            self._violation(400, 50035, f"Invalid Form Body: {'; '.join(found)}")

    def _violation(self, status, code, message):
        """Refuse what no correct bot would send, and fail the test for it."""
        self._discord.violations.append(message)
        raise DiscordHttpError(status, code, message)

    async def _download(self, request):
        return web.Response(body=self._discord.files[request.match_info["id"]])

    async def _me(self):
        return self._discord.bot.json()

    async def _user(self, user_id):
        if user_id not in self._discord.accounts:
            raise DiscordHttpError(404, 10013, "Unknown User")
        return self._discord.accounts[user_id].json()

    async def _member(self, server_id, user_id):
        [server] = [each for each in self._discord.servers if each.id == server_id]
        if user_id not in self._discord.accounts:
            raise DiscordHttpError(404, 10007, "Unknown Member")
        return server.member_json(self._discord.accounts[user_id])

    async def _describe_channel(self, channel_id):
        return self._channel(channel_id, lambda _: 0).json()

    async def _servers(self):
        joined = [server for server in self._discord.servers if server.has_bot]
        return [{"id": each.id, "name": each.name, "permissions": str(each.permissions)} for each in joined]

    async def _application(self):
        return self._discord.application

    async def _declare(self, application_id, body, _):
        self._require(limits.commands(body, "1" in self._discord.application["integration_types_config"]))
        ids = {name: each["id"] for name, each in self._discord.commands.items()}
        self._discord.commands = {
            each["name"]: each | {"id": ids.get(each["name"]) or world.snowflake()} for each in body
        }
        return await self._declared(application_id)

    async def _declared(self, application_id):
        """The commands as Discord returns them: reordered, with extra fields, and without default values."""
        own = {"application_id": application_id, "version": "1", "nsfw": False, "dm_permission": True}
        defaults = {"description": "", "default_member_permissions": None}
        return [
            own | defaults | _without_defaults(each) for each in reversed(self._discord.commands.values())
        ]

    async def _open_direct(self, body, _):
        user = await self._user(str(body["recipient_id"]))
        return self._discord.direct(self._discord.accounts[user["id"]]).json()

    def _channel(self, channel_id, needed):
        channel = self._discord.channels.get(channel_id)
        if channel is None or channel.deleted or (channel.parent and channel.parent.deleted):
            raise DiscordHttpError(404, 10003, "Unknown Channel")
        if not channel.permissions or (channel.server and not channel.server.available):
            raise DiscordHttpError(403, 50001, "Missing Access")
        if needed(channel) & ~channel.permissions:
            raise DiscordHttpError(403, 50013, "Missing Permissions")
        return channel

    async def _send(self, channel_id, body, uploads):
        attaching = world.ATTACH_FILES if uploads else 0
        channel = self._channel(
            channel_id, lambda to: (world.SEND_IN_THREADS if to.parent else world.SEND_MESSAGES) | attaching
        )
        if channel.recipient and not channel.recipient.takes_direct_messages:
            raise DiscordHttpError(403, 50007, "Cannot send messages to this user")
        if channel.locked:
            raise DiscordHttpError(403, 160005, "Thread is locked")
        if channel.archived:
            _require_room_for_thread(channel.server)
            channel.archived = False
        for earlier in channel.history:
            if body.get("enforce_nonce") and earlier.nonce == body["nonce"]:
                return earlier.json()
        return self._post(channel, body, uploads).json()

    def _message(self, channel_id, message_id):
        channel = self._channel(channel_id, lambda _: 0)
        if channel.archived:
            raise DiscordHttpError(400, 50083, "Thread is archived")
        for message in channel.history:
            if message.id == message_id:
                return _undeleted(message)
        raise DiscordHttpError(404, 10008, "Unknown Message")

    async def _edit_message(self, channel_id, message_id, body, uploads):
        message = self._message(channel_id, message_id)
        self._fill(message, body, uploads)
        self._discord.record(message)
        return message.json()

    async def _delete_message(self, channel_id, message_id):
        self._message(channel_id, message_id).deleted = True

    async def _open_thread(self, channel_id, message_id, body, _):
        parent = self._channel(channel_id, lambda _: world.CREATE_THREADS)
        self._require(limits.thread(body))
        if parent.parent or parent.recipient:
            self._violation(400, 50024, "Cannot execute action on this channel type")
        if message_id not in [message.id for message in parent.messages]:
            raise DiscordHttpError(404, 10008, "Unknown Message")
        if message_id in self._discord.channels:
            raise DiscordHttpError(400, 160004, "A thread has already been created for this message")
        _require_room_for_thread(parent.server)
        thread = self._discord.add(Channel(body["name"], parent.server, parent, id=message_id))
        await self._discord.gateway.dispatch("THREAD_CREATE", thread.json())
        return thread.json()

    async def _respond(self, _, token, body, uploads):
        exchange = self._discord.exchanges[token]
        kind, data = body["type"], body.get("data") or {}
        if exchange.response is not None:
            self._violation(400, 40060, "Interaction has already been acknowledged.")
        if self._discord.stopwatch.read() - exchange.sent > FIRST_RESPONSE:
            exchange.missed = True
            raise DiscordHttpError(404, 10062, "Unknown interaction")
        if kind not in _RESPONSES[exchange.kind]:
            self._require([f"response {kind} does not suit interaction {exchange.kind}"])
        if kind in (UPDATE, DEFER_UPDATE) and exchange.source is None:
            self._require(["there is no message to update"])
        if kind == MODAL:
            self._require(limits.modal(data))
            exchange.modal = data
        elif kind == SUGGEST:
            self._require(limits.choices(data["choices"]))
            exchange.suggestions = [(choice["name"], choice["value"]) for choice in data["choices"]]
        elif kind in (UPDATE, DEFER_UPDATE):
            exchange.original = exchange.source
            if kind == UPDATE:
                self._edit(exchange, data, uploads)
        else:
            exchange.original = self._reply(exchange, data, uploads, loading=kind == DEFER_REPLY)
        exchange.response = kind
        return {"interaction": {"id": exchange.id, "type": exchange.kind}}

    def _answered(self, token):
        exchange = self._discord.exchanges[token]
        if exchange.response is None:
            self._violation(404, 10015, "Unknown Webhook")
        if self._discord.stopwatch.read() - exchange.sent > TOKEN_LIFE:
            raise DiscordHttpError(401, 50027, "Invalid Webhook Token")
        return exchange

    async def _follow_up(self, _, token, body, uploads):
        exchange = self._answered(token)
        if exchange.original.loading:
            # The first follow-up only fills the deferred reply, whose privacy is already fixed.
            return self._edit(exchange, body, uploads).json()
        server = exchange.channel.server
        if server and not server.has_bot and len(set(exchange.touched)) > 5:
            self._violation(400, 40094, "This interaction has hit the maximum number of follow up messages")
        return self._reply(exchange, body, uploads).json()

    async def _edit_original(self, _, token, body, uploads):
        return self._edit(self._answered(token), body, uploads).json()

    async def _delete_original(self, _, token):
        _undeleted(self._answered(token).original).deleted = True

    def _reply(self, exchange, body, uploads, loading=False):
        reader = exchange.account if body.get("flags", 0) & world.EPHEMERAL else None
        message = self._post(exchange.channel, body, uploads, reader=reader, loading=loading)
        exchange.touched.append(message)
        return message

    def _edit(self, exchange, body, uploads):
        message = _undeleted(exchange.original)
        self._fill(message, body, uploads)
        message.loading = False
        exchange.touched.append(message)
        self._discord.record(message)
        return message

    def _post(self, channel, body, uploads, **state):
        message = PostedMessage(channel, self._discord.bot, nonce=body.get("nonce"), **state)
        if not message.loading:
            self._fill(message, body, uploads)
            message.ping(body.get("allowed_mentions"))
        channel.history.append(message)
        self._discord.record(message)
        return message

    def _fill(self, message, body, uploads):
        """Apply a request's body to a message. Fields that the body omits keep their values."""
        self._require(limits.message(body, uploads))
        if any(len(data) > self._discord.upload_limit for data in uploads):
            raise DiscordHttpError(413, 40005, "Request entity too large")
        if server := message.channel.server:
            for code, blocks in server.filters.items():
                if blocks(body.get("content") or "", uploads):
                    raise DiscordHttpError(*world.FILTERS[code])
        message.content = body.get("content", message.content) or ""
        message.rows = body.get("components", message.rows)
        if "attachments" in body:
            message.files = [self._keep(each, uploads[each["id"]]) for each in body["attachments"]]

    def _keep(self, described, data):
        url = self._discord.keep(data)
        return Attachment(described["filename"], described.get("description", ""), url, len(data))


def _without_defaults(item):
    kept = {name: value for name, value in item.items() if value is not False and value != []}
    if "default_member_permissions" in kept:
        kept["default_member_permissions"] = str(kept["default_member_permissions"])
    return kept | ({"options": list(map(_without_defaults, item["options"]))} if "options" in kept else {})


def _undeleted(message):
    if message.deleted:
        raise DiscordHttpError(404, 10008, "Unknown Message")
    return message


def _require_room_for_thread(server):
    if sum(not thread.archived for thread in server.threads) >= server.thread_limit:
        raise DiscordHttpError(400, 160006, "Maximum number of active threads reached")


async def _read(request):
    if request.content_type == "application/json":
        return await request.json(), []
    fields = [await part.read() async for part in await request.multipart()]
    return json.loads(fields[0]), [bytes(each) for each in fields[1:]]
