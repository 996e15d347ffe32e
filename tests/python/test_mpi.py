"""treadle-mpi against one process. tests/c/test_ranks.c takes every kind of loss through the library's ranks."""

import gzip
import os
import re
from pathlib import Path

import numpy as np
import pytest
from harness import Program, parse_json
from launching import assert_trains_alike, on_ranks
from loss_fitting import Task, read_weights
from samples import sample

OPENING_BYTES = 400


def write_shards(pattern, lines, ends):
    Path("data").write_text("".join(lines))
    for rank, (first, end) in enumerate(zip((0, *ends), ends, strict=False)):
        Path(pattern.format(rank)).write_text("".join(lines[first:end]))


@pytest.mark.parametrize(
    ("ranks", "options", "loss", "labels"),
    [
        (1, "-s 0", "logistic", (1, -1)),
        (2, "-s 3", "hinge", (1, -1)),
        (3, "--loss softmax", "softmax", (2, 3, 1)),
        (4, "-s 11", "squared-epsilon-insensitive", None),
    ],
)
def test_ranks_reach_the_optimum_of_one_process(device, ranks, options, loss, labels):
    data = sample(labels=labels).write("data")
    report = assert_trains_alike(ranks, *options.split(), "-B", 1, device=device)
    assert report["objective"] == pytest.approx(Task(data, loss, 0.1).objective(read_weights("model")[1]), rel=1e-9)
    assert report["device"].startswith(device)
    assert 1 <= report["threads"] <= max(1, len(os.sched_getaffinity(0)) // ranks) or "OMP_NUM_THREADS" in os.environ


def test_one_machine_runs_whatever_transports_its_site_has_turned_off():
    sample().write("data")
    Path(".openmpi").mkdir()
    Path(".openmpi/mca-params.conf").write_text("pml = ucx\nbtl = ^vader,tcp\n")
    unchosen = [
        word for word in on_ranks(2).words if not str(word).startswith(("OMPI_MCA_pml=", "OMPI_MCA_btl=", "HWLOC"))
    ]
    result = Program(*unchosen)("train", "--json", "--device", "cpu", "data", env={"HOME": str(Path.cwd())})
    assert (parse_json(result.stdout)["ranks"], result.stderr) == (2, "")


def test_a_rank_may_have_no_line_of_a_file():
    Path("data").write_text("1 " + " ".join(f"{j}:1" for j in range(1, 60)) + "\n-1 2:1")
    assert_trains_alike(4, "-s", 0)


def test_one_index_of_zero_sets_the_base_for_all_and_weights_follow_the_rows():
    Path("data").write_text(sample().text() + "1 0:2 30:1\n")
    np.savetxt("weights", np.arange(301) % 7)
    assert_trains_alike(3, "-s", 6, "--scale", "--balanced", "--weights", "weights")


def test_shards_may_be_empty_compressed_or_short_of_a_class():
    lines = sorted(sample(labels=(2, 3, 1)).text().splitlines(keepends=True))
    write_shards("part-{:02}.svm", lines, (0, 20, 200, 300))
    Path("part-02.svm").write_bytes(gzip.compress(Path("part-02.svm").read_bytes()))
    assert_trains_alike(4, "-s", 2, data="part-{rank:2}.svm")


def train_on_two_tables(lines, cut):
    write_shards("part-{}", lines, (cut, len(lines)))
    for path in map(Path, ("data", "part-0", "part-1")):
        path.write_text("kind,size,site\n" + path.read_text())
    np.savetxt("weights", np.arange(len(lines)) % 7)
    options = ("-s", 0, "--categorical", "site", "--missing", "drop", "--weights", "weights")
    return assert_trains_alike(2, *options, data="part-{rank}")


def test_shards_of_a_table_agree_on_names_and_categories():
    lines = [f"k{i // 14},{i % 9 or ''},s{i // 6}\n" for i in range(40)]
    assert train_on_two_tables(lines, 12)["class_names"] == ["k0", "k1", "k2"]


def test_a_shard_of_a_table_may_lose_all_its_rows():
    lines = [f"k{i % 3},{'' if i < 4 else i % 9},s{i // 6}\n" for i in range(20)]
    assert train_on_two_tables(lines, 4)["dropped_rows"] == 4


def test_a_shard_of_an_array_may_have_no_rows_or_lose_all():
    table = np.column_stack([np.arange(20) % 2, np.arange(20) % 7, np.where(np.arange(20) < 4, np.nan, 1)])
    for name, rows in {"data": table, "part-0": table[:0], "part-1": table[:4], "part-2": table[4:]}.items():
        np.save(name, rows)
    report = assert_trains_alike(3, "-s", 0, "--missing", "drop", data="part-{rank}.npy", whole="data.npy")
    assert report["dropped_rows"] == 4


def test_a_compressed_file_is_read_by_all_and_one_rank_reports(treadle):
    Path("data").write_bytes(gzip.compress(sample().text().encode()))
    result = on_ranks(3)("train", "-s", 0, "--gap", 1e-12, "data")
    [note] = result.stderr.splitlines()
    assert "every rank read all of it" in note
    [objective] = re.findall(r"^objective +(.*)", result.stdout, re.M)
    assert float(objective) == pytest.approx(
        treadle.json("train", "-s", 0, "--gap", 1e-12, "data", "alone")["objective"]
    )
    assert "ranks      3, with 300 rows" in result.stdout
    assert Path("data.model").exists()


@pytest.mark.parametrize(("ranks", "options"), [(3, "-v 4"), (2, "-C --refit"), (2, "--validate held")])
def test_a_selection_has_the_folds_and_the_scores_of_one_process(treadle, ranks, options):
    sample().write("data")
    sample(rows=77).write("held")
    words = ("train", "-s", 0, "--metric", "log-loss", "--gap", 1e-10, "--device", "cpu", *options.split(), "data")
    shared, alone = on_ranks(ranks).json(*words), treadle.json(*words)
    assert shared["score"] == pytest.approx(alone["score"], rel=1e-4)
    for key in ("cost", "folds", "points", "rows", "accuracy"):
        assert shared[key] == alone[key]
    if "refit" in alone:
        assert shared["refit"]["objective"] == pytest.approx(alone["refit"]["objective"], rel=1e-9)


def test_a_metric_that_later_ranks_cannot_measure_gets_the_warning_of_one_process(treadle):
    sample().write("data")
    Path("held").write_text("1 1:1\n7 1:1\n8 1:1\n")
    words = ("train", "-s", 0, "--metric", "log-loss", "--validate", "held", "data")
    [warning] = on_ranks(3)(*words).stderr.splitlines()
    assert "no class for the label 7" in warning
    assert warning == treadle(*words).stderr.strip()


def test_the_traffic_is_what_the_manual_calculates():
    used = len(set(sample(rows=400, columns=5000, density=0.04).write("data").x.indices))
    report = on_ranks(2).json("train", "-s", 0, "--gap", 1e-8, "--device", "cpu", "data")
    products, iterations, traffic = report["products"], report["iterations"], report["traffic"]
    assert traffic["calls"] == pytest.approx(4 * products + 7 * iterations + 20, rel=0.1)
    vectors = 4 * (used * (products + 4 * iterations + 1) + report["columns"])
    assert vectors <= traffic["bytes"] <= vectors + OPENING_BYTES * traffic["calls"]
