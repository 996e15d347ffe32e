/* Where the caller's vectors and matrices live. */
#ifndef TREADLE_LINALG_HOME_H
#define TREADLE_LINALG_HOME_H

#include "backend/backend.h"
#include "treadle/vector.h"

/* Gives the back end for a new object of about `bytes`, which is made from arrays in `source`, and counts the object
 * as living there until home_leave(). Under "auto" it joins the objects that are already alive. */
treadle_status home_enter(treadle_context *context, treadle_memory source, int64_t bytes, backend **home);
/* Likewise for an object that goes on using the caller's memory, and so must live where that is. */
treadle_status home_enter_at(treadle_context *context, treadle_memory memory, backend **home);
/* Making an object can take several times its size. If `status` says that the card lacked that room, and only the
 * object's size sent it there, moves `home` to the CPU with a note. Returns whether it did. */
bool home_fall_back(treadle_memory source, treadle_status status, backend **home);
/* The last step in destroying an object, since the context and `home` may go with it. */
void home_leave(backend *home);

/* Starts every operation on an object: refuses one of another context, and makes its card current. */
treadle_status home_resume(treadle_context *context, backend *home);

#endif
