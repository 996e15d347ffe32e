"""The C API as ctypes sees it: a module for each topic of include/treadle/, with the same names less their prefix."""
