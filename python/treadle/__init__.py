"""Linear models, integrals and heat diffusion on a GPU or a CPU. The estimators stand in for scikit-learn's."""

from treadle._c import library as _library
from treadle._context import DeviceError
from treadle._devices import Device, devices
from treadle._heat import heat
from treadle._heat_result import HeatResult
from treadle._integrate import IntegralResult, integrate
from treadle._linear.any_loss import LinearClassifier, LinearRanker, LinearRegressor
from treadle._linear.files import load_model
from treadle._linear.least_squares import ElasticNet, Lasso, Ridge
from treadle._linear.logistic import LogisticRegression
from treadle._linear.logistic_cv import LogisticRegressionCV
from treadle._linear.svm import LinearSVC, LinearSVR
from treadle._matrix import Matrix
from treadle._svmlight import load_svmlight_file

__version__: str = _library.version().decode()

__all__ = [
    "Device",
    "DeviceError",
    "ElasticNet",
    "HeatResult",
    "IntegralResult",
    "Lasso",
    "LinearClassifier",
    "LinearRanker",
    "LinearRegressor",
    "LinearSVC",
    "LinearSVR",
    "LogisticRegression",
    "LogisticRegressionCV",
    "Matrix",
    "Ridge",
    "devices",
    "heat",
    "integrate",
    "load_model",
    "load_svmlight_file",
]

# Pickles then name the public place of each class, which lasts whatever becomes of the private modules.
for _name in __all__:
    globals()[_name].__module__ = __name__
