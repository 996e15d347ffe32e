"""Three large real sets, made from data that Debian packages. The same bytes every time.

fashion  10 kinds of clothing, from 784 pixels: Fashion-MNIST, by Zalando (MIT licence)
wordnet  which of 45 lexicographer files a gloss is in: WordNet 3.0, by Princeton University (WordNet licence)
gcide    whether an entry defines a noun: the GNU Collaborative International Dictionary of English (GPL)

The labels are the makers' own. Fashion-MNIST keeps its official split; of the texts, every tenth is held out. A text
becomes a unit row of tf-idf values for its words and its pairs of neighbouring words.
"""

import gzip
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from suite.cases import UnavailableError

Documents = list[tuple[int, str]]  # a label and a text
Integers = NDArray[np.int64]

PACKAGES = {
    "fashion": ("dataset-fashion-mnist", "datasets/fashion-mnist"),
    "wordnet": ("wordnet-base", "wordnet"),
    "gcide": ("dict-gcide", "dictd/gcide.dict.dz"),
}
PIXELS, IMAGE_HEADER_BYTES, LABEL_HEADER_BYTES = 784, 16, 8
HELD_OUT_ONE_IN = 10

WORD = re.compile("[a-z]+")
ENTRY_BREAK = re.compile(r"\n(?=\S)")
HEADWORD_AND_PART_OF_SPEECH = re.compile(r"[^\n\\]+\\.{0,200}?[ ,](?P<part>n|a|adj|v|adv)\.", re.DOTALL)
GIVEAWAYS = re.compile(r"^\s*[it]\.|\[[^\]]*\]")  # the rest of "v. t.", and notes in brackets


def write(name: str, share: Path, train: Path, test: Path) -> None:
    """`share` is /usr/share, or the like in packages unpacked with dpkg -x."""
    package, place = PACKAGES[name]
    source = share / place
    if not source.exists():
        raise UnavailableError(f"no {name} set: install {package}, or give --share or --real")
    if name == "fashion":
        _write_images(source, "train", train)
        _write_images(source, "t10k", test)
    else:
        _write_texts(list(_glosses(source) if name == "wordnet" else _definitions(source)), train, test)


def _write_images(folder: Path, part: str, path: Path) -> None:
    labels = gzip.decompress((folder / f"{part}-labels-idx1-ubyte.gz").read_bytes())[LABEL_HEADER_BYTES:]
    pixels = gzip.decompress((folder / f"{part}-images-idx3-ubyte.gz").read_bytes())
    images = np.frombuffer(pixels, np.uint8, offset=IMAGE_HEADER_BYTES).reshape(-1, PIXELS)
    # There are a hundred times fewer possible entries than entries, so each is formatted once.
    entries = np.array([[f" {pixel + 1}:{grey / 255:.6g}" for grey in range(256)] for pixel in range(PIXELS)], object)
    with path.open("w") as file:
        for label, image in zip(labels, images, strict=True):
            lit = np.flatnonzero(image)
            file.write(f"{label}{''.join(entries[lit, image[lit]].tolist())}\n")


def _glosses(folder: Path) -> Iterator[tuple[int, str]]:
    for part in ("noun", "verb", "adj", "adv"):
        with (folder / f"data.{part}").open(encoding="latin-1") as file:
            for synset in (line for line in file if line[0] != " "):  # each file opens with its licence, indented
                fields, _, gloss = synset.partition("|")
                yield int(fields.split()[1]), gloss


def _definitions(path: Path) -> Iterator[tuple[int, str]]:
    for entry in ENTRY_BREAK.split(gzip.decompress(path.read_bytes()).decode("latin-1")):
        if opening := HEADWORD_AND_PART_OF_SPEECH.match(entry):
            yield 1 if opening["part"] == "n" else -1, GIVEAWAYS.sub(" ", entry[opening.end() :])


def _count_terms(documents: Documents) -> tuple[Integers, Integers, Integers]:
    """Returns documents, terms and counts, sorted in that order. A term is a number that sorts as its text would."""
    texts = [WORD.findall(text.lower()) for _, text in documents]
    numbers = {word: number for number, word in enumerate(sorted(set(chain.from_iterable(texts))), 1)}
    base = len(numbers) + 1
    word = np.fromiter(map(numbers.__getitem__, chain.from_iterable(texts)), np.int64)
    document = np.repeat(np.arange(len(texts)), [len(words) for words in texts])
    singles = (document * base + word) * base
    pairs = (singles[:-1] + word[1:])[document[:-1] == document[1:]]
    keys, counts = np.unique(np.concatenate([singles, pairs]), return_counts=True)
    return keys // base**2, keys % base**2, counts


def _write_texts(documents: Documents, train: Path, test: Path) -> None:
    held_out = np.arange(len(documents)) % HELD_OUT_ONE_IN == HELD_OUT_ONE_IN - 1
    document, term, count = _count_terms(documents)

    # The held-out texts have no say in the columns or their weights.
    terms, term = np.unique(term, return_inverse=True)
    frequency = np.bincount(term[~held_out[document]], minlength=len(terms))
    known = frequency[term] > 0
    document, term, count = document[known], term[known], count[known]
    column = np.cumsum(frequency > 0)[term]
    value = (1 + np.log(count)) * np.log(np.count_nonzero(~held_out) / frequency[term])
    value /= np.sqrt(np.bincount(document, value * value))[document]

    start = np.searchsorted(document, np.arange(len(documents) + 1))
    with train.open("w") as train_file, test.open("w") as test_file:
        for row, (label, _) in enumerate(documents):
            span = slice(start[row], start[row + 1])
            entries = "".join(map(" {}:{:.6g}".format, column[span].tolist(), value[span].tolist()))
            (test_file if held_out[row] else train_file).write(f"{label}{entries}\n")
