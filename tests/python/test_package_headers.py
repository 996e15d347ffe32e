"""python/treadle/_c against include/treadle. The C compiler judges each claim."""

import ctypes
import importlib
import os
import pkgutil
import re
import shutil
from enum import IntEnum

import pytest
from harness import ROOT, Program
from treadle import _c
from treadle._c.library import Struct
from treadle._c.train import METHODS

MODULES = [importlib.import_module(f"treadle._c.{module.name}") for module in pkgutil.iter_modules(_c.__path__)]
HEADERS = re.sub(r"(?s)/\*.*?\*/", "", "".join(path.read_text() for path in (ROOT / "include").rglob("*.h")))

UNUSED_CONSTANTS = {"TREADLE_TASK_OF_LOSS"}
RENAMED_CONSTANTS = {"NO_LOSS": "LOSS_OF_SOLVER"}

# What __builtin_classify_type says. Characters, enums and truth values lie between 1 and 4.
INTEGER, POINTER, REAL = 1, 5, 8
PRELUDE = """#include <stddef.h>
#include "treadle/treadle.h"
#define KIND(value) (__builtin_classify_type(value) <= 4 ? 1 : __builtin_classify_type(value))
"""


def declared(is_wanted):
    found = [(name, value) for module in MODULES for name, value in vars(module).items() if is_wanted(name, value)]
    assert found
    return found


def subclasses(base):
    return declared(lambda _, value: isinstance(value, type) and issubclass(value, base) and value is not base)


def c_name(name):
    return "treadle" + re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name)


def members_in_header(keyword, name):
    [body] = re.findall(rf"typedef {keyword} {c_name(name)} {{(.*?)}}", HEADERS, re.S)
    return re.findall(r"(\w+)\s*(?:\[\w+\])?\s*[,;]" if keyword == "struct" else r"TREADLE_\w+", body)


def type_claims(c_value, ours):
    yield f"sizeof({c_value}) == {ctypes.sizeof(ours)}"
    if issubclass(ours, ctypes.Array):
        yield from type_claims(f"({c_value})[0]", ours._type_)
        return
    code = getattr(ours, "_type_", None)
    kind = REAL if code in ("d", "f") else INTEGER if isinstance(code, str) and code not in "zP" else POINTER
    yield f"KIND({c_value}) == {kind}"
    if isinstance(code, type):
        yield f"sizeof(*{c_value}) == {ctypes.sizeof(code)}"


def struct_claims(name, struct):
    yield f"sizeof({c_name(name)}) == {ctypes.sizeof(struct)}"
    for member, ours in struct._fields_:
        yield f"offsetof({c_name(name)}, {member}) == {getattr(struct, member).offset}"
        yield from type_claims(f"(({c_name(name)} *)0)->{member}", ours)


def signature_claims(prototype, result, arguments):
    """`prototype` is the C text before a function's brackets and within them."""
    returned, listed = prototype
    parameters = [] if listed == "void" else [re.sub(r"\w+$", "", each.strip()) for each in listed.split(",")]
    assert (len(parameters), returned.strip() == "void") == (len(arguments), result is None), prototype
    for c_type, ours in zip((returned, *parameters), (result, *arguments), strict=True):
        if ours is not None:
            yield from type_claims(f"*({c_type} *)0", ours)


def assert_true_in_c(claims, status=0):
    compiler = Program(shutil.which(os.environ.get("CC", "cc")) or pytest.skip("there is no C compiler"))
    lines = [f'_Static_assert({claim}, "{claim}");\n' for claim in claims]
    assert lines
    compiler("-fsyntax-only", "-I", ROOT / "include", "-xc", "-", input=PRELUDE + "".join(lines), status=status)


def test_structs():
    structs = subclasses(Struct)
    for name, struct in structs:
        assert [member for member, _ in struct._fields_] == members_in_header("struct", name)
    assert_true_in_c(claim for name, struct in structs for claim in struct_claims(name, struct))


def test_enums():
    claims = []
    for name, enum in subclasses(IntEnum):
        in_header = members_in_header("enum", name)
        for member in enum:
            [constant] = {f"TREADLE_{member.name}", f"{c_name(name).upper()}_{member.name}"} & set(in_header)
            claims.append(f"{constant} == {member.value}")
            in_header.remove(constant)
        assert [constant for constant in in_header if constant not in UNUSED_CONSTANTS] == []
    assert_true_in_c(claims)


def test_constants():
    constants = declared(lambda name, value: name.isupper() and isinstance(value, int))
    assert_true_in_c(f"TREADLE_{RENAMED_CONSTANTS.get(name, name)} == {value}" for name, value in constants)


def test_the_names_of_the_methods():
    names = ["TREADLE_METHOD_" + name.upper().replace("-", "_") for name in METHODS]
    assert names == members_in_header("enum", "Method")
    assert_true_in_c(f"{name} == {value}" for value, name in enumerate(names))


def test_functions():
    claims = []
    for _, function in declared(lambda _, value: isinstance(value, ctypes._CFuncPtr)):
        [prototype] = re.findall(rf"TREADLE_API ([^(;]*)\b{function.__name__}\(([^)]*)\);", HEADERS)
        claims += signature_claims(prototype, function.restype, function.argtypes)
    assert_true_in_c(claims)


def test_callbacks():
    claims = []
    for name, callback in subclasses(ctypes._CFuncPtr):
        [prototype] = re.findall(rf"typedef ([^(;]*)\b{c_name(name)}\(([^)]*)\);", HEADERS)
        claims += signature_claims(prototype, callback._restype_, callback._argtypes_)
    assert_true_in_c(claims)


@pytest.mark.parametrize("wrong_type", [ctypes.c_int64, ctypes.c_float, ctypes.c_void_p])
def test_a_wrong_member_would_be_noticed(wrong_type):
    def class_weight(weight_type):
        return type("ClassWeight", (Struct,), {"_fields_": (("label", ctypes.c_int), ("weight", weight_type))})

    assert_true_in_c(struct_claims("ClassWeight", class_weight(ctypes.c_double)))
    assert_true_in_c(struct_claims("ClassWeight", class_weight(wrong_type)), status=1)
