"""Peak memory for each entry of the matrix, beyond the vectors.

On the host it is the greatest resident size of `treadle train`, less that of the same command on 50 rows (the code,
the stacks and CUDA itself), less eight vectors of doubles over the rows and eight over the columns. On the card it is
what treadle-bench-products counts, with nothing taken off: the prepared matrix, and the peak while preparing it.
"""

from collections.abc import Iterator
from functools import partial

from suite import datasets, treadle
from suite.cases import Case, Measurement, at_most
from suite.sections import products
from suite.settings import Settings

HOST_BYTES, CARD_BYTES, PREPARING_BYTES = 28, 32, 48
EMPTY_ROWS = 50
VECTOR_BYTES = 8 * 8  # for each row and each column


def cases(settings: Settings) -> Iterator[Case]:
    for shape in products.SHAPES:
        title = f"bytes an entry, {shape}-shaped"
        for device in ("cpu", "gpu"):
            on_host = partial(_on_host, settings, shape, device)
            yield Case(f"{title}, host, --device {device}", at_most(HOST_BYTES, "B"), on_host)
        on_card = partial(_on_card, settings, shape)
        yield Case(f"{title}, card", at_most(CARD_BYTES, "B"), partial(on_card, "resident_bytes"))
        yield Case(f"{title}, card, preparing", at_most(PREPARING_BYTES, "B"), partial(on_card, "peak_bytes"))


def _on_host(settings: Settings, shape: str, device: str) -> Measurement:
    if device == "gpu":
        treadle.require_gpu(settings)

    def peak_bytes(data: datasets.DataSet) -> int:
        return max(run.peak_bytes for run in treadle.train(settings, data, device, treadle.DEFAULT_GAP).timing.runs)

    data = datasets.shaped(settings, shape)
    peak, empty = peak_bytes(data), peak_bytes(datasets.shaped(settings, "rcv1", EMPTY_ROWS))
    vectors, entries = VECTOR_BYTES * (data.arrays.rows + data.arrays.columns), len(data.arrays.index)
    note = (
        f"{peak / 1e6:.0f} MB ({peak / entries:.1f} B an entry), "
        f"less {empty / 1e6:.0f} MB for the empty process and {vectors / 1e6:.0f} MB for vectors"
    )
    details = {"peak_bytes": peak, "empty_bytes": empty, "vector_bytes": vectors, "entries": entries}
    return Measurement(max(0, peak - empty - vectors) / entries, None, "B", note, details)


def _on_card(settings: Settings, shape: str, key: str) -> Measurement:
    report = products.report(settings, shape)
    size, entries = report[key], report["entries"]
    note = f"{size / 1e6:.0f} MB for {entries:,} entries"
    return Measurement(size / entries, None, "B", note, {key: size, "entries": entries})
