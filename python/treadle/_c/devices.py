"""treadle/devices.h."""

from ctypes import POINTER, c_char, c_int, c_int64, c_size_t, c_void_p

from treadle._c.library import Struct, bind, bind_call


class DeviceInfo(Struct):
    _fields_ = (
        ("size", c_size_t),
        ("id", c_char * 16),
        ("name", c_char * 256),
        ("problem", c_char * 256),
        ("vector_level", c_char * 16),
        ("compute_major", c_int),
        ("compute_minor", c_int),
        ("multiprocessors", c_int),
        ("memory_bytes", c_int64),
        ("shared_memory_per_block", c_int64),
        ("l2_cache_bytes", c_int64),
        ("threads_per_block", c_int),
        ("threads_per_multiprocessor", c_int),
        ("warp_size", c_int),
    )


device_count = bind("device_count", c_int, c_void_p)
device_describe = bind_call("device_describe", c_int, POINTER(DeviceInfo))
