"""An SVG of ratios: a row for each kind of work, a dot for each workload, and a bar at their geometric mean."""

from html import escape
from math import log2
from statistics import geometric_mean

LEFT, OCTAVE, ROW, TOP = 110, 70, 34, 44
LOWEST, HIGHEST = -4, 5  # powers of two


def _x(ratio):
    return round(LEFT + OCTAVE * (min(max(log2(ratio), LOWEST), HIGHEST) - LOWEST), 1)


def draw(rows, title):
    width, bottom = _x(2**HIGHEST) + 30, TOP + ROW * len(rows)
    shapes = [f'<rect width="100%" height="100%" fill="white"/><text x="{LEFT}" y="22">{escape(title)}</text>']
    for ratio in (2**power for power in range(LOWEST, HIGHEST + 1)):
        shapes += [
            f'<path d="M{_x(ratio)} {TOP - 8}V{bottom}" stroke="{"#333" if ratio == 1 else "#ddd"}"/>',
            f'<text x="{_x(ratio)}" y="{bottom + 18}" text-anchor="middle">{ratio:g}×</text>',
        ]
    for place, (name, ratios) in enumerate(rows.items()):
        y = TOP + ROW * place + ROW // 2
        shapes.append(f'<text x="{LEFT - 14}" y="{y + 4}" text-anchor="end">{escape(name)}</text>')
        shapes += [
            f'<circle cx="{_x(ratio)}" cy="{y}" r="5" fill="{"#0072b2" if ratio >= 1 else "#d55e00"}" opacity=".55"/>'
            for ratio in ratios
        ]
        if ratios:
            shapes.append(f'<path d="M{_x(geometric_mean(ratios))} {y - 12}v24" stroke="black" stroke-width="3"/>')
    size = f'width="{width}" height="{bottom + 30}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
            *shapes,
            "</svg>\n",
        ]
    )
