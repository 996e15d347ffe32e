"""Draws integrands whose integrals are known: one awkward feature an axis, at a random place and scale."""

import math
import random
from dataclasses import dataclass

from suite.integrals import Integral

# How many decades narrower than its range a feature may be, by the number of dimensions.
DECADES = {1: 6, 2: 4, 3: 2.5}


@dataclass(frozen=True)
class Axis:
    name: str
    lower: float
    upper: float
    scale: float  # the length of a finite range
    centre: float  # of the feature
    width: float
    power: float

    @property
    def offset(self):
        return f"({self.name}-({self.centre!r}))"

    @property
    def scaled(self):
        return f"({self.offset}/{self.width!r})"

    @property
    def sides(self):
        return self.centre - self.lower, self.upper - self.centre

    def mass(self, primitive):
        """Of an even function of `scaled`, given its integral from 0."""
        return self.width * sum(primitive(side / self.width) for side in self.sides)


# Each gives a formula that is not negative, and its integral.


def gaussian(axis):
    return f"exp(-{axis.scaled}^2)", axis.mass(math.erf) * math.sqrt(math.pi) / 2


def lorentzian(axis):
    return f"1/(1+{axis.scaled}^2)", axis.mass(math.atan)


def sech(axis):
    return f"1/cosh({axis.scaled})", axis.mass(lambda u: 2 * math.atan(math.tanh(u / 2)))


def pulse(axis):
    start, end = axis.centre - axis.width, axis.centre + axis.width
    return f"({axis.name}>{start!r})*({axis.name}<{end!r})", min(end, axis.upper) - max(start, axis.lower)


def jump(axis):
    return f"if({axis.offset}>0,exp(-{axis.scaled}),0)", -axis.width * math.expm1(-axis.sides[1] / axis.width)


def cusp(axis):
    return f"exp(-abs({axis.scaled}))", axis.mass(lambda u: -math.expm1(-u))


def tent(axis):
    return f"max(0,1-abs({axis.scaled}))", axis.mass(lambda u: min(u, 1) * (1 - min(u, 1) / 2))


def power(axis):
    exact = sum(side * (side / axis.scale) ** axis.power for side in axis.sides if side) / (axis.power + 1)
    return f"(abs({axis.offset})/{axis.scale!r})^({axis.power!r})", exact


def logarithm(axis):
    exact = sum(side * (1 - math.log(side / axis.scale)) for side in axis.sides if side)
    return f"(-log(abs({axis.offset})/{axis.scale!r}))", exact


def background(axis):
    """Smooth, and as wide as the range."""
    primitive = [math.atan(limit / axis.scale) for limit in (axis.lower, axis.upper)]
    return f"1/(1+({axis.name}/{axis.scale!r})^2)", axis.scale * (primitive[1] - primitive[0])


FAMILIES = {
    "peak": (gaussian, lorentzian, sech),
    "jump": (jump, pulse),
    "kink": (cusp, tent),
    "end": (power, logarithm),
    "interior": (power, logarithm),
}


def short(number):
    """Keeps a failing command readable."""
    return float(f"{number:.9g}")


def decades(chance, low, high):
    return short(10 ** chance.uniform(low, high))


def draw_axis(chance, name, family, narrowest):
    scale = decades(chance, -6, 6)
    lower = chance.choice([0.0, short(scale * chance.uniform(-2, 1))])
    upper = short(lower + scale)
    near_an_end = decades(chance, -narrowest, -1)
    place = chance.choice([chance.uniform(0.01, 0.99), chance.uniform(0.01, 0.99), near_an_end, 1 - near_an_end])
    centre = chance.choice([lower, upper]) if family == "end" else short(lower + place * scale)
    if family not in ("end", "interior") and chance.random() < 0.3:
        lower, upper = chance.choice([(-math.inf, upper), (lower, math.inf), (-math.inf, math.inf)])
    width = short(scale * decades(chance, -narrowest, 0))
    return Axis(name, lower, upper, scale, centre, width, round(chance.uniform(-0.9, 1.5), 3))


def product(factors):
    formulas, integrals = zip(*factors, strict=True)
    return "*".join(formulas), math.prod(integrals)


def draw(family, dimensions, seed):
    """Half of them stand on a background, which has up to 10,000 times their mass."""
    name = f"{family}-{dimensions}-{seed}"
    chance = random.Random(name)
    axes = [draw_axis(chance, variable, family, DECADES[dimensions]) for variable in "xyz"[:dimensions]]
    formula, exact = product(chance.choice(FAMILIES[family])(axis) for axis in axes)
    if chance.random() < 0.5:
        smooth, mass = product(map(background, axes))
        height = short(decades(chance, -2, 4) * exact / mass)
        formula, exact = f"{formula}+{height!r}*{smooth}", exact + height * mass
    return Integral(name, formula, tuple(f"{axis.name}={axis.lower!r}:{axis.upper!r}" for axis in axes), exact)
