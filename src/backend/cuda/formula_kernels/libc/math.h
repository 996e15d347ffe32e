/* NVRTC has the functions of <math.h> built in, but not its macros. */
#pragma once

#define INFINITY __longlong_as_double(0x7ff0000000000000LL)
#define NAN __longlong_as_double(0x7ff8000000000000LL)

#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_2_PI 0.63661977236758134308
#define M_SQRT2 1.41421356237309504880

__forceinline__ bool isunordered(double a, double b) { return a != a || b != b; }
