"""A grouped bar chart as SVG."""

COLOURS = ["#0072b2", "#e69f00", "#999999"]
WIDTH, LABELS, BAR, TOP = 640, 130, 14, 62


def text(x: float, y: float, words: object, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{words}</text>'


def box(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{BAR - 2}" fill="{colour}"/>'


def bars(title: str, groups: dict[str, dict[str, int]]) -> str:
    """Every group has the same series."""
    series = list(next(iter(groups.values())))
    scale = (WIDTH - LABELS - 50) / max(1, *(value for group in groups.values() for value in group.values()))
    shapes, y = [text(LABELS, 22, title, ' font-weight="bold"')], TOP
    for n, name in enumerate(series):
        shapes += [box(LABELS + 150 * n, 34, BAR, COLOURS[n]), text(LABELS + 150 * n + BAR + 5, 44, name)]
    for label, group in groups.items():
        shapes.append(text(LABELS - 10, y + BAR * len(series) / 2 + 3, label, ' text-anchor="end"'))
        for colour, value in zip(COLOURS, group.values(), strict=True):
            shapes += [box(LABELS, y, value * scale, colour), text(LABELS + value * scale + 5, y + 10, value)]
            y += BAR
        y += BAR
    size = f'width="{WIDTH}" height="{y}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, f"<title>{title}</title>", f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])
