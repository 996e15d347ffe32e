"""Fields to and from files."""

import re
import struct
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from heating import centres, commas
from pytest import approx  # noqa: PT013

SIZES, CELLS = (2.5, 2, 0.75), (5, 8, 3)


def slope(axes):
    """A body whose cells all differ, and its temperatures."""
    formula = "+".join(["x", "10*y", "100*z"][:axes])
    options = f"--size {commas(SIZES[:axes])} --cells {commas(CELLS[:axes])} --initial {formula} --steps 0"
    return options, sum(10**axis * place for axis, place in enumerate(centres(SIZES[:axes], CELLS[:axes])))


@pytest.mark.parametrize("precision", ["double", "float"])
@pytest.mark.parametrize("axes", [1, 2, 3])
def test_npy_has_x_last(heat, axes, precision):
    options, expected = slope(axes)
    field = heat.field(f"{options} --precision {precision}")
    assert (field.shape, field.dtype) == (CELLS[:axes][::-1], np.float64)
    assert field == approx(expected, abs=1e-5 if precision == "float" else 0)


@pytest.mark.parametrize("axes", [1, 2, 3])
def test_csv_has_coordinates(cpu_heat, axes):
    options, expected = slope(axes)
    cpu_heat(f"{options} -o field.CSV")
    table = np.genfromtxt("field.CSV", delimiter=",", names=True)
    assert table.dtype.names == (*"xyz"[:axes], "temperature")
    for name, column in zip(table.dtype.names, (*centres(SIZES[:axes], CELLS[:axes]), expected), strict=True):
        assert np.array_equal(table[name], column.ravel())


@pytest.mark.parametrize("axes", [1, 2, 3])
def test_vtk_holds_the_cells_at_their_true_size(cpu_heat, axes):
    options, expected = slope(axes)
    cpu_heat(f"{options} -o field.vtk -o field.vti")
    ends = [*CELLS[:axes], 0, 0][:3]
    spacing = " ".join(["0.5", "0.25", "0.25"][:axes] + ["1"] * (3 - axes))

    head, values = Path("field.vtk").read_bytes().split(b"LOOKUP_TABLE default\n")
    assert f"DIMENSIONS {ends[0] + 1} {ends[1] + 1} {ends[2] + 1}\nORIGIN 0 0 0\nSPACING {spacing}\n" in head.decode()
    assert values == expected.astype(">f8").tobytes() + b"\n"

    head, values, tail = re.fullmatch(rb'(.*?"raw">\n_)(.*)(\n</App.*)', Path("field.vti").read_bytes(), re.S).groups()
    image = ElementTree.fromstring(head + tail).find("ImageData")
    assert (image.get("WholeExtent"), image.get("Spacing")) == (" ".join(f"0 {end}" for end in ends), spacing)
    assert values == struct.pack("=Q", expected.nbytes) + expected.tobytes()


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("kind", ["<f8", ">f8", "<f4", ">f4", "<f2", "<i8", ">i4", "<i2", "i1", "u1", ">u2", "?"])
def test_an_array_of_any_type_and_order_is_read(cpu_heat, kind, order):
    array = np.asarray((np.arange(120).reshape(3, 8, 5) - 7).astype(kind), order=order)
    np.save("start.npy", array)
    assert np.array_equal(cpu_heat.field("--size 1,1,1 --cells 5,8,3 --initial start.npy --steps 0"), array)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_a_long_array_of_any_version_is_read(cpu_heat, version):
    array = np.asfortranarray(np.random.default_rng(1).normal(size=(301, 203)))
    with Path("start.npy").open("wb") as file:
        np.lib.format.write_array(file, array, version)
    assert np.array_equal(cpu_heat.field("--size 1,1 --cells 203,301 --initial start.npy --steps 0"), array)


def test_arrays_give_what_their_formulas_do(heat):
    x, y = centres([2, 1], [16, 8])
    values = {"conductivity": ("1+x", 1 + x), "density": ("2+y", 2 + y), "heat-capacity": ("3+x*y", 3 + x * y)}
    values |= {"source": ("x-y", x - y)}
    for key, (_, array) in values.items():
        np.save(key, array)
    plate = "--size 2,1 --cells 16,8 --xmin fixed:1 --steps 40 --dt 0.005"
    from_formulas = heat.field(plate, *(f"--{key}={formula}" for key, (formula, _) in values.items()))
    assert heat.field(plate, *(f"--{key}={key}.npy" for key in values)) == approx(from_formulas, abs=1e-14)


@pytest.mark.parametrize(
    ("array", "spoil", "cause"),
    [
        (np.ones((3, 2)), bytes, "shape (3, 2), but the cells need (ny, nx) = (2, 3): save its transpose"),
        (np.ones(6), bytes, "shape (6,), but"),
        (np.float64(1), bytes, "shape (), but"),
        (np.ones((2, 3), complex), bytes, "not '<c16'"),
        (np.full((2, 3), "hot"), bytes, "not '<U3'"),
        (np.full((2, 3), np.nan), bytes, "it is nan at"),
        (np.ones((2, 3)), lambda data: data[:-1], "cut short"),
        (np.ones((2, 3)), lambda data: data[:40], "cut short"),
        (np.ones((2, 3)), lambda data: data.replace(b"shape", b"shade"), "header is damaged"),
        (np.ones((2, 3)), lambda _: b"1,2,3\n4,5,6\n", "not a .npy file"),
    ],
)
def test_an_unsuitable_array_is_refused(cpu_heat, array, spoil, cause):
    np.save("start.npy", array)
    Path("start.npy").write_bytes(spoil(Path("start.npy").read_bytes()))
    assert cause in cpu_heat.refuses("--size 1,1 --cells 3,2 --initial start.npy --steps 0")


def draw(heat, options):
    """The picture, as red, green and blue for each row and column."""
    result = heat(f"{options} --steps 0 --dt 1e-20 -o field.png", status={0, 1})
    if "libpng" in result.stderr:
        pytest.skip("libpng is absent")
    data, chunks = Path("field.png").read_bytes(), {}
    assert data.startswith(b"\x89PNG\r\n\x1a\n")
    place = 8
    while place < len(data):
        length, name = struct.unpack_from(">I4s", data, place)
        chunks[name] = chunks.get(name, b"") + data[place + 8 : place + 8 + length]
        place += length + 12
    width, height = struct.unpack_from(">II", chunks[b"IHDR"])
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, 1 + width)
    assert not rows[:, 0].any()  # no row is filtered
    return np.frombuffer(chunks[b"PLTE"], np.uint8).reshape(-1, 3)[rows[:, 1:]].astype(int)


def is_coloured(picture):
    return np.ptp(picture, axis=2) > 30


def panels(picture):
    """The lightness of each coloured rectangle, from left to right."""
    coloured = is_coloured(picture)
    edges = np.flatnonzero(np.diff(coloured.any(axis=0))) + 1
    return [picture[coloured[:, left], left:right] @ [0.3, 0.59, 0.11] for left, right in edges.reshape(-1, 2)]


@pytest.mark.parametrize("cells", ["8,4", "1500,700"])
def test_a_plate_is_drawn_upright_and_to_scale(cpu_heat, cells):
    plate, bar = panels(draw(cpu_heat, f"--size 2,1 --cells {cells} --initial x+4*y"))
    assert plate.shape[1] == 2 * plate.shape[0]
    assert plate[-1, 0] < plate[-1, -1] < plate[0, 0] < plate[0, -1]
    assert np.all(np.diff(bar[::8, 0]) < 0)
    assert (bar[-1, 0], bar[0, 0]) == approx((plate[-1, 0], plate[0, -1]), abs=2)


def test_a_block_is_cut_through_its_middle(cpu_heat):
    *slices, bar = panels(draw(cpu_heat, "--size 1,1,1 --cells 9,9,9 --initial hypot(x-0.5,hypot(y-0.5,z-0.5))"))
    assert len(slices) == 3
    assert [plane[len(plane) // 2, len(plane) // 2] for plane in slices] == [bar[-1, 0]] * 3


def test_a_curve_keeps_a_spike_of_one_cell(cpu_heat):
    rows, columns = np.nonzero(is_coloured(draw(cpu_heat, "--size 1e5 --cells 1e5 --initial abs(x-25000.5)<0.5")))
    assert np.ptp(rows) > 200
    assert (columns[rows.argmin()] - columns.min()) / np.ptp(columns) == approx(0.25, abs=0.01)


@pytest.mark.parametrize("body", ["--size 1 --cells 1", "--size 1e-6,1e3 --cells 1,3", "--size 1,2,3 --cells 2,1,2"])
@pytest.mark.parametrize("initial", ["0", "300+1e-13*x", "1e200*x"])
def test_an_awkward_field_is_drawn_within_the_margins(cpu_heat, body, initial):
    picture = draw(cpu_heat, f"{body} --initial {initial}")
    assert is_coloured(picture).any()
    assert all(np.all(edge == 255) for edge in (picture[0], picture[-1], picture[:, 0], picture[:, -1]))
