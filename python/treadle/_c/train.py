"""treadle/dataset.h, treadle/loss.h, treadle/model.h and treadle/train.h."""

from ctypes import CFUNCTYPE, POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_int32, c_int64, c_size_t, c_void_p
from enum import IntEnum

from treadle._c.library import Struct, bind, bind_call
from treadle._c.matrix import MatrixArrays

NO_LOSS, LOSS_FORMULA, LOSS_CALLBACK = 0, 18, 19
METHODS = ("auto", "newton", "bundle", "plain-bundle", "lagrangian", "descent")


class Task(IntEnum):
    CLASSIFICATION = 1
    REGRESSION = 2
    ONE_CLASS = 3
    RANKING = 4


class Iteration(Struct):
    _fields_ = (
        ("size", c_size_t),
        ("fit", c_int),
        ("planes", c_int),
        ("iteration", c_int64),
        ("objective", c_double),
        ("lower_bound", c_double),
        ("seconds", c_double),
    )


class ClassWeight(Struct):
    _fields_ = (("label", c_int), ("weight", c_double))


Doubles = POINTER(c_double)
LossFunction = CFUNCTYPE(c_bool, c_void_p, c_int64, Doubles, Doubles, Doubles, Doubles)
TraceFunction = CFUNCTYPE(None, c_void_p, POINTER(Iteration))


class TrainOptions(Struct):
    _fields_ = (
        ("size", c_size_t),
        ("solver", c_int),
        ("precision", c_int),
        ("cost", c_double),
        ("tube", c_double),
        ("bias", c_double),
        ("gap", c_double),
        ("tolerance", c_double),
        ("class_weights", POINTER(ClassWeight)),
        ("class_weight_count", c_int64),
        ("method", c_int),
        ("loss", c_int),
        ("loss_parameter", c_double),
        ("lambda", c_double),
        ("class_costs", Doubles),
        ("class_cost_rows", c_int64),
        ("formula", c_char_p),
        ("callback", LossFunction),
        ("callback_data", c_void_p),
        ("task", c_int),
        ("most_iterations", c_int64),
        ("bundle_bytes", c_int64),
        ("trace", TraceFunction),
        ("trace_data", c_void_p),
        ("l1_ratio", c_double),
        ("free_bias", c_bool),
        ("balances_classes", c_bool),
        ("scales", c_bool),
        ("row_weights", Doubles),
        ("start", c_void_p),
        ("most_seconds", c_double),
        ("checkpoint", c_char_p),
        ("checkpoint_seconds", c_double),
    )


class TrainReport(Struct):
    _fields_ = (
        ("size", c_size_t),
        ("objective", c_double),
        ("gap", c_double),
        ("converged", c_bool),
        ("iterations", c_int64),
        ("products", c_int64),
        ("prepare_seconds", c_double),
        ("solve_seconds", c_double),
        ("device", c_char * 16),
        ("lower_bound", c_double),
        ("cost", c_double),
        ("method", c_int),
        ("wait_seconds", c_double),
        ("streamed_entries", c_int64),
    )


class ModelParts(Struct):
    _fields_ = (
        ("size", c_size_t),
        ("features", c_int64),
        ("weights", Doubles),
        ("classes", c_int),
        ("labels", POINTER(c_int)),
        ("class_names", POINTER(c_char_p)),
        ("rho", c_double),
    )


dataset_from_arrays = bind_call("dataset_from_arrays", POINTER(MatrixArrays), Doubles, c_void_p, POINTER(c_void_p))
dataset_destroy = bind("dataset_destroy", None, c_void_p)

loss_name = bind("loss_name", c_char_p, c_int)
loss_named = bind("loss_named", c_int, c_char_p)

train = bind_call("train", c_void_p, POINTER(TrainOptions), POINTER(c_void_p), POINTER(TrainReport))

model_assemble = bind_call("model_assemble", POINTER(TrainOptions), POINTER(ModelParts), POINTER(c_void_p))
model_read = bind_call("model_read", c_char_p, POINTER(c_void_p))
model_write = bind_call("model_write", c_void_p, c_char_p)
model_write_liblinear = bind_call("model_write_liblinear", c_void_p, c_char_p)
model_destroy = bind("model_destroy", None, c_void_p)
model_solver = bind("model_solver", c_int, c_void_p)
model_task = bind("model_task", c_int, c_void_p)
model_loss = bind("model_loss", c_int, c_void_p)
model_loss_parameter = bind("model_loss_parameter", c_double, c_void_p)
model_l1_ratio = bind("model_l1_ratio", c_double, c_void_p)
model_classes = bind("model_classes", c_int, c_void_p)
model_labels = bind("model_labels", POINTER(c_int), c_void_p)
model_class_name = bind("model_class_name", c_char_p, c_void_p, c_int)
model_features = bind("model_features", c_int64, c_void_p)
model_feature_names = bind("model_feature_names", c_bool, c_void_p, POINTER(c_char_p), POINTER(c_char_p))
model_columns = bind("model_columns", c_int, c_void_p)
model_bias = bind("model_bias", c_double, c_void_p)
model_rho = bind("model_rho", c_double, c_void_p)
model_stored_weights = bind("model_stored_weights", Doubles, c_void_p, POINTER(c_int64), POINTER(POINTER(c_int32)))
