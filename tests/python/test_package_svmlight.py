"""treadle.load_svmlight_file, against scikit-learn's."""

import bz2
import gzip
import io
import lzma
import os
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
import sklearn
from sklearn import datasets
from treadle import _svmlight, load_svmlight_file

TEXT = b"# a comment\n1 qid:7 2:2.5 10:-5.2e-3 15:1\n\n-2.5 qid:7 5:0 12:-3 # another\r\n3 qid:-9\n+1 qid:3\t20:1e30"
SEVERAL_LABELS = b"# a comment\n1,0 2:2.5 10:-5.2\n2 5:1 # 3,4\n 20:27\n\n1,2.5,-1\n"


def assert_same(found, expected):
    """To the bit. A NaN must stand where scikit-learn has one."""
    assert type(found) is tuple
    (matrix, *rest), (expected_matrix, *expected_rest) = found, expected
    assert (type(matrix), matrix.shape) == (type(expected_matrix), expected_matrix.shape)
    assert (matrix.dtype, matrix.data.tobytes()) == (expected_matrix.dtype, expected_matrix.data.tobytes())
    np.testing.assert_array_equal(matrix.indices, expected_matrix.indices)
    np.testing.assert_array_equal(matrix.indptr, expected_matrix.indptr)
    for ours, theirs in zip(rest, expected_rest, strict=True):
        if isinstance(theirs, list):
            assert ours == theirs
        else:
            assert (ours.dtype, ours.tobytes()) == (theirs.dtype, theirs.tobytes())


def written(text, name="data"):
    Path(name).write_bytes(text)
    return name


def assert_loads_alike(text, **options):
    expected = datasets.load_svmlight_file(io.BytesIO(text), **options)
    assert_same(load_svmlight_file(written(text), **options), expected)


@pytest.fixture
def library_alone(monkeypatch):
    """Or scikit-learn might be judging itself."""
    monkeypatch.setattr(_svmlight, "_read_with_scikit_learn", lambda *_: pytest.fail("the library refused the file"))


@pytest.mark.usefixtures("library_alone")
class TestTheLibrarysReader:
    @pytest.mark.parametrize(
        "options",
        [
            {},
            {"query_id": True},
            {"zero_based": True},
            {"zero_based": False},
            {"zero_based": np.True_, "n_features": np.int32(21)},
            {"n_features": 2**33},
            {"dtype": np.float32},
            {"dtype": "float16"},
            {"multilabel": True, "query_id": True},
        ],
    )
    @pytest.mark.filterwarnings("ignore:overflow")
    def test_options(self, options):
        assert_loads_alike(TEXT, **options)

    @pytest.mark.parametrize("zero_based", ["auto", True])
    @pytest.mark.parametrize("text", [b"1 0:2 3:1\n2 1:1\n", b"1 0:1\n", b"1\n2\n", b"1 1:1 2:1\n", b"0 11:30 12:45\n"])
    def test_index_bases_and_rows_without_entries(self, text, zero_based):
        assert_loads_alike(text, zero_based=zero_based, query_id=True, dtype=np.int64)

    def test_several_labels(self):
        assert_loads_alike(SEVERAL_LABELS, multilabel=True)

    def test_a_file_of_several_pieces(self):
        matrix = sp.random_array((4000, 3000), density=0.01, format="csr", random_state=0)
        matrix.data[:20_000] = 1
        datasets.dump_svmlight_file(matrix, np.arange(4000) / 7, "data", query_id=np.arange(4000) // 9)
        expected = datasets.load_svmlight_file("data", query_id=True)
        assert Path("data").stat().st_size > 2 << 20
        for threads in (1, 3):
            assert_same(load_svmlight_file("data", query_id=True, threads=threads), expected)

    @pytest.mark.parametrize("name", ["heart_scale", "housing_scale", "agaricus.test"])
    def test_public_sets(self, name, shared):
        path = shared(f"data/libsvm/{name}")
        assert_same(load_svmlight_file(path), datasets.load_svmlight_file(path))

    @pytest.mark.parametrize("name", ["data", "-", "caf\udce9"])
    def test_paths(self, name):
        expected = datasets.load_svmlight_file(io.BytesIO(TEXT))
        assert_same(load_svmlight_file(written(TEXT, name)), expected)
        assert_same(load_svmlight_file(Path(name)), expected)

    @pytest.mark.parametrize("packer", [gzip, bz2, lzma])
    @pytest.mark.parametrize("options", [{}, {"multilabel": True}, {"offset": 20, "length": 30, "n_features": 30}])
    def test_compressed_files(self, packer, options):
        expected = datasets.load_svmlight_file(io.BytesIO(TEXT), **options)
        assert_same(load_svmlight_file(written(packer.compress(TEXT)), **options), expected)
        with packer.open("data") as file:
            assert_same(load_svmlight_file(file, **options), expected)

    @pytest.mark.parametrize("lines_taken", [0, 2])
    @pytest.mark.parametrize("mode", ["rb", "r+b", "memory"])
    def test_a_file_is_read_from_where_it_stands_and_left_open_at_its_end(self, mode, lines_taken):
        with io.BytesIO(TEXT) if mode == "memory" else Path(written(TEXT)).open(mode) as file:
            taken = sum(len(file.readline()) for _ in range(lines_taken))
            assert_same(load_svmlight_file(file), datasets.load_svmlight_file(io.BytesIO(TEXT[taken:])))
            assert file.read() == b""

    def test_descriptors_of_a_deleted_file_and_of_a_pipe(self):
        deleted, (pipe, writer) = os.open(written(TEXT), os.O_RDONLY), os.pipe()
        Path("data").unlink()
        os.write(writer, TEXT)
        os.close(writer)
        for descriptor in (deleted, pipe):
            assert_same(load_svmlight_file(descriptor), datasets.load_svmlight_file(io.BytesIO(TEXT)))
            os.close(descriptor)

    def test_a_python_without_files_in_memory(self, monkeypatch):
        monkeypatch.delattr(os, "memfd_create", raising=False)
        assert_same(load_svmlight_file(io.BytesIO(TEXT)), datasets.load_svmlight_file(io.BytesIO(TEXT)))

    def test_indices_may_come_in_any_order(self):
        matrix, _ = load_svmlight_file(written(b"1 3:30 1:10\n"))
        assert (matrix.indices.tolist(), matrix.data.tolist()) == ([0, 2], [10, 30])
        assert matrix.indices.dtype == matrix.indptr.dtype == np.int32

    def test_it_heeds_scikit_learns_choice_of_sparse_type(self):
        if "sparse_interface" not in sklearn.get_config():
            pytest.skip("this scikit-learn has no such choice")
        with sklearn.config_context(sparse_interface="sparray"):
            assert_loads_alike(TEXT)


@pytest.mark.parametrize("length", [-1, 1, 13, 30])
def test_every_slice_is_scikit_learns(length):
    for offset in range(len(TEXT) + 2):
        assert_loads_alike(TEXT, offset=offset, length=length, n_features=30, query_id=True)


@pytest.mark.parametrize("zero_based", ["auto", True])
@pytest.mark.parametrize(
    "text",
    [b"", b"# nothing\n", b"#a,b\n#c,d\n", b"1 2:nan 3:-inf\n", b"1 0:1e999\n", b"nan\n1\n", b"1 qid:1 1:1\n2 2:1\n"],
)
def test_what_could_not_be_trained_on_is_loaded_too(text, zero_based):
    assert_loads_alike(text, query_id=True, zero_based=zero_based)
    expected = datasets.load_svmlight_file(io.BytesIO(text), zero_based=zero_based)
    assert_same(load_svmlight_file(written(gzip.compress(text)), zero_based=zero_based), expected)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (b"1 1:1\n1 2:x\n", {}, "^data: line 2: the value"),
        (b"1 2:1 2:1\n", {}, "^data: line 1: index 2 appears twice"),
        (b"1 -1:1\n", {}, "^data: line 1"),
        (b"1 99999999999:1\n", {}, "index too large"),
        (SEVERAL_LABELS, {}, "^data: line 2: several labels"),
        (b"1,2 1:1\n#\n1,a 1:1\n", {"multilabel": True}, "^data: line 3: expected numbers"),
        (b"1,2 1:1\n#\n1,3 1:a\n", {"multilabel": True}, "^data: line 3: the value"),
        (b"1,2\n3,5\n", {}, "^data: this is a table"),
        (gzip.compress(TEXT, mtime=0)[:-12], {}, "^data: .*cut"),
        (b"1 0:1\n", {"zero_based": False}, "Invalid index 0"),
        (b"1 0:nan\n", {"zero_based": False}, "Invalid index 0"),
        (TEXT, {"n_features": 19}, "n_features was set to 19, but input file contains 20 features"),
        (TEXT, {"n_features": 0}, "n_features must"),
        (TEXT, {"offset": 3}, "n_features is required"),
        (TEXT, {"offset": -1}, "offset must"),
        (TEXT, {"length": None}, "length must"),
        (TEXT, {"zero_based": "no"}, "zero_based must"),
        (TEXT, {"threads": -1}, "threads must"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(text, options, cause):
    with pytest.raises(ValueError, match=cause):
        load_svmlight_file(written(text), **options)


@pytest.mark.parametrize(
    ("source", "error"),
    [("absent", FileNotFoundError), (".", IsADirectoryError), (io.StringIO("1 1:1"), TypeError), (0.5, TypeError)],
)
def test_what_is_not_a_binary_file_is_refused(source, error):
    with pytest.raises(error):
        load_svmlight_file(source)
