import json
import re
import subprocess
import sys

import pytest

from docs import generate_commands
from tests.support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_command_reference_is_up_to_date():
    assert generate_commands.PAGE.read_text("utf-8") == generate_commands.page()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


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
