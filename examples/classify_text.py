"""Classifies text in a scikit-learn pipeline, with a grid search over the terms and the penalty.

usage: classify_text.py [FOLDER]

FOLDER has a subfolder of text files for each class. Without it, the docstrings of three packages in Python's
own library are the texts, and the packages are the classes.
"""

import ast
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from sklearn.datasets import load_files
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import Pipeline
from treadle import LogisticRegression  # the one line that differs from scikit-learn


def docstrings(package: str) -> Iterator[str]:
    for path in sorted(Path(sysconfig.get_path("stdlib"), package).glob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and (text := ast.get_docstring(node)):
                yield text


def read_texts() -> tuple[list[str], list[str]]:
    if len(sys.argv) > 1:
        files = load_files(sys.argv[1], encoding="utf-8", decode_error="replace")
        return files.data, [files.target_names[number] for number in files.target]
    pairs = [(text, package) for package in ("asyncio", "email", "logging") for text in docstrings(package)]
    return [text for text, _ in pairs], [package for _, package in pairs]


def main() -> None:
    texts, test_texts, labels, test_labels = train_test_split(*read_texts(), random_state=0)
    pipeline = Pipeline([("terms", TfidfVectorizer(sublinear_tf=True)), ("model", LogisticRegression())])
    grid = {"terms__ngram_range": [(1, 1), (1, 2)], "model__C": [1, 10, 100]}
    search = GridSearchCV(pipeline, grid, cv=3, n_jobs=2).fit(texts, labels)
    model = search.best_estimator_["model"]
    print(f"best: {search.best_params_}")
    print(f"trained on the {model.device_}, to within {model.gap_:.0e} of the least objective")
    print(f"accuracy on {len(test_texts)} new texts: {search.score(test_texts, test_labels):.3f}")


if __name__ == "__main__":
    main()
