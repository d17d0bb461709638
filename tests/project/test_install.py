"""Each way of installing gives a bot that works away from the checkout, with its artwork and migrations."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from rules import VARIANTS
from tests.support.discord.standin.server import Discord
from tests.support.paths import ROOT
from tests.support.process import BotProcess

pytestmark = pytest.mark.slow

SCRIPT = "Zoë 猫: /play europan computer color=black level=1\n/rules super cyclops\n"
WITHOUT_COMPILING = "Zoë 猫: /play europan solo\n/move e4\n/rules super cyclops\n"


def run(*command, cwd, **more):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, **more)
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_plays(home, folder, script=SCRIPT):
    """Returns what the chat wrote to standard error."""
    assert run(home / "bin/python", "-c", "import bot; print(bot.__file__)", cwd=folder).startswith(str(home))
    assert len(list(home.glob("lib/*/site-packages/engine/tuned/*.json"))) == len(VARIANTS)
    chat = [home / "bin/oddboard", "chat", "--json"]
    settings = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    done = subprocess.run(
        chat, cwd=folder, input=script, env=settings, capture_output=True, text=True, check=True
    )
    lines = done.stdout.splitlines()
    pictures = [(folder / name).read_bytes() for line in lines for name in json.loads(line)["files"]]
    assert [picture[:4] for picture in pictures] == [b"\x89PNG"] * 3
    return done.stderr


def assert_compiles_and_plays(home, folder):
    assert assert_plays(home, folder).count("being compiled") == 1
    assert any(folder.glob("cache/oddboard/*/*/complete"))


def test_the_wheel(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    venv.create(home := tmp_path / "home")
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python"]
    run(*pip, "install", "--no-index", "--no-deps", *tmp_path.glob("*.whl"), cwd=tmp_path)
    # The libraries are lent from here. A folder named in a .pth file does not bring its editable installs.
    (next(home.glob("lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    assert_plays(home, tmp_path, WITHOUT_COMPILING)


@pytest.mark.full
@pytest.mark.timeout(1200)
def test_pip_install_from_git(tmp_path):
    venv.create(home := tmp_path / "home", with_pip=True)
    run(home / "bin/pip", "install", f"git+{ROOT.as_uri()}", cwd=tmp_path)
    assert_compiles_and_plays(home, tmp_path)


@pytest.mark.full
@pytest.mark.timeout(1200)
def test_the_steps_of_the_dockerfiles_build_stage(tmp_path):
    source, home = tmp_path / "src", tmp_path / "home"
    for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    shutil.copy(source / "requirements/run.txt", source)
    stage = (ROOT / "Dockerfile").read_text().replace("\\\n", "").split("\nFROM")[0]
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    for step in re.findall(r"^RUN (.+)", stage, re.MULTILINE):
        run("sh", "-c", step.replace("/opt/oddboard", str(home)), cwd=source, env=os.environ | {"PATH": path})
    shutil.rmtree(source)
    assert_compiles_and_plays(home, tmp_path)


async def test_the_containers_health_check_follows_the_bot(tmp_path):
    async def healthy(bot):
        probe = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "bot.hosting.healthcheck", env=bot.settings, cwd=tmp_path
        )
        return await probe.wait() == 0

    async with Discord().listening() as discord, BotProcess(tmp_path, discord) as bot:
        await bot.start()
        assert await healthy(bot)
        discord.down = True
        await discord.gateway.drop()
        await bot.reaches(discord="down")
        assert not await healthy(bot)
        assert await bot.terminate() == 0
        assert not await healthy(bot)
