"""The examples of docs/python-numerics.md, which assert their own results."""

import re

import pytest
from harness import ROOT

EXAMPLES = re.findall(r"(?s)## (\w+)\n\n```python\n(.*?)```", (ROOT / "docs" / "python-numerics.md").read_text())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["load_svmlight_file", "Matrix", "integrate", "heat", "devices"])
def test_an_example_holds(name, monkeypatch):
    monkeypatch.setenv("TREADLE_DEVICE", "cpu")
    example = dict(EXAMPLES)[name]
    assert "assert " in example
    exec(example, {})
