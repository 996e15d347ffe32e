"""Results as text: a Markdown table that also lines up on a terminal, then a note for each row."""

from suite.cases import Result

HEADINGS = ("what", "Treadle", "baseline", "ratio", "bar", "verdict")


def _quantity(number: float, unit: str) -> str:
    return f"{number:.0f} {unit}" if number >= 100 or isinstance(number, int) else f"{number:#.3g} {unit}"


def _figures(result: Result) -> tuple[str, str, str]:
    found = result.measurement
    if found is None:
        return "", "", ""
    if found.baseline is None:
        return _quantity(found.figure, found.unit), "", ""
    ratio = f"{found.baseline / found.figure:.2f}x" if found.figure else ""
    return _quantity(found.figure, found.unit), _quantity(found.baseline, found.unit), ratio


def _note(result: Result) -> str:
    return result.measurement.note if result.measurement else result.reason


def summary(result: Result) -> str:
    return f"{', '.join(filter(None, (result.verdict, *_figures(result))))}: {_note(result)}"


def render(results: list[Result]) -> str:
    rows = [(result.title, *_figures(result), result.bar, result.verdict) for result in results]
    widths = [max(map(len, column)) for column in zip(HEADINGS, *rows, strict=True)]
    rule = tuple("-" * width for width in widths)
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in (HEADINGS, rule, *rows)]
    return "\n".join([*lines, "", *(f"- {result.title}: {_note(result)}" for result in results)])
