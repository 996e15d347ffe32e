"""Linear models, integrals and heat diffusion on a GPU or a CPU. The estimators stand in for scikit-learn's."""

from treadle._c import library as _library
from treadle._context import DeviceError
from treadle._matrix import Matrix

__version__: str = _library.version().decode()

__all__ = ["DeviceError", "Matrix"]
