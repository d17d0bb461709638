"""Draws scenes as PNG pictures and games as GIF animations. Everything here is thread-safe."""

from render.animation import gif
from render.graph import ChancesGraph, graph_png
from render.picture import png
from render.rating_graph import RatingGraph, rating_png
from render.scene import LegendRow, Scene, Style
from render.themes import INKS, THEMES

__all__ = [
    "INKS",
    "THEMES",
    "ChancesGraph",
    "LegendRow",
    "RatingGraph",
    "Scene",
    "Style",
    "gif",
    "graph_png",
    "png",
    "rating_png",
]
