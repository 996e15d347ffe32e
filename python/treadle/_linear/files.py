"""Reads a model file into the estimator that would have trained it."""

import os
from ctypes import byref, c_char_p, c_void_p
from typing import Any

import numpy as np

from treadle._c import train as c
from treadle._context import borrow_context, from_c, owned, path_to_c
from treadle._linear.any_loss import LinearClassifier, LinearRanker, LinearRegressor
from treadle._linear.base import LinearModel
from treadle._linear.logistic import LogisticRegression
from treadle._linear.svm import LinearSVC, LinearSVR
from treadle._linear.training import Fit
from treadle._linear.weights import classes_of, weights_of

_FOR_ANY_LOSS = {
    c.Task.CLASSIFICATION: LinearClassifier,
    c.Task.REGRESSION: LinearRegressor,
    c.Task.RANKING: LinearRanker,
}


def _blank_estimator(model: c_void_p) -> LinearModel:
    loss, ratio, bias = c.loss_name(c.model_loss(model)).decode(), c.model_l1_ratio(model), c.model_bias(model)
    parameter = c.model_loss_parameter(model)
    intercept: dict[str, Any] = {"fit_intercept": bias > 0}
    as_liblinear: dict[str, Any] = intercept | {"intercept_scaling": bias if bias > 0 else 1}
    if loss == "softmax":
        scheme = "multinomial" if c.model_classes(model) == 2 else "deprecated"
        return LogisticRegression(l1_ratio=ratio, multi_class=scheme, **intercept)
    if loss == "logistic":
        return LogisticRegression(l1_ratio=ratio, solver="liblinear", **as_liblinear)
    if loss == "multiclass-hinge" and ratio == 0:
        return LinearSVC(multi_class="crammer_singer", **as_liblinear)
    if loss in ("hinge", "squared-hinge") and ratio in (0, 1):
        return LinearSVC("l1" if ratio else "l2", loss.replace("-", "_"), **as_liblinear)
    if loss.endswith("epsilon-insensitive") and ratio == 0:
        return LinearSVR(epsilon=parameter, loss=loss.replace("-", "_"), **as_liblinear)
    kind = _FOR_ANY_LOSS[c.model_task(model)]
    return kind(f"{loss}:{parameter!r}" if parameter else loss, l1_ratio=ratio, **intercept)


def _feature_names(model: c_void_p) -> list[str] | None:
    """A category's features are named as pandas.get_dummies() names them."""
    if not c.model_feature_names(model, None, None):
        return None
    headings, values = ((c_char_p * c.model_features(model))() for _ in range(2))
    c.model_feature_names(model, headings, values)
    pairs = zip(headings, values, strict=True)
    return [from_c(heading if value is None else heading + b"_" + value) for heading, value in pairs]


def load_model(path: str | os.PathLike[str]) -> Any:
    """Reads a model of Treadle's or LIBLINEAR's. A file keeps the loss and the weights, but not C or `gap_`."""
    if path != "-":
        os.stat(path)  # noqa: PTH116, for Python's own FileNotFoundError
    with borrow_context("cpu") as context, owned(c.model_destroy) as model:
        context.call(c.model_read, path_to_c(path), byref(model))
        if c.model_task(model) == c.Task.ONE_CLASS or c.model_classes(model) < 2:
            raise ValueError(f"{path} is a model of one class, which only the command and the C library can use")
        estimator = _blank_estimator(model)
        estimator.n_features_in_ = c.model_features(model)
        if names := _feature_names(model):
            estimator.feature_names_in_ = np.array(names, dtype=object)
        if c.model_task(model) == c.Task.CLASSIFICATION:
            estimator.classes_ = np.sort(classes_of(model))
        estimator._adopt(Fit(weights_of(model), gap=np.nan, iterations=0, device="cpu", stopped_short=False))
    return estimator
