/* Making the caller's vectors, checking them, and moving their numbers. */
#include "linalg/public_vector.h"

#include "backend/arrays.h"
#include "backend/gpu.h"
#include "base/error.h"
#include "base/memory.h"
#include "linalg/home.h"
#include "linalg/vectors.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_NUMBERS (INT64_C(1) << 56) /* beyond any memory, and far from overflowing as a count of bytes */

#define REFUSE(context, ...) FAIL(context, TREADLE_ERROR_ARGUMENT, __VA_ARGS__)

static const char *type_name(number_type type) { return type == FLOAT64 ? "doubles" : "floats"; }

static treadle_status check_shape(treadle_context *context, treadle_number_type type, int64_t length, int columns,
                                  int64_t stride) {
  if (type != TREADLE_FLOAT && type != TREADLE_DOUBLE)
    return REFUSE(context, "unknown number type %d: choose TREADLE_FLOAT or TREADLE_DOUBLE", (int)type);
  if (length < 0) return REFUSE(context, "a vector cannot have a length of %" PRId64, length);
  if (columns < 1) return REFUSE(context, "a vector cannot have %d columns", columns);
  if (stride < length)
    return REFUSE(context, "the vector's stride, %" PRId64 ", is less than its length, %" PRId64, stride, length);
  if (stride > MOST_NUMBERS / columns)
    return REFUSE(context, "a vector of %" PRId64 " by %d numbers is too large", stride, columns);
  return TREADLE_OK;
}

/* Gives the caller a copy of `draft` if making it went well, and otherwise undoes that. */
static treadle_status hand_over(treadle_vector *draft, treadle_status status, treadle_vector **vector) {
  if (status == TREADLE_OK && (*vector = allocate(1, sizeof *draft))) {
    **vector = *draft;
    return TREADLE_OK;
  }
  if (status == TREADLE_OK) status = OUT_OF_MEMORY(draft->home->context);
  vectors_release(draft->home, &draft->owned);
  home_leave(draft->home);
  return status;
}

treadle_status treadle_vector_create(treadle_context *context, treadle_number_type type, int64_t length, int columns,
                                     treadle_vector **vector) {
  if (!vector) return REFUSE(context, "the place for the vector is NULL");
  *vector = NULL;
  TRY(check_shape(context, type, length, columns, length));
  treadle_vector draft = {.length = length, .columns = columns};
  TRY(home_enter(context, TREADLE_HOST, length * columns * (int64_t)number_bytes(number_type_of(type)), &draft.home));
  const vectors_request request = {&draft.block, length, columns};
  return hand_over(&draft, vectors_create(draft.home, number_type_of(type), &request, 1, &draft.owned), vector);
}

static treadle_status check_wrapped(treadle_context *context, treadle_memory memory, const treadle_vector *draft) {
  if (draft->length == 0) return TREADLE_OK;
  const size_t bytes = number_bytes(draft->block.type);
  if (!draft->block.data) return REFUSE(context, "the vector's data pointer is NULL");
  if ((uintptr_t)draft->block.data % bytes)
    return REFUSE(context, "the vector's data are not aligned to %zu bytes, as %s must be", bytes,
                  type_name(draft->block.type));
  if (memory == TREADLE_HOST) return TREADLE_OK;
  TRY(gpu_expect_card_memory(context, "the vector's first number", draft->block.data));
  const char *last_column = vectors_column(draft->block, draft->columns - 1);
  return gpu_expect_card_memory(context, "the vector's last number", last_column + (size_t)(draft->length - 1) * bytes);
}

treadle_status treadle_vector_wrap(treadle_context *context, treadle_number_type type, treadle_memory memory,
                                   void *data, int64_t length, int columns, int64_t stride, treadle_vector **vector) {
  if (!vector) return REFUSE(context, "the place for the vector is NULL");
  *vector = NULL;
  if (stride == 0) stride = length;
  TRY(check_shape(context, type, length, columns, stride));
  treadle_vector draft = {.block = {data, stride, number_type_of(type)}, .length = length, .columns = columns};
  TRY(home_enter_at(context, memory, &draft.home));
  return hand_over(&draft, check_wrapped(context, memory, &draft), vector);
}

void treadle_vector_destroy(treadle_vector *vector) {
  if (!vector) return;
  vectors_release(vector->home, &vector->owned);
  home_leave(vector->home);
  free(vector);
}

int64_t treadle_vector_length(const treadle_vector *vector) { return vector->length; }
int treadle_vector_columns(const treadle_vector *vector) { return vector->columns; }
const char *treadle_vector_device(const treadle_vector *vector) { return vector->home->name; }
void *treadle_vector_data(const treadle_vector *vector) { return vector->block.data; }
int64_t treadle_vector_stride(const treadle_vector *vector) { return vector->block.stride; }

treadle_number_type treadle_vector_type(const treadle_vector *vector) {
  return vector->block.type == FLOAT64 ? TREADLE_DOUBLE : TREADLE_FLOAT;
}

treadle_status vector_resume(treadle_context *context, const char *name, const treadle_vector *vector) {
  return vector ? home_resume(context, vector->home) : REFUSE(context, "%s is NULL", name);
}

treadle_status vector_expect(treadle_context *context, const char *name, const treadle_vector *vector,
                             const backend *home, number_type type, int64_t length, int columns) {
  if (!vector) return REFUSE(context, "%s is NULL", name);
  if (vector->home->context != context) return REFUSE(context, "%s belongs to another context", name);
  if (vector->home != home)
    return REFUSE(context, "%s is on %s, but the operation runs on %s", name, vector->home->name, home->name);
  if (vector->block.type != type)
    return REFUSE(context, "%s holds %s, but must hold %s", name, type_name(vector->block.type), type_name(type));
  if (vector->length != length)
    return REFUSE(context, "%s has length %" PRId64 ", but must have length %" PRId64, name, vector->length, length);
  if (vector->columns != columns)
    return REFUSE(context, "%s has %d column%s, but must have %d", name, vector->columns,
                  vector->columns == 1 ? "" : "s", columns);
  return TREADLE_OK;
}

static size_t column_bytes(const treadle_vector *vector) {
  return (size_t)vector->length * number_bytes(vector->block.type);
}

/* Column by column, since two vectors may take turns in one array. */
bool vectors_overlap(const treadle_vector *one, const treadle_vector *other) {
  if (one->length == 0 || other->length == 0) return false;
  for (int i = 0, j = 0; i < one->columns && j < other->columns;) {
    uintptr_t start = (uintptr_t)vectors_column(one->block, i), rival = (uintptr_t)vectors_column(other->block, j);
    if (start + column_bytes(one) <= rival)
      i++;
    else if (rival + column_bytes(other) <= start)
      j++;
    else
      return true;
  }
  return false;
}

/* Columns with nothing between them move as one. */
static treadle_status plan_copy(treadle_context *context, const treadle_vector *vector, const void *host, int *runs,
                                int64_t *run_length) {
  TRY(vector_resume(context, "the vector", vector));
  if (!host && vector->length > 0) return REFUSE(context, "the host's array is NULL");
  bool is_packed = vector->block.stride == vector->length;
  *runs = vector->length == 0 ? 0 : is_packed ? 1 : vector->columns;
  *run_length = vector->length * (is_packed ? vector->columns : 1);
  return TREADLE_OK;
}

treadle_status treadle_vector_upload(treadle_context *context, treadle_vector *to, const void *from) {
  int runs = 0;
  int64_t length = 0;
  TRY(plan_copy(context, to, from, &runs, &length));
  for (int j = 0; j < runs; j++)
    TRY(vectors_upload(to->home, to->block, j, (const char *)from + (size_t)j * column_bytes(to), length));
  return TREADLE_OK;
}

treadle_status treadle_vector_download(treadle_context *context, void *to, const treadle_vector *from) {
  int runs = 0;
  int64_t length = 0;
  TRY(plan_copy(context, from, to, &runs, &length));
  for (int j = 0; j < runs; j++)
    TRY(vectors_download(from->home, (char *)to + (size_t)j * column_bytes(from), from->block, j, length));
  return TREADLE_OK;
}
