#!/usr/bin/env python3
"""Draws the rows of `run.py --json` that have a baseline, as bars of how many times faster Treadle is.

The README's chart:
  bench/chart.py docs/pictures/speed.svg --baseline scikit-learn figures.json
"""

import argparse
import json
from pathlib import Path

import matplotlib.pyplot as plt

INK, BAR = "#24292f", "#2a78b5"


def rows_of(path: Path) -> list[tuple[str, float, str]]:
    """Each one's title, ratio and times."""
    rows = []
    for row in json.loads(path.read_text())["rows"]:
        found = row["measurement"]
        if found and found["baseline"]:
            times = "{figure:.3g} {unit} against {baseline:.3g} {unit}".format(**found)
            rows.append((row["title"], found["baseline"] / found["figure"], times))
    return rows


def draw(rows: list[tuple[str, float, str]], baseline: str, picture: Path) -> None:
    titles, ratios, times = zip(*reversed(rows), strict=True)
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "treadle", "font.size": 10, "text.color": INK})
    figure, axes = plt.subplots(figsize=(8.5, 0.5 + 0.3 * len(rows)), layout="constrained")
    bars = axes.barh(titles, ratios, color=BAR, height=0.6)
    axes.bar_label(bars, [f"{ratio:.3g}x: {text}" for ratio, text in zip(ratios, times, strict=True)], padding=4)
    axes.set(xlim=(0, 1.8 * max(ratios)), xticks=[], frame_on=False)
    axes.tick_params(length=0, labelcolor=INK)
    figure.suptitle(f"Times as fast as {baseline}", fontweight="bold")
    figure.savefig(picture, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("picture", type=Path)
    parser.add_argument("figures", type=Path, nargs="+")
    parser.add_argument("--baseline", default="the baseline", help="its name, for the title")
    arguments = parser.parse_args()
    rows = [row for path in arguments.figures for row in rows_of(path)]
    if not rows:
        parser.error("no row has a baseline")
    draw(rows, arguments.baseline, arguments.picture)


if __name__ == "__main__":
    main()
