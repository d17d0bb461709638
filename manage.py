"""Set up and run Oddboard with nothing but Python: `python3 manage.py run|test|full|bench|transcripts`."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
OLDEST_NODE = 20
USAGE = """usage: python3 manage.py COMMAND

  run [ARGS]    start the bot; with ARGS, any other oddboard command: run check, run chat
  test [ARGS]   lint, check types and run the tests; ARGS go to pytest
  test --quick  only the tests that need no server, without those marked slow
  full [ARGS]   the same, with the long tests too
  bench [ARGS]  run the benchmarks
  transcripts   write the transcripts in tests/ again, after a change to what the bot says"""


def environment(folder: str, lock: str, *, project: bool = True) -> Path:
    """Return the Python of a virtual environment that holds a lock file, building it if it is out of date."""
    home = ROOT / folder
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    requirements = ROOT / "requirements" / lock
    wanted = requirements.read_bytes() + ((ROOT / "pyproject.toml").read_bytes() if project else b"")
    digest = hashlib.sha256(wanted + bytes(ROOT)).hexdigest()
    stamp = home / "installed"
    if python.exists() and stamp.exists() and stamp.read_text() == digest:
        return python
    print(f"Installing requirements/{lock} into {folder} ...", file=sys.stderr, flush=True)
    if not (python.exists() and stamp.exists()):
        venv.create(home, with_pip=True, symlinks=os.name != "nt")
    install = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*install, "--require-hashes", "-r", str(requirements)], check=True)
    if project:
        subprocess.run([*install, "--no-deps", "--editable", str(ROOT)], check=True)
    stamp.write_text(digest)
    return python


def synapse() -> Path:
    """The Python of the homeserver that the Matrix tests start."""
    return environment(".venv-synapse", "synapse.txt", project=False)


def js_sdk() -> Path:
    """The folder in which Node finds matrix-js-sdk, for the long tests. It is built if it is out of date."""
    node, npm = shutil.which("node"), shutil.which("npm")
    version = subprocess.check_output([node, "--version"], text=True) if node else "v0"
    if npm is None or int(version[1:].partition(".")[0]) < OLDEST_NODE:
        raise RuntimeError(
            f"The test with matrix-js-sdk needs Node.js {OLDEST_NODE} or newer, and npm, on PATH."
        )
    home, source = ROOT / ".venv-js", ROOT / "requirements" / "js"
    digest = hashlib.sha256((source / "package-lock.json").read_bytes()).hexdigest()
    stamp = home / "installed"
    if not (stamp.exists() and stamp.read_text() == digest):
        print("Installing requirements/js into .venv-js ...", file=sys.stderr, flush=True)
        shutil.copytree(source, home, dirs_exist_ok=True)
        quietly = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"]
        subprocess.run([npm, "ci", "--ignore-scripts", *quietly], cwd=home, check=True)
        stamp.write_text(digest)
    return home


def run(arguments: list[str]) -> int:
    python = str(environment(".venv-run", "run.txt"))
    command = [python, "-m", "bot", *(arguments or ["run", "--or-chat"])]
    if os.name == "nt":
        return subprocess.call(command)
    os.execv(python, command)


def test(arguments: list[str]) -> int:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each process that a test starts compiles all again.
    if "--quick" in arguments:
        pytest = str(environment(".venv", "test.txt").parent / "pytest")
        others = [each for each in arguments if each != "--quick"]
        return subprocess.call(
            [pytest, "-n", "2", "--dist", "worksteal", "-m", "not (full or server or slow)", *others],
            cwd=ROOT,
        )
    with ThreadPoolExecutor() as installs:
        homeserver = installs.submit(synapse)
        tools = environment(".venv", "test.txt").parent
        homeserver.result()
    # The tests would compile the engine themselves, but this way it happens while the linters run.
    compiling = subprocess.Popen([str(tools / "python"), "-m", "engine.loading"], cwd=ROOT)
    steps = [
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "."],
        ["mypy"],
        ["lint-imports"],
    ]
    results = [subprocess.call([str(tools / tool), *rest], cwd=ROOT) for tool, *rest in steps]
    results.append(compiling.wait())
    results.append(
        subprocess.call([str(tools / "pytest"), "-n", "2", "--dist", "loadgroup", *arguments], cwd=ROOT)
    )
    return int(any(results))


def full(arguments: list[str]) -> int:
    return test(["-m", "", *arguments])


def bench(arguments: list[str]) -> int:
    return subprocess.call([str(environment(".venv", "test.txt")), "-m", "benchmarks", *arguments], cwd=ROOT)


def transcripts(arguments: list[str]) -> int:
    python = str(environment(".venv", "test.txt"))
    return subprocess.call([python, "-m", "tests.transcripts.transcribe"], cwd=ROOT)


def main(arguments: list[str]) -> int:
    commands = {"run": run, "test": test, "full": full, "bench": bench, "transcripts": transcripts}
    if not arguments or arguments[0] not in commands:
        print(USAGE, file=sys.stderr)
        return 2
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets first
        print("Oddboard needs Python 3.11 or newer. Run this script with one.", file=sys.stderr)
        return 1
    try:
        return commands[arguments[0]](arguments[1:])
    except subprocess.CalledProcessError:
        print("The set-up failed; the reason is above. Run the command again to go on.", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
