"""NDCG of many queries at once. scikit-learn's takes only queries of one length."""

import numpy as np
from numpy.typing import NDArray

from treadle._linear.objective import Floats


def _discounted_gains(gains: Floats, merit: Floats, queries: NDArray[np.int64]) -> Floats:
    """For each query, with its rows listed by falling merit. Rows that tie share their gains."""
    order = np.lexsort((-merit, queries))
    gains, merit, queries = gains[order], merit[order], queries[order]
    places = np.arange(len(order)) - np.searchsorted(queries, queries)
    ties = np.cumsum((places == 0) | (merit != np.roll(merit, 1))) - 1
    shared = np.bincount(ties, gains) / np.bincount(ties)
    return np.bincount(queries, shared[ties] / np.log2(places + 2)).astype(np.float64)


def mean_ndcg(grades: Floats, scores: Floats, queries: NDArray[np.int64]) -> float:
    """Queries are numbered from 0 without gaps. A grade's gain is 2^grade - 1, and a query with none counts as 0."""
    if grades.min() < 0:
        raise ValueError(f"NDCG takes no negative grades, but y holds {grades.min()}")
    top = np.zeros(queries.max() + 1)
    np.maximum.at(top, queries, grades)
    gains = np.exp2(grades - top[queries]) - np.exp2(-top[queries])  # scaled so that none overflows
    reached, best = (_discounted_gains(gains, merit, queries) for merit in (scores, grades))
    return float(np.divide(reached, best, out=np.zeros(len(best)), where=best > 0).mean())
