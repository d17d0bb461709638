"""The gallery in the docs."""

import pytest

from docs import generate_gallery
from rules import ActionKind, ReachKind
from tests.support.picture_reader import read_board

EXHIBITS = [exhibit for exhibits in generate_gallery.sections().values() for exhibit in exhibits]


def test_the_gallery_shows_every_kind_of_mark():
    scenes = [exhibit.scene for exhibit in EXHIBITS]
    assert {action.kind for scene in scenes for action in scene.actions} == set(ActionKind)
    assert {reach.kind for scene in scenes for reach in scene.reach} == set(ReachKind)
    assert any(check.via for scene in scenes for check in scene.diagram.checks)


def test_the_page_is_up_to_date():
    assert (generate_gallery.DOCS / "gallery.md").read_text(encoding="utf-8") == generate_gallery.page()


@pytest.mark.parametrize("every", [7, pytest.param(1, marks=pytest.mark.full)])
def test_no_mark_hides_a_piece_in_a_published_picture(every):
    for name, _, scene in EXHIBITS[::every]:
        published = (generate_gallery.DOCS / generate_gallery.FOLDER / f"{name}.png").read_bytes()
        assert read_board(published, scene.diagram.variant, scene.style.flip) == dict(scene.diagram.pieces), (
            name
        )
