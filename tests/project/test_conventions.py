"""Conventions of the code that ruff and import-linter cannot hold."""

import ast
import re
from collections import defaultdict

from tests.support.paths import ROOT

PACKAGES = ("benchmarks", "bot", "club", "docs", "engine", "render", "rules", "storage", "tests")
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for package in PACKAGES
    for path in (ROOT / package).rglob("*.py")
}


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path, source in SOURCES.items():
        for name in re.findall(r"^ *class _?(\w+)[(:]", source, re.MULTILINE):
            homes[name].append(path)
    assert "Game" in homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_no_test_imports_or_patches_a_private_name():
    found = []
    for path in (path for path in SOURCES if path.startswith("tests/")):
        for node in ast.walk(ast.parse(SOURCES[path])):
            if isinstance(node, ast.ImportFrom):
                found += [(path, each.name) for each in node.names]
            elif isinstance(node, ast.Call) and re.search("(attr|patch|object)$", ast.unparse(node.func)):
                texts = [each.value for each in node.args[:2] if isinstance(each, ast.Constant)]
                found += [(path, str(text).rpartition(".")[2]) for text in texts]
    assert found
    assert [(path, name) for path, name in found if re.match("_[^_]", name)] == []
