"""A player whose client is matrix-js-sdk, Element's library, set to exclude devices that are not signed."""

import asyncio
import base64
import json
from contextlib import asynccontextmanager
from pathlib import Path

import manage
from tests.support.matrix.players import PATIENCE, Heard, MatrixPlayer

SCRIPT = Path(__file__).with_suffix(".mjs")
LONGEST_LINE = 2**22


class JsPlayer:
    """Has the methods of `MatrixPlayer` that `MatrixTable` needs."""

    next_message = MatrixPlayer.next_message
    with_words = MatrixPlayer.with_words

    def __init__(self, process, user_id, bot_id):
        self.id, self.bot_id = user_id, bot_id
        self.heard, self._unread = [], []
        self._process = process
        self._answers = asyncio.Queue()

    async def listen(self):
        async for line in self._process.stdout:
            if "heard" in (report := json.loads(line)):
                self.heard.append(heard := Heard(**report["heard"]))
                self._unread.append(heard)
            else:
                self._answers.put_nowait(report)
        self._answers.put_nowait({"error": "Node has ended. Its output is in the test's folder."})

    async def order(self, *words):
        self._process.stdin.write(json.dumps(words).encode() + b"\n")
        async with asyncio.timeout(PATIENCE):
            answer = await self._answers.get()
        assert "error" not in answer, answer["error"]
        return answer["result"]

    async def say(self, room, text):
        return await self.order("send", room, "m.room.message", {"msgtype": "m.text", "body": text})

    async def react(self, room, event_id, key):
        link = {"rel_type": "m.annotation", "event_id": event_id, "key": key}
        return await self.order("send", room, "m.reaction", {"m.relates_to": link})

    async def download(self, heard):
        return base64.b64decode(await self.order("download", heard.content["file"]))


@asynccontextmanager
async def js_player(homeserver, name, bot_id, folder):
    home, account = await asyncio.to_thread(manage.js_sdk), await homeserver.register(name)
    # Given as text, the script finds its imports from the working folder.
    command = ["node", "--input-type=module", "--eval", SCRIPT.read_text()]
    pipe = asyncio.subprocess.PIPE
    with (folder / f"{name}.log").open("w") as output:
        process = await asyncio.create_subprocess_exec(
            *command, cwd=home, stdin=pipe, stdout=pipe, stderr=output, limit=LONGEST_LINE
        )
    player = JsPlayer(process, account["user_id"], bot_id)
    listening = asyncio.create_task(player.listen())
    try:
        await player.order("start", homeserver.url, account, bot_id)
        yield player
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
        await listening
