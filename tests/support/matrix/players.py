"""People on the test homeserver, each with a plain nio client that shares no code with the bot."""

import asyncio
import html
from dataclasses import dataclass, replace
from urllib.parse import quote
from uuid import uuid4

import nio
from nio.crypto import DeviceStore, GroupSessionStore, SessionStore, decrypt_attachment

PATIENCE = 60
NOTHING = {"not_types": ["*"]}
ENCRYPTION = {"type": "m.room.encryption", "state_key": "", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}


async def until(condition):
    """Wait for `condition()` to be true, and return its value."""
    for _ in range(PATIENCE * 100):
        if value := condition():
            return value
        await asyncio.sleep(0.01)
    raise TimeoutError("the condition never came true")


class _NoStore:
    """Keeps no keys on disk. nio's stores cannot be used from two threads, and the bot has the other."""

    def __init__(self, *_):
        self.load_sessions = SessionStore
        self.load_inbound_group_sessions = GroupSessionStore
        self.load_device_keys = DeviceStore
        self.load_outgoing_key_requests = dict
        self.load_encrypted_rooms = set

    def __getattr__(self, name):
        return lambda *_: None


@dataclass
class Heard:
    """One event from the bot, decrypted if it could be."""

    id: str
    room: str
    content: dict
    encrypted: bool
    words: "Heard | None" = None
    """The text event that came after this picture or file, where a test has waited for that."""

    @property
    def text(self):
        return (self.words or self).content.get("body", "").replace("\N{WORD JOINER}", "")

    @property
    def html(self):
        return (self.words or self).content["formatted_body"]

    @property
    def kind(self):
        return self.content["msgtype"]

    @property
    def mentions(self):
        return (self.words or self).content["m.mentions"].get("user_ids", [])

    @property
    def thread(self):
        link = self.content.get("m.relates_to", {})
        return link["event_id"] if link.get("rel_type") == "m.thread" else None

    @property
    def reply_to(self):
        link = self.content.get("m.relates_to", {})
        return None if link.get("is_falling_back") else link.get("m.in_reply_to", {}).get("event_id")


class MatrixPlayer:
    """Accepts every invitation unless `joins` is false, and keeps all that the bot says in `heard`."""

    def __init__(self, homeserver, account, bot_id):
        self.id = account["user_id"]
        self.bot_id = bot_id
        self.joins = True
        self.heard = []
        self.reactions = []
        """The bot's reactions, each as its target and its emoji."""
        self._unread = []
        self._homeserver = homeserver
        self._syncing = None
        config = nio.AsyncClientConfig(store=_NoStore)
        self.client = nio.AsyncClient(homeserver.url, store_path="unused", config=config)
        self.client.restore_login(self.id, account["device_id"], account["access_token"])
        self.client.add_event_callback(self._hear, (nio.RoomMessage, nio.MegolmEvent))
        self.client.add_event_callback(self._see_reaction, nio.ReactionEvent)
        self.client.add_event_callback(self._invited, nio.InviteMemberEvent)

    async def start(self):
        await self.client.keys_upload()
        room = {"timeline": {"limit": 500}, "ephemeral": NOTHING, "account_data": NOTHING}
        wanted = {"room": room, "account_data": NOTHING, "presence": NOTHING}
        self._syncing = asyncio.create_task(self.client.sync_forever(30_000, wanted))

    async def stop(self):
        self._syncing.cancel()
        await asyncio.gather(self._syncing, return_exceptions=True)
        await self.client.close()

    async def call(self, method, *segments, body=None):
        path = "/_matrix/client/v3/" + "/".join(quote(each, safe="") for each in segments)
        return await self._homeserver.call(method, path, body, self.client.access_token)

    async def create_room(self, *others, encrypted=False, direct=False, with_bot=True):
        """A room that the others and the bot have joined. The bot's introduction counts as read."""
        body = {"invite": [each.id for each in others], "is_direct": direct}
        body["invite"] += [self.bot_id] if with_bot else []
        body["initial_state"] = [ENCRYPTION] if encrypted else []
        room = (await self.call("POST", "createRoom", body=body))["room_id"]
        for player in (self, *others):
            await player.sees_join(room, self.id, *(each.id for each in others))
            if with_bot:
                await player.next_message(room)
        return room

    async def sees_join(self, room, *user_ids):
        def joined():
            known = self.client.rooms.get(room)
            return known and known.users.keys() - known.invited_users.keys() >= set(user_ids)

        await until(joined)

    async def meets_new_bot_device(self, room, old):
        """Wait for a device of the bot's that is not in `old`. Synapse shows it before its one-time keys."""
        [device] = await until(lambda: self.client.room_devices(room)[self.bot_id].keys() - old)
        signatures = {}
        # The bot cross-signs a device only once all its keys are uploaded.
        while len(signatures) < 2:
            keys = await self.call("POST", "keys", "query", body={"device_keys": {self.bot_id: [device]}})
            signatures = keys["device_keys"][self.bot_id][device]["signatures"][self.bot_id]

    async def say(self, room, text, *, reply_to=None, thread=None, pills=None, **more):
        """Send text as a client would, and return its id. `pills` maps words of the text to user ids."""
        content = {"msgtype": "m.text", "body": text, **more}
        if pills:
            markup = html.escape(text)
            for label, user_id in pills.items():
                shown = html.escape(label)
                markup = markup.replace(shown, f'<a href="https://matrix.to/#/{user_id}">{shown}</a>')
            content |= {"format": "org.matrix.custom.html", "formatted_body": markup}
        if reply_to or thread:
            content["m.relates_to"] = {"m.in_reply_to": {"event_id": reply_to or thread}}
        if thread:
            content["m.relates_to"] |= {
                "rel_type": "m.thread",
                "event_id": thread,
                "is_falling_back": not reply_to,
            }
        sent = await self.client.room_send(room, "m.room.message", content, ignore_unverified_devices=True)
        assert isinstance(sent, nio.RoomSendResponse), sent
        return sent.event_id

    async def react(self, room, event_id, emoji):
        link = {"rel_type": "m.annotation", "event_id": event_id, "key": emoji}
        await self.call("PUT", "rooms", room, "send", "m.reaction", uuid4().hex, body={"m.relates_to": link})

    async def say_without_key(self, room, text, **how):
        """Encrypt with a new key that nobody is sent."""
        self.client.olm.create_outbound_group_session(room)
        self.client.olm.outbound_group_sessions[room].shared = True
        return await self.say(room, text, **how)

    async def next_message(self, room=None, *, containing="", where=lambda heard: True):
        """The bot's first unread message that fits. Earlier ones in the same room then count as read."""

        def fits(heard):
            return room in (None, heard.room) and containing in heard.text and where(heard)

        try:
            found = await until(lambda: next(filter(fits, self._unread), None))
        except TimeoutError:
            raise AssertionError(f"No such message. Unread: {[each.text for each in self._unread]}") from None
        passed = self._unread[: self._unread.index(found) + 1]
        self._unread = [each for each in self._unread if each.room != found.room or each not in passed]
        return found

    async def ask(self, room, text, **how):
        """Say something, and return the bot's reply to it."""
        event_id = await self.say(room, text, **how)
        return await self.next_message(room, where=lambda heard: heard.reply_to == event_id)

    async def with_words(self, picture):
        """The picture, with the text that follows it."""
        return replace(
            picture,
            words=await self.next_message(picture.room, where=lambda heard: "filename" not in heard.content),
        )

    async def ask_for_picture(self, room, text, **how):
        return await self.with_words(await self.ask(room, text, **how))

    async def download(self, heard):
        file = heard.content.get("file")
        data = (await self.client.download(file["url"] if file else heard.content["url"])).body
        return (
            decrypt_attachment(data, file["key"]["k"], file["hashes"]["sha256"], file["iv"]) if file else data
        )

    async def rename(self, room, name):
        body = {"membership": "join", "displayname": name}
        await self.call("PUT", "rooms", room, "state", "m.room.member", self.id, body=body)

    async def set_power(self, room, **changes):
        levels = await self.call("GET", "rooms", room, "state", "m.room.power_levels")
        await self.call("PUT", "rooms", room, "state", "m.room.power_levels", body=levels | changes)

    async def invite(self, room, user_id):
        await self.call("POST", "rooms", room, "invite", body={"user_id": user_id})

    async def _hear(self, room, event):
        if event.sender == self.bot_id and all(each.id != event.event_id for each in self.heard):
            heard = Heard(event.event_id, room.room_id, event.source["content"], event.decrypted)
            self.heard.append(heard)
            self._unread.append(heard)

    async def _see_reaction(self, room, event):
        if event.sender == self.bot_id:
            self.reactions.append((event.reacts_to, event.key))

    async def _invited(self, room, event):
        if self.joins and event.state_key == self.id:
            await self.client.join(room.room_id)
