"""`treadle matvec` and the PageRank example, with SciPy as the judge."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from harness import BUILD, Program

SMALL = "%%MatrixMarket matrix coordinate real general\n2 3 3\n1 1 2\n1 3 -1\n2 2 0.5\n"
COLLECTION = [
    "Erdos971",
    "Ragusa16",
    "adder_dcop_05",
    "ash219",
    "bcspwr10",
    "bcsstk13",
    "full",
    "lp_e226",
    "rza",
    "skew_fp64",
    "west0479",
]
TWINS = {
    "fortran_exponent": "clean",
    "free_format": "clean",
    "single_percent": "clean",
    "symmetric_diagonal": "symmetric_diagonal.clean",
    "skew_zero_diagonal": "skew.clean",
}


@pytest.fixture
def small():
    """A.mtx and x.txt, whose product is -1 and 1."""
    Path("A.mtx").write_text(SMALL)
    Path("x.txt").write_text("1\n2\n3\n")


def check_product(treadle, device, path, matrix, transpose, *, vectors=1, dtype=np.float64):
    """Each row must be as accurate as a plain loop's, and be NaN or infinite where that is."""
    matrix = scipy.sparse.coo_array(matrix.T if transpose else matrix)
    x = np.random.default_rng(1).normal(size=(matrix.shape[1], vectors))
    np.savetxt("x.txt", x)
    options = ["--transpose"] * transpose + ["--precision", "float"] * (dtype == np.float32)
    report = treadle.json("matvec", path, "x.txt", "-o", "y.txt", "--device", device, *options)
    assert report["device"].startswith(device)
    y, expected = np.loadtxt("y.txt", ndmin=2), matrix @ x
    finite = np.isfinite(expected)
    sizes = scipy.sparse.coo_array((abs(matrix.data), matrix.coords), matrix.shape) @ abs(x)
    terms = np.bincount(matrix.row, minlength=matrix.shape[0])[:, None]
    assert y.shape == expected.shape
    assert np.all(abs(y[finite] - expected[finite]) <= ((terms + 2) * np.finfo(dtype).eps * sizes)[finite])
    np.testing.assert_array_equal(y[~finite], expected[~finite])


@pytest.mark.parametrize("name", COLLECTION)
def test_public_matrices_give_scipys_products(treadle, device, shared, name):
    path = shared(f"data/mtx/{name}.mtx")
    for transpose in (False, True):
        check_product(treadle, device, path, scipy.io.mmread(path), transpose)


@pytest.mark.parametrize(("name", "twin"), TWINS.items())
def test_awkward_files_give_what_their_clean_twins_do(treadle, shared, name, twin):
    matrix = scipy.io.mmread(shared(f"cases/inputs/{twin}.mtx"))
    for transpose in (False, True):
        check_product(treadle, "cpu", shared(f"cases/inputs/{name}.mtx"), matrix, transpose)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("data/mtx/young1c.mtx", "line 1: the field is 'complex'"),
        ("cases/inputs/no_banner.mtx", "line 1: no MatrixMarket banner"),
        ("cases/inputs/truncated.mtx", "line 2: 6 entries promised, 4 found"),
    ],
)
def test_public_files_that_are_refused(treadle, shared, small, name, cause):
    assert f"{shared(name)}: {cause}" in treadle.refuses("matvec", shared(name), "x.txt", "-o", "y.txt")
    assert not Path("y.txt").exists()


def random_matrix(rng, form, field, symmetry):
    """A coordinate matrix repeats some cells, and leaves some rows empty."""
    rows, columns = rng.integers(2, 200, 2)
    shape = (rows, columns if symmetry == "general" else rows)
    count = shape[0] * shape[1] if form == "array" else rng.integers(1, 3 * rows)
    values = {
        "real": rng.normal(size=count) * 10 ** rng.uniform(-15, 15, count),
        "integer": rng.integers(-1000, 1000, count),
        "pattern": np.ones(count),
    }[field]
    if form == "array":
        matrix = values.reshape(shape)
    else:
        cells = rng.choice(rng.integers(0, shape[0] * shape[1], count), count)
        matrix = scipy.sparse.coo_array((values, np.unravel_index(cells, shape)), shape)
    if symmetry == "general":
        return matrix
    return matrix + matrix.T if symmetry == "symmetric" else matrix - matrix.T


@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric"])
@pytest.mark.parametrize("kind", ["coordinate real", "coordinate integer", "coordinate pattern", "array real"])
def test_what_scipy_writes_is_read_as_scipy_reads_it(treadle, device, kind, symmetry):
    form, field = kind.split()
    rng = np.random.default_rng(list(f"{kind} {symmetry}".encode()))
    scipy.io.mmwrite("A.mtx", random_matrix(rng, form, field, symmetry), field=field, symmetry=symmetry)
    assert scipy.io.mminfo("A.mtx")[3:] == (form, field, symmetry)
    matrix, transpose = scipy.io.mmread("A.mtx"), bool(rng.integers(2))
    check_product(treadle, device, "A.mtx", matrix, transpose)
    check_product(treadle, device, "A.mtx", matrix, not transpose, vectors=3, dtype=np.float32)


def test_a_matrix_without_entries_gives_zeros(treadle, device, small):
    Path("A.mtx").write_text("%%MatrixMarket matrix coordinate real general\n2 3 0\n")
    assert treadle("matvec", "A.mtx", "x.txt", "--device", device).stdout == "0\n0\n"


def test_y_goes_to_standard_output_and_either_input_may_be_piped(treadle, small):
    for files, piped in [(["A.mtx", "x.txt"], ""), (["-", "x.txt"], SMALL), (["A.mtx", "-", "-o", "-"], "1\n2\n3")]:
        result = treadle("matvec", *files, input=piped)
        assert (result.stdout, result.stderr) == ("-1\n1\n", "")


def test_reports(treadle, small):
    report = treadle.json("matvec", "A.mtx", "x.txt")
    expected = {"rows": 2, "columns": 3, "entries": 3, "vectors": 1, "transpose": False, "precision": "double"}
    assert report.items() >= (expected | {"device": "cpu", "output": None}).items()
    assert report["layout"] in ("csr", "csc", "dense")
    assert report["bytes"] >= 3 * 8
    assert set(report["seconds"]) == {"read", "prepare", "multiply", "write", "total"}
    assert "2 by 3, 3 entries" in treadle("matvec", "A.mtx", "x.txt", "-o", "y.txt").stdout
    assert treadle("matvec", "A.mtx", "x.txt", "-o", "y.txt", "-q").stdout == ""
    assert "Examples:" in treadle("matvec", "--help").stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("A.mtx", "matvec needs MATRIX VECTOR"),
        ("- -", "cannot both come from standard input"),
        ("A.mtx absent.txt", "absent.txt: cannot open"),
        ("x.txt A.mtx", "x.txt: line 1: no MatrixMarket banner"),
        ("A.mtx A.mtx", "A.mtx: it holds a sparse matrix, not a vector"),
        ("A.mtx x.txt --transpose", "x.txt: the vector has length 3, but A.mtx, transposed, needs 2"),
        ("A.mtx x.txt -o x.txt", "would overwrite the input"),
        ("A.mtx x.txt -o ./A.mtx", "would overwrite the input"),
        ("A.mtx x.txt -o absent/y.txt", "absent/y.txt: cannot write"),
        ("A.mtx x.txt -o /dev/full", "/dev/full: cannot write"),
        ("A.mtx x.txt -o - --json", "cannot share standard output"),
        ("A.mtx x.txt --precision half", "needs double or float"),
    ],
)
def test_mistakes_are_refused(treadle, small, words, cause):
    assert cause in treadle.refuses("matvec", *words.split())
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"A.mtx": SMALL, "x.txt": "1\n2\n3\n"}


def test_a_gpu_that_is_not_there_is_refused(treadle, small):
    assert re.search("GPU|gpu|CUDA", treadle.refuses("matvec", "A.mtx", "x.txt", "--device", "gpu:99"))


def test_what_is_read_otherwise_than_written_is_warned_of(treadle, small):
    Path("A.mtx").write_text("%%MatrixMarket matrix coordinate pattern general\n1 3 2\n1 1 1\n1 2 7\n")
    Path("x.txt").write_text("1\n2\n1e-60\n")
    result = treadle("matvec", "A.mtx", "x.txt", "-q", "--precision", "float")
    assert result.stdout == "3\n"
    assert "A.mtx: line 4: the entry has a value, but the banner says 'pattern'" in result.stderr
    assert "x.txt: line 3: the number 1e-60 is too small for a float" in result.stderr


def write_identity(size):
    scipy.io.mmwrite("I.mtx", scipy.sparse.eye_array(size))


@pytest.mark.parametrize("dtype", ["<f8", ">f8", "<f4", ">f4", "<i8", ">i4", "u1"])
@pytest.mark.parametrize(("shape", "order"), [((9000,), "C"), ((9000, 3), "C"), ((9000, 3), "F")])
def test_npy_is_known_by_its_contents_even_in_a_pipe(treadle, dtype, shape, order):
    write_identity(shape[0])
    x, file = np.random.default_rng(2).uniform(0, 200, shape).astype(dtype, order=order), io.BytesIO()
    np.save(file, x)
    treadle("matvec", "I.mtx", "-", "-o", "y.npy", input=file.getvalue(), text=False, errors=None)
    np.testing.assert_array_equal(np.load("y.npy"), x.astype(float), strict=True)


@pytest.mark.parametrize(("precision", "dtype"), [("double", np.float64), ("float", np.float32)])
@pytest.mark.parametrize("name", ["y.txt", "y.csv"])
def test_text_reads_back_to_the_same_numbers(treadle, precision, dtype, name):
    write_identity(20000)
    x = np.frombuffer(np.random.default_rng(3).bytes(40000 * np.dtype(dtype).itemsize), dtype).reshape(-1, 2).copy()
    x[:2] = [[np.nan, np.inf], [-np.inf, np.finfo(dtype).smallest_subnormal]]
    np.save("x.npy", x)
    treadle("matvec", "I.mtx", "x.npy", "-o", name, "--precision", precision)
    treadle("matvec", "I.mtx", name, "-o", "z.npy", "--precision", precision)
    np.testing.assert_array_equal(np.loadtxt(name, dtype, delimiter="," if name == "y.csv" else None), x)
    np.testing.assert_array_equal(np.load("z.npy"), x, strict=True)


@pytest.mark.parametrize(
    ("array", "kept_bytes", "cause"),
    [
        (np.ones((3, 1, 1)), None, "the array has the shape (3, 1, 1), but a vector needs"),
        (np.ones(()), None, "the array has the shape (), but a vector needs"),
        (np.ones((3, 0)), None, "the array has the shape (3, 0), but a vector needs"),
        (np.ones(3, complex), None, "the items must be booleans, integers or floats, not '<c16'"),
        (np.ones(3), -1, "the file is cut short"),
        (np.ones(3), 20, "the file is cut short"),
        (np.array([1, 1e39, 1]), None, "row 2: the number 1e+39 is too large for a float"),
    ],
)
def test_bad_npy_is_refused(treadle, small, array, kept_bytes, cause):
    np.save("x.npy", array)
    Path("x.npy").write_bytes(Path("x.npy").read_bytes()[:kept_bytes])
    assert f"x.npy: {cause}" in treadle.refuses("matvec", "A.mtx", "x.npy", "--precision", "float")


def test_pagerank_example_finds_the_ranks_of_a_direct_solve(device):
    pages, rng = 300, np.random.default_rng(4)
    links = rng.random((pages, pages)) < 0.05 * rng.random(pages) ** 4
    leaving = links.sum(axis=1, keepdims=True)
    assert (leaving == 0).any()
    scipy.io.mmwrite("links.mtx", scipy.sparse.coo_array(links.astype(int)), field="pattern")
    chances = np.where(leaving > 0, links / np.maximum(leaving, 1), 1 / pages)
    ranks = np.linalg.solve(np.eye(pages) - 0.85 * chances.T, np.full(pages, 0.15 / pages))
    output = Program(BUILD / "examples" / "pagerank")("links.mtx", device).stdout
    shown = np.array(re.findall(r"page (\d+) has rank (.*)", output), float)
    best = np.argsort(-ranks)[:5]
    np.testing.assert_allclose(shown, np.column_stack([best + 1, ranks[best]]), rtol=0, atol=1e-8)
