"""What lies on each player's side of the board: their conkers, name, turn, losses and lead."""

from collections import Counter
from typing import NamedTuple

from PIL import Image

from render import art, palette, sprites, text
from render.cache import cached
from render.layout import Layout
from render.pen import CENTRE, Pen, paint, rounded
from render.scene import Scene
from render.sprites import Figure
from rules import Color, Token, Variant
from rules.text import counted

_STRIP_HEIGHT = 46
_TOKEN_BAND_HEIGHT, _TOKEN_SIZE, _REMINDER_SIZE = 48, 44, 30
_NAME_FONT, _SMALL_FONT = 23, 18
_GAP = 8
_LOSS_SIZE = 36
_MOST_FOR_LOSSES = 0.56
"""The largest share of the board's width that the lost pieces may take."""


class PlayerStrip(NamedTuple):
    color: Color
    name: str
    status: str = ""
    in_check: bool = False
    losses: tuple[tuple[Figure, int], ...] = ()
    lead: float = 0


def player_strip(scene: Scene, color: Color) -> PlayerStrip:
    diagram, kinds = scene.diagram, scene.diagram.variant.kinds
    name = scene.names[color is Color.BLACK][: text.MAX_CHARACTERS] if scene.names else ""
    shown = PlayerStrip(color, name if name.strip() else color.label)
    if diagram.turn is color and scene.shows_turn and not scene.banner:
        checked = any(diagram.pieces[check.king].color is color for check in diagram.checks)
        shown = shown._replace(status="in check" if checked else "to move", in_check=checked)
    if scene.lost is None:
        return shown
    counts = Counter(piece.letter for piece in scene.lost if piece.color is color)
    by_value = sorted(counts, key=lambda letter: (-kinds[letter].value, letter))
    balance = sum(kinds[p.letter].value * (1 if p.color is color else -1) for p in diagram.pieces.values())
    return shown._replace(
        losses=tuple((Figure(color, kinds[letter].art), counts[letter]) for letter in by_value),
        lead=max(0, round(balance, 1)),
    )


@cached
def draw_strip(layout: Layout, shown: PlayerStrip) -> Image.Image:
    image = Image.new("RGB", (layout.width, layout.px(_STRIP_HEIGHT)), layout.theme.frame)
    gap, middle = layout.px(_GAP), image.height // 2
    right = layout.right
    if shown.losses:
        tray = _tray(layout, shown.losses)
        right -= tray.width
        image.paste(tray, (right, (image.height - tray.height) // 2))
    swatch = _swatch(shown.color, layout.px(24))
    image.paste(swatch, (layout.margin, middle - swatch.height // 2), swatch)
    chips = []
    if shown.lead:
        chips.append(_chip(layout, f"+{shown.lead:g}", layout.theme.panel, art.WHITE_BODY))
    if shown.status:
        colours = (layout.theme.danger, art.WHITE_BODY) if shown.in_check else (art.ACCENT, art.INK)
        chips.append(_chip(layout, shown.status, *colours))
    x = layout.margin + swatch.width + gap
    room = right - x - sum(chip.width + gap for chip in chips) - gap
    font_size = layout.px(_NAME_FONT)
    width = text.draw(image, (x, middle), shown.name, font_size, art.WHITE_BODY, bold=True, max_width=room)
    x += round(width)
    for chip in chips:
        image.paste(chip, (x + gap, middle - chip.height // 2))
        x += gap + chip.width
    return palette.indexed(layout.theme, image)


@cached
def _swatch(color: Color, size: int) -> Image.Image:
    colour = art.WHITE_BODY if color is Color.WHITE else art.INK
    return paint(lambda pen: pen.disc(CENTRE, 0.4), (size, size), size, colour, rim=0.08)


@cached
def _chip(layout: Layout, label: str, background: art.Colour, ink: art.Colour) -> Image.Image:
    font_size, height = layout.px(_SMALL_FONT), layout.px(28)
    width = round(text.width(label, font_size, bold=True)) + layout.px(18)
    chip = Image.new("RGB", (width, height), layout.theme.frame)
    rounded(chip, (0, 0, width, height), height // 2, background)
    text.draw(chip, (width / 2, height / 2), label, font_size, ink, bold=True, align="centre")
    return chip


@cached
def _tray(layout: Layout, losses: tuple[tuple[Figure, int], ...]) -> Image.Image:
    """The lost pieces: each kind once, with a count. With many kinds they are drawn smaller."""
    theme, padding, height = layout.theme, layout.px(5), layout.px(_LOSS_SIZE + 2)
    label_size = layout.px(_SMALL_FONT - 2)
    left = round(text.width("lost", label_size)) + padding
    # In piece widths: a piece, and room for each digit of its count.
    widths = [1 + (0.32 * len(str(count)) if count > 1 else 0) for _, count in losses]
    room = layout.board_width * _MOST_FOR_LOSSES - left - 2 * padding
    size = min(layout.px(_LOSS_SIZE), int(room / sum(widths)))
    tray = Image.new("RGB", (left + 2 * padding + round(size * sum(widths)), height), theme.frame)
    text.draw(tray, (0, height / 2), "lost", label_size, theme.muted)
    rounded(tray, (left, 0, tray.width - left, height), layout.px(7), theme.plain[0])
    x = float(left + padding)
    for (shown, count), width in zip(losses, widths, strict=True):
        sprite = sprites.sprite(shown, size)
        tray.paste(sprite, (round(x), (height - size) // 2), sprite)
        if count > 1:
            at = (x + size * 0.92, height * 0.56)
            text.draw(tray, at, str(count), round(size * 0.55), art.INK, bold=True)
        x += size * width
    return tray


def _empty_place(pen: Pen) -> None:
    for start in range(0, 360, 45):
        pen.ring(CENTRE, 0.38, 0.05, start, start + 24)


@cached
def draw_tokens(layout: Layout, variant: Variant, tokens: tuple[Token, ...]) -> Image.Image:
    """One side's conkers, each in line with its square; a spent one leaves a dotted outline."""
    theme, size = layout.theme, layout.px(_TOKEN_SIZE)
    image = Image.new("RGB", (layout.width, layout.px(_TOKEN_BAND_HEIGHT)), theme.frame)
    lefts = [layout.corner(token.behind)[0] for token in tokens]
    start, end = min(lefts), max(lefts) + layout.square
    rounded(image, (start, 0, end - start, image.height), layout.px(12), theme.plain[0])
    gone = paint(_empty_place, (size, size), size, theme.plain[1])
    for token, left in zip(tokens, lefts, strict=True):
        # The piece that starts on that square shows whose conker it is, long after the piece has left.
        owner = variant.kinds[variant.position().diagram.pieces[token.behind].letter]
        reminder = sprites.sprite(Figure(token.color, owner.art), layout.px(_REMINDER_SIZE))
        image.paste(reminder, (left + layout.px(3), (image.height - reminder.height) // 2), reminder)
        mark = sprites.master(sprites.CONKER, size) if token.held else gone
        image.paste(mark, (left + layout.square - size - layout.px(5), (image.height - size) // 2), mark)
    held = sum(token.held for token in tokens)
    label = f"{counted(held, variant.token_name)} left" if held else f"no {variant.token_name}s left"
    on_the_right = start > layout.right - end
    at = (start - layout.px(10) if on_the_right else end + layout.px(10), image.height / 2)
    align: text.Align = "right" if on_the_right else "left"
    text.draw(image, at, label, layout.px(_SMALL_FONT), theme.muted, align=align)
    return palette.indexed(theme, image)
