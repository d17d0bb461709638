"""Draws scenes as PNG pictures and games as GIF animations. Everything here is thread-safe."""

from render.animation import gif
from render.graph import ChancesGraph, graph_png
from render.picture import png
from render.scene import LegendRow, Scene, Style
from render.themes import THEMES

__all__ = ["THEMES", "ChancesGraph", "LegendRow", "Scene", "Style", "gif", "graph_png", "png"]
