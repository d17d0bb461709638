import io
import json
import re
import subprocess
import sys

import pytest
from PIL import Image

from docs import generate_commands, generate_readme_picture
from tests.support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TITLE_HEIGHT = 60


def test_the_command_reference_is_up_to_date():
    assert generate_commands.PAGE.read_text("utf-8") == generate_commands.page()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_to_a_heading_finds_it(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text("utf-8"))
    assert [link for link in links if link[1] not in anchors(page.parent / (link[0] or page.name))] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_readme_shows_the_bots_real_reply_and_picture(tmp_path):
    example = generate_readme_picture.play_example(tmp_path)
    readme = PAGES[0].read_text("utf-8")
    shown_id = re.search(r"^> .* (\w+) · ", readme, re.MULTILINE)[1]
    assert f"\n\n{example.quote.replace(example.game_id, shown_id)}\n" in readme
    assert below_title(generate_readme_picture.PICTURE.read_bytes()) == below_title(example.picture)


def below_title(png):
    """The title shows the game's id, which is random."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    return picture.crop((0, TITLE_HEIGHT, *picture.size))


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("name", ["README.md", "docs/playing.md", "docs/terminal.md"])
def test_the_chat_examples_work_as_written(name, tmp_path):
    scripts = re.findall(r"```chat\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)
    assert scripts
    for number, script in enumerate(scripts):
        command = [
            sys.executable,
            "-m",
            "bot",
            "chat",
            "--json",
            "--now",
            "2027-01-01",
            "--db",
            f"{number}.db",
        ]
        printed = subprocess.run(
            command, cwd=tmp_path, input=script, capture_output=True, text=True, check=True
        )
        assert {json.loads(line)["ok"] for line in printed.stdout.splitlines()} == {True}, printed.stdout
