"""treadle/heat.h."""

from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p

from treadle._c.library import Struct, bind, bind_call

FACES = 6


class HeatReport(Struct):
    _fields_ = (
        ("size", c_size_t),
        ("dimensions", c_int),
        ("cells", c_int64 * 3),
        ("lengths", c_double * 3),
        ("method", c_char * 16),
        ("device", c_char * 16),
        ("converged", c_bool),
        ("reason", c_char * 256),
        ("time", c_double),
        ("step", c_double),
        ("stable_step", c_double),
        ("steps", c_int64),
        ("iterations", c_int64),
        ("residual", c_double),
        ("least", c_double),
        ("mean", c_double),
        ("greatest", c_double),
        ("face_flows", c_double * FACES),
        ("source_flow", c_double),
        ("held_flow", c_double),
        ("energy", c_double),
        ("initial_energy", c_double),
        ("face_heats", c_double * FACES),
        ("source_heat", c_double),
        ("held_heat", c_double),
        ("imbalance", c_double),
        ("probe_count", c_int),
        ("field_error", c_double),
        ("prepare_seconds", c_double),
        ("solve_seconds", c_double),
        ("write_seconds", c_double),
    )


_Text, _Double = POINTER(c_char_p), POINTER(c_double)

heat_case_create = bind_call("heat_case_create", POINTER(c_void_p))
heat_case_destroy = bind("heat_case_destroy", None, c_void_p)
heat_case_read = bind_call("heat_case_read", c_void_p, c_char_p)
heat_case_set = bind_call("heat_case_set", c_void_p, c_char_p, c_char_p)
heat_case_set_cells = bind_call("heat_case_set_cells", c_void_p, c_char_p, c_void_p, c_int64)
heat_case_setting = bind("heat_case_setting", c_bool, c_void_p, c_int, _Text, _Text, _Text)

heat_run = bind_call("heat_run", c_void_p, POINTER(c_void_p))
heat_result_destroy = bind("heat_result_destroy", None, c_void_p)
heat_result_report = bind("heat_result_report", None, c_void_p, POINTER(HeatReport))
heat_result_probe = bind("heat_result_probe", None, c_void_p, c_int, _Double, _Double, _Double)
heat_result_cells = bind("heat_result_cells", None, c_void_p, c_void_p)
