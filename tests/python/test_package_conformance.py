"""scikit-learn's own checks of an estimator."""

import pytest
import treadle
from estimator_samples import ESTIMATORS
from sklearn.utils.estimator_checks import check_estimator

# docs/python.md lists these. test_package_fits.py makes the same comparison, to the digits that a gap can prove.
EXPECTED_FAILURES = dict.fromkeys(
    ("check_sample_weight_equivalence_on_dense_data", "check_sample_weight_equivalence_on_sparse_data"),
    "it wants weighted and repeated rows to give the same scores to 1e-7, which is far finer than tol",
)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_check_estimator(estimator):
    is_excused = not isinstance(estimator, treadle.Ridge | treadle.ElasticNet | treadle.LinearRanker)
    results = check_estimator(estimator, expected_failed_checks=EXPECTED_FAILURES if is_excused else {})
    assert sum(result["status"] == "passed" for result in results) >= 35
