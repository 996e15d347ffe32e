"""Warms a steel plate that has a copper disc in it, and plots it at three times with the history of two probes.

usage: python heat_plot.py [PICTURE]
"""

import sys

import numpy as np
import treadle
from matplotlib.figure import Figure

WIDTH, HEIGHT = 0.3, 0.2  # metres
SECONDS = 900
PROBES = {"the disc's centre": (0.12, 0.1), "the far corner": (WIDTH, HEIGHT)}

# A field has a value for each cell, with x along its last axis.
x, y = np.meshgrid((np.arange(90) + 0.5) * WIDTH / 90, (np.arange(60) + 0.5) * HEIGHT / 60)
is_copper = np.hypot(x - 0.12, y - 0.1) < 0.05

result = treadle.heat(
    size=(WIDTH, HEIGHT),
    conductivity=np.where(is_copper, 400, 50),
    density=np.where(is_copper, 8960, 7850),
    heat_capacity=np.where(is_copper, 385, 460),
    initial=20,
    xmin="fixed:100",
    faces="convection:100:20",
    time=SECONDS,
    probes=list(PROBES.values()),
    snapshots=[60, 300, SECONDS],
    history=np.linspace(0, SECONDS, 61),
)
assert result.snapshots
assert result.history

figure = Figure(figsize=(10, 6), layout="constrained")
panels = figure.subplot_mosaic("abc;hhh")
for name, time, field in zip("abc", result.snapshots.times, result.snapshots.temperatures, strict=True):
    image = panels[name].pcolormesh(*result.centres, field, vmin=20, vmax=100, cmap="inferno")
    panels[name].contour(x, y, is_copper, levels=[0.5], colors="white", linewidths=0.5)
    panels[name].set(title=f"after {time:g} s", xlabel="x (m)", aspect="equal")
panels["a"].set(ylabel="y (m)")
figure.colorbar(image, ax=[panels[name] for name in "abc"], label="°C", shrink=0.8)
panels["h"].plot(result.history.times, result.history.temperatures, label=list(PROBES))
panels["h"].set(xlabel="time (s)", ylabel="°C")
panels["h"].legend()

path = sys.argv[1] if len(sys.argv) > 1 else "heat_plot.png"
figure.savefig(path)
print(f"wrote {path}: {result.steps} {result.method} steps on {result.device}, imbalance {result.imbalance:.1e}")
