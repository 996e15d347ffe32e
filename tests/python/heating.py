"""What the tests of heat share."""

import shlex

import numpy as np
from harness import TREADLE, Program


class Heat(Program):
    """`treadle heat` on one device. The first argument of a call is split as a shell would split it."""

    def __init__(self, device):
        super().__init__(TREADLE, "heat", "--device", device)

    def __call__(self, line="", *arguments, **options):
        return super().__call__(*shlex.split(line), *arguments, **options)

    def field(self, line, *arguments):
        """The final temperatures, with x as the last axis."""
        self(line, *arguments, "-o", "field.npy")
        return np.load("field.npy")


def centres(sizes, cells):
    """The coordinates x, y and z of the cells' centres, each as an array of a field's shape."""
    axes = [(np.arange(count) + 0.5) * size / count for size, count in zip(sizes, cells, strict=True)]
    return np.meshgrid(*axes[::-1], indexing="ij")[::-1]


def commas(numbers):
    return ",".join(str(number) for number in numbers)
