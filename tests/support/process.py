"""`oddboard` as a process of its own, on the Discord stand-in, a test homeserver, or both."""

import asyncio
import os
import socket
import sys

import aiohttp

from tests.support.paths import ROOT

PATIENCE = 120
SETTINGS = ("DISCORD_", "MATRIX_", "ODDBOARD_")


class BotProcess:
    """It keeps its data in `folder`. Leaving an `async with` block kills it if it still runs."""

    def __init__(self, folder, discord=None, matrix=None):
        self.database = folder / "oddboard.db"
        self.settings = {"ODDBOARD_DB": str(self.database), "ODDBOARD_HEALTH": str(_free_port())}
        self._folder = folder
        self._output = folder / "output"
        self._module = ["bot"]
        self._process = None
        if discord:
            discord.in_process = False
            self.settings["DISCORD_TOKEN"] = discord.token
            self._module = ["tests.support.discord.standin.launcher", discord.url]
        if matrix:
            self.settings |= {
                "MATRIX_HOMESERVER": matrix.homeserver,
                "MATRIX_USER": matrix.user,
                "MATRIX_PASSWORD": matrix.password,
            }
        folder.mkdir(exist_ok=True)
        self._output.touch()

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.kill()

    @property
    def pid(self):
        return self._process.pid

    @property
    def log(self):
        """All that every `run` has written."""
        return self._output.read_text(encoding="utf-8")

    async def launch(self):
        """Begin `oddboard run`, and wait for nothing."""
        with self._output.open("ab") as output:
            self._process = await self._spawn(["run"], output)

    async def start(self, **states):
        """Begin `oddboard run`, and wait until it is healthy, or until each platform has the state given."""
        starts = self.log.count(" Serving ")
        await self.launch()
        await self._until(lambda: asyncio.sleep(0, self.log.count(" Serving ") > starts))
        await self.reaches(**states)

    async def reaches(self, **states):
        async def reached():
            _, report = await self.health()
            return report["platforms"] == states if states else report["ok"]

        await self._until(reached)

    async def health(self):
        """The health endpoint's status and report."""
        url = f"http://127.0.0.1:{self.settings['ODDBOARD_HEALTH']}/health"
        async with aiohttp.request("GET", url) as response:
            return response.status, await response.json()

    async def kill(self):
        if self._process and self._process.returncode is None:
            self._process.kill()
            await self._process.wait()

    async def terminate(self):
        """Send SIGTERM, and return the exit status."""
        self._process.terminate()
        return await self.exit_status()

    async def exit_status(self):
        async with asyncio.timeout(PATIENCE):
            return await self._process.wait()

    async def command(self, *arguments, **settings):
        """Another `oddboard` command under the same settings, but for these: its exit status and output."""
        process = await self._spawn(arguments, asyncio.subprocess.PIPE, **settings)
        output, _ = await process.communicate()
        return process.returncode, output.decode()

    async def _spawn(self, arguments, output, **settings):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", *self._module, *arguments),
            cwd=self._folder,
            env=inherited | {"PYTHONPATH": str(ROOT)} | self.settings | settings,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=output,
            stderr=asyncio.subprocess.STDOUT,
        )

    async def _until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not await condition():
                assert self._process.returncode is None, self.log
                await asyncio.sleep(0.02)


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
