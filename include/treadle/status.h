/* Statuses and the version: what every other header needs.
 *
 * The library never prints, exits or aborts. The one exception is OpenMP's run time, which exits if it cannot
 * create a thread. A struct whose first member is `size` may gain members at its end: start from its _INIT macro. */
#ifndef TREADLE_STATUS_H
#define TREADLE_STATUS_H

#define TREADLE_VERSION "0.1.0"

#ifdef __cplusplus
#define TREADLE_API extern "C" __attribute__((visibility("default")))
#else
#define TREADLE_API extern __attribute__((visibility("default")))
#endif

/* After any status but TREADLE_OK, treadle_context_message() names the place and the cause. */
typedef enum treadle_status {
  TREADLE_OK = 0,
  TREADLE_ERROR_ARGUMENT = 1,      /* an option or argument is not valid */
  TREADLE_ERROR_INPUT = 2,         /* the data or the model is malformed */
  TREADLE_ERROR_FILE = 3,          /* a file could not be opened, read or written */
  TREADLE_ERROR_MEMORY = 4,        /* host memory ran out */
  TREADLE_ERROR_DEVICE = 5,        /* the GPU is absent, unusable or failed */
  TREADLE_ERROR_DEVICE_MEMORY = 6, /* GPU memory ran out */
  TREADLE_CANCELLED = 7            /* the progress callback asked to stop */
} treadle_status;

/* The version of the library that is loaded, as "major.minor.patch". */
TREADLE_API const char *treadle_version(void);

#endif
