"""Heat against known answers: series solutions, NAFEMS benchmarks, and discrete solutions that are exact."""

from typing import NamedTuple

import numpy as np
import pytest
from harness import ROOT
from heating import centres, commas
from pytest import approx  # noqa: PT013

STEEL = "--conductivity 40 --density 8000 --heat-capacity 500 --initial 500"
SINE_END = (
    "--size 0.1 --conductivity 35 --density 7200 --heat-capacity 440.5 --xmin fixed:0 --xmax fixed:100*sin(pi*t/40)"
)
PLATE = "--size 0.6,1 --conductivity 52 --ymin fixed:100 --xmax convection:750:0 --ymax convection:750:0 --steady"
ROD = "--size 0.5 --conductivity 200 --density 2500 --heat-capacity 800 --initial 20 --xmin fixed:100"
GROUND = "--size 0.5 --conductivity 1.4 --density 2000 --heat-capacity 700 --initial 10 --time 3600"
WALL = "--size 0.25 --conductivity if(x<0.2,1,0.04) --xmin fixed:20 --xmax fixed:-10"
WARMING_WALL = f"{WALL} --density if(x<0.2,1600,40) --heat-capacity 1000 --initial -10 --time 21600"
SLAB = f"--size 0.05 {STEEL} --xmax convection:800:20"
COLD_EDGES = f"--size 0.1,0.2 {STEEL} --faces fixed:20 --time 100"
CUBE = f"--size 0.1,0.1,0.1 {STEEL} --faces convection:800:20 --time 125"
HEATED = "--conductivity 20 --density 4000 --heat-capacity 1000 --source 5e6 --initial 50 --faces fixed:50"


class Known(NamedTuple):
    """`plain_errors` are those of ordinary finite volumes on `cells`, and on twice as many along each axis."""

    options: str
    value: float
    plain_errors: tuple
    cells: tuple = (50,)

    def error(self, heat, refinement, options=""):
        report = heat.json(f"{self.options} --cells {commas(refinement * count for count in self.cells)} {options}")
        assert report["converged"]
        assert report["balance"]["imbalance"] < 1e-6
        return report["probes"][0] - self.value


STEADY = {
    "NAFEMS T4": Known(f"{PLATE} --probe 0.6,0.2", 18.2537565371, (7.83e-3, 1.96e-3), (60, 100)),
    "heated square": Known(
        f"--size 0.04,0.04 {HEATED} --steady --probe 0.02,0.02", 79.4685413126, (9.28e-3, 2.32e-3), (50, 50)
    ),
}
RODS = {
    "NAFEMS T3": Known(f"{SINE_END} --time 32 --probe 0.08", 36.6031159591, (2.99e-2, 7.51e-3)),
    "rod, early": Known(f"{ROD} --time 100 --probe 0.1", 58.3600097907, (3.66e-3, 9.15e-4)),
    "rod, middle": Known(f"{ROD} --time 600 --probe 0.25", 60.0448609425, (9.63e-4, 2.41e-4)),
    "rod, far end": Known(f"{ROD} --time 600 --probe 0.5", 43.823963335, (2.42e-3, 6.04e-4)),
    "ground, shallow": Known(f"{GROUND} --xmin fixed:60 --probe 0.02", 50.6831857883, (5.02e-3, 1.25e-3)),
    "ground, deep": Known(f"{GROUND} --xmin fixed:60 --probe 0.1", 21.9296414658, (5.37e-3, 1.33e-3)),
    "ground, flux": Known(f"{GROUND} --xmin flux:1000 --probe 0", 58.3591071612, (8.40e-2, 2.10e-2)),
    "wall, middle": Known(f"{WARMING_WALL} --probe 0.1", 8.03429350284, (2.92e-5, 7.28e-6)),
    "wall, deep": Known(f"{WARMING_WALL} --probe 0.15", 4.20737366549, (9.05e-5, 2.26e-5)),
    "slab, centre": Known(f"{SLAB} --time 120 --probe 0", 396.291375502, (1.15e-2, 2.88e-3)),
    "slab, surface": Known(f"{SLAB} --time 120 --probe 0.05", 265.831534257, (4.53e-3, 1.13e-3)),
    "slab, early": Known(f"{SLAB} --time 10 --probe 0.05", 408.329369553, (3.28e-2, 8.18e-3)),
    "heated slab": Known(f"--size 0.04 {HEATED} --time 30 --probe 0.02", 79.5441020615, (6.21e-3, 1.55e-3)),
}
# With the explicit steps that their plain errors include, on the coarser grid.
BODIES = {
    "plate, centre": (Known(f"{COLD_EDGES} --probe 0.05,0.1", 236.208075519, (0.131, 0.0328), (40, 80)), 1280),
    "plate, aside": (Known(f"{COLD_EDGES} --probe 0.075,0.15", 138.503397123, (0.131, 0.0328), (40, 80)), 1280),
    "cube, centre": (Known(f"{CUBE} --probe 0.05,0.05,0.05", 241.299890316, (0.491, 0.123), (24, 24, 24)), 864),
    "cube, aside": (Known(f"{CUBE} --probe 0.075,0.075,0.075", 186.479434291, (0.491, 0.123), (24, 24, 24)), 864),
    "cube, corner": (Known(f"{CUBE} --probe 0.1,0.1,0.1", 81.642660864, (0.491, 0.123), (24, 24, 24)), 864),
}


def assert_second_order(known, errors):
    for error, plain in zip(errors, known.plain_errors, strict=True):
        assert abs(error) <= 2 * plain
    assert 3.5 < errors[0] / errors[1] < 4.5


@pytest.mark.parametrize("name", [*STEADY, *RODS])
def test_the_defaults_are_second_order(heat, name):
    known = (STEADY | RODS)[name]
    assert_second_order(known, [known.error(heat, refinement) for refinement in (1, 2)])


@pytest.mark.parametrize("name", RODS)
def test_explicit_rods_are_second_order(heat, name):
    """The plain errors have none from time, so the steps are far below the stable limit."""
    known = RODS[name]
    steps = 50 * heat.json(f"{known.options} --cells 50 --method explicit")["steps"]
    assert_second_order(known, [known.error(heat, n, f"--steps {steps * n * n}") for n in (1, 2)])


@pytest.mark.parametrize("name", BODIES)
def test_explicit_plates_and_blocks_are_second_order(heat, name):
    known, steps = BODIES[name]
    assert_second_order(known, [known.error(heat, n, f"--steps {steps * n * n}") for n in (1, 2)])


@pytest.mark.parametrize("options", ["", "--rtol 1e-4"])
@pytest.mark.parametrize("name", ["plate, centre", "cube, centre"])
def test_plates_and_blocks_by_time_alone(heat, name, options):
    known, _ = BODIES[name]
    assert abs(known.error(heat, 1, options)) <= 2 * known.plain_errors[0]


@pytest.mark.parametrize("name", ["NAFEMS T4", "NAFEMS T3", "ground, flux", "slab, centre"])
def test_the_estimate_covers_the_error(heat, name):
    known = (STEADY | RODS)[name]
    report = heat.json(f"{known.options} --cells {commas(2 * count for count in known.cells)} --estimate-error")
    assert 1 <= report["probe_errors"][0] / abs(report["probes"][0] - known.value) < 3
    assert report["field_error"] > 0


@pytest.mark.parametrize("share", [0.1, 0.3])
def test_the_estimate_covers_the_worst_cell(heat, share):
    time = share / np.pi**2
    options = f"--size 1 --cells 40 --initial sin(pi*x) --faces fixed:0 --time {time}"
    exact = np.sin(np.pi * (np.arange(40) + 0.5) / 40) * np.exp(-share)
    worst = np.abs(heat.field(options) - exact).max()
    assert 1 <= heat.json(f"{options} --estimate-error")["field_error"] / worst < 2


def test_the_classic_rod_matches_the_plain_loop(heat):
    rod = np.full(1001, 20.0)
    rod[0] = 100
    for _ in range(5000):
        rod[-1] = rod[-2]
        rod[1:-1] = (rod[:-2] + rod[2:]) / 2
    field = heat.field("--size 1000 --cells 1000 --initial 20 --hold x<1:100 --steps 5000 --dt 0.5")
    assert field == approx(rod[:-1], abs=1e-11)
    assert np.array_equal(heat.field("", ROOT / "examples/classic_rod.case"), field)


@pytest.mark.parametrize(("unit", "zero"), [("K", 0), ("C", 273.15)])
def test_nafems_t2_radiates_from_the_surface(heat, unit, zero):
    faces = f"--xmin fixed:{1000 - zero} --xmax radiation:0.98:{300 - zero} --temperature-unit {unit}"
    report = heat.json(f"--size 0.1 --cells 20 --conductivity 55.6 {faces} --steady --probe 0.1")
    assert report["probes"] == approx([927.003950452 - zero], abs=1e-8)


@pytest.mark.parametrize("cells", [50, 100])
def test_a_steady_wall_of_two_layers_is_exact(heat, cells):
    report = heat.json(f"{WALL} --cells {cells} --steady --probe 0.1 --probe 0.2")
    assert report["probes"] == approx([17.9310344828, 15.8620689655], abs=1e-8)
    assert report["flows"] == approx({"xmin": 20.6896551724, "xmax": -20.6896551724, "source": 0, "held": 0}, abs=1e-8)


@pytest.mark.parametrize("amplitude", [(1, 0.82107001970179274), (2, 0.37310757096681943), (3, 0.062179354939675599)])
def test_a_periodic_sine_decays_as_the_scheme_says(heat, amplitude):
    axes, expected = amplitude
    wave = "*".join(["sin(2*pi*x)", "sin(4*pi*y)", "sin(6*pi*z)"][:axes])
    grid = f"--size {commas([1] * axes)} --cells {commas([32] * axes)}"
    field = heat.field(f"{grid} --faces periodic --initial {wave} --steps 50 --dt 1e-4")
    places = centres([1] * axes, [32] * axes)
    shape = np.prod([np.sin(2 * np.pi * (axis + 1) * place) for axis, place in enumerate(places)], axis=0)
    assert np.abs(field - expected * shape).max() < 1e-14


@pytest.mark.parametrize("run", ["--steps 240000 --dt 0.05", "--time 12000"])
def test_an_insulated_body_of_two_materials_keeps_its_energy(heat, run):
    corner = "x<0.04&&y<0.06"
    materials = f"--conductivity if({corner},400,15) --density if({corner},3500,4000) --heat-capacity 1000"
    report = heat.json(f"--size 0.1,0.1 --cells 20,20 {materials} --initial if({corner},200,20) {run}")
    assert report["energy"] == approx(2288000, rel=1e-10)
    assert [report["min"], report["max"]] == approx([58.9690721649] * 2, abs=1e-8)


@pytest.mark.parametrize(("precision", "tolerance"), [("double", 1e-8), ("float", 1e-2)])
def test_small_steps_on_a_large_offset_are_not_rounded_away(heat, precision, tolerance):
    rod = "--size 1 --cells 4096 --faces periodic --initial 300+sin(2*pi*x)"
    field = heat.field(f"{rod} --steps 50000 --dt 0.25/4096^2 --precision {precision}")
    amplitude = 2 * np.mean((field - 300) * np.sin(2 * np.pi * centres([1], [4096])[0]))
    assert 1 - amplitude == approx(0.0289853430455, rel=tolerance)


@pytest.mark.parametrize("conductivity", ["1", "if(hypot(x-0.5,y-0.5)<0.3,1e4,1)"])
def test_multigrid_hardly_slows_on_a_finer_grid(heat, conductivity):
    plate = f"--size 1,1 --conductivity {conductivity} --source 1 --xmin fixed:0 --steady --rtol 1e-8"
    coarse, fine = (heat.json(f"{plate} --cells {cells},{cells}")["iterations"] for cells in (64, 1024))
    assert 0 < fine <= 2 * coarse


def test_the_example_of_a_wall(heat):
    report = heat.json("", ROOT / "examples/layered_wall.case")
    flux = 30 / (1 / 8 + 0.2 / 0.8 + 0.1 / 0.04 + 0.02 / 1 + 1 / 25)
    assert report["probes"] == approx([20 - flux / 8, 20 - flux * (1 / 8 + 0.2 / 0.8), flux / 25 - 10], abs=1e-8)


def test_the_example_of_a_cube(heat):
    report = heat.json("", ROOT / "examples/quenched_cube.case")
    assert report["probes"] == approx([241.299890316, 81.642660864], abs=0.25)


def test_the_example_of_a_chip(heat):
    report = heat.json("", ROOT / "examples/cooled_chip.case")
    flows, (chip, wetted) = report["flows"], report["probes"]
    assert flows["source"] == approx(100)
    assert flows["zmin"] + flows["zmax"] == approx(-100)
    assert 27 + 100 / (5000 * 0.04 * 0.03) - 0.1 < wetted < chip < 70  # its middle is above the wetted face's mean
