#include "train/ranks_matrix.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "linalg/matrix.h"
#include "linalg/vectors.h"

#include <stdlib.h>
#include <string.h>

/* Weights of one type, as the part orders them. */
typedef struct {
  vectors in, out;
  int width;
  void *memory;
} part_weights;

typedef struct {
  matrix base;
  backend owner;
  backend *device;
  matrix *part;   /* this rank's rows, with only the columns that they use; NULL if there are none */
  int32_t *place; /* of each of those among the whole's */
  part_weights weights[FLOAT64 + 1];
  void *staged; /* on the host */
  size_t staged_bytes;
} ranks_matrix;

static ranks_matrix *whole_of(backend *self) { return (ranks_matrix *)((char *)self - offsetof(ranks_matrix, owner)); }
static backend *device_of(backend *self) { return whole_of(self)->device; }
static treadle_number_type public_type(number_type type) { return type == FLOAT64 ? TREADLE_DOUBLE : TREADLE_FLOAT; }

static treadle_status allocate_on_device(backend *self, size_t bytes, void **memory) {
  return device_of(self)->table->allocate(device_of(self), bytes, memory);
}

static void release_on_device(backend *self, void *memory) { device_of(self)->table->release(device_of(self), memory); }

static treadle_status upload(backend *self, void *to, const void *from, size_t bytes) {
  return bytes ? device_of(self)->table->upload(device_of(self), to, from, bytes) : TREADLE_OK;
}

static treadle_status download(backend *self, void *to, const void *from, size_t bytes) {
  return bytes ? device_of(self)->table->download(device_of(self), to, from, bytes) : TREADLE_OK;
}

static treadle_status stage(ranks_matrix *x, int64_t count, number_type type) {
  size_t bytes = (size_t)count * number_bytes(type);
  if (x->staged && bytes <= x->staged_bytes) return TREADLE_OK;
  free(x->staged);
  x->staged = allocate(count, number_bytes(type));
  x->staged_bytes = bytes;
  return x->staged ? TREADLE_OK : OUT_OF_MEMORY(x->owner.context);
}

/* `whole` has all the columns, and `own` those of the part. */
static void reorder(const ranks_matrix *x, vectors whole, vectors own, bool into_whole) {
  for (int64_t j = 0; j < x->part->columns; j++) {
    if (into_whole)
      put(whole, x->place[j], whole.type, get(own, j, whole.type));
    else
      put(own, j, whole.type, get(whole, x->place[j], whole.type));
  }
}

static treadle_status need_part_weights(ranks_matrix *x, int width, number_type type) {
  part_weights *own = &x->weights[type];
  if (own->memory && own->width >= width) return TREADLE_OK;
  const vectors_request blocks[] = {{&own->in, x->part->columns, width}, {&own->out, x->part->columns, width}};
  vectors_release(x->device, &own->memory);
  own->width = width;
  return vectors_create(x->device, type, blocks, COUNT_OF(blocks), &own->memory);
}

/* Leaves this rank's terms of a product that sums over the rows in `staged`, whose last column is room to work. */
static treadle_status multiply_part(ranks_matrix *x, const product *job, vectors staged) {
  TRY(need_part_weights(x, column_set_width(&job->columns), staged.type));
  const part_weights *own = &x->weights[staged.type];
  bool takes_weights = job->kind == PRODUCT_PLAIN || job->kind == PRODUCT_NORMAL;
  bool gives_weights = job->kind != PRODUCT_PLAIN;
  vectors room = vectors_from(staged, job->columns.count);
  for (int k = 0; takes_weights && k < job->columns.count; k++) {
    TRY(vectors_download(&x->owner, staged.data, job->in, job->columns.member[k], x->base.columns));
    reorder(x, staged, room, false);
    TRY(vectors_upload(&x->owner, own->in, job->columns.member[k], room.data, x->part->columns));
  }
  product local = *job;
  if (takes_weights) local.in = own->in;
  if (gives_weights) local.out = own->out;
  TRY(matrix_multiply(x->part, &local));
  for (int k = 0; gives_weights && k < job->columns.count; k++) {
    TRY(vectors_download(&x->owner, room.data, own->out, job->columns.member[k], x->part->columns));
    memset(vectors_column(staged, k), 0, (size_t)staged.stride * number_bytes(staged.type));
    reorder(x, vectors_from(staged, k), room, true);
  }
  return TREADLE_OK;
}

static treadle_status multiply(matrix *self, const product *job) {
  ranks_matrix *x = (ranks_matrix *)self;
  int64_t count = job->columns.count * self->columns;
  TRY(stage(x, count + self->columns, job->out.type));
  vectors staged = {x->staged, self->columns, job->out.type};
  if (x->part)
    TRY(multiply_part(x, job, staged));
  else
    memset(staged.data, 0, (size_t)count * number_bytes(staged.type));
  if (job->kind == PRODUCT_PLAIN) return TREADLE_OK;
  TRY(ranks_reduce(x->owner.context, staged.data, count, public_type(staged.type), TREADLE_SUM));
  for (int k = 0; k < job->columns.count; k++)
    TRY(vectors_upload(&x->owner, job->out, job->columns.member[k], vectors_column(staged, k), self->columns));
  return TREADLE_OK;
}

/* Of numbers on the device. */
static treadle_status copy_first(ranks_matrix *x, void *numbers, int64_t count, number_type type) {
  size_t bytes = (size_t)count * number_bytes(type);
  TRY(stage(x, count, type));
  TRY(download(&x->owner, x->staged, numbers, bytes));
  TRY(ranks_copy_first(x->owner.context, x->staged, count, public_type(type)));
  return upload(&x->owner, numbers, x->staged, bytes);
}

static treadle_status share_sums(backend *self, const sweep *job, bool counts) {
  sweep_sums all[MOST_WIDTH], chosen[MOST_WIDTH] = {0};
  const column_set *columns = &job->columns;
  size_t bytes = (size_t)column_set_width(columns) * sizeof *all;
  TRY(download(self, all, job->sums, bytes));
  for (int k = 0; counts && k < columns->count; k++) chosen[k] = all[columns->member[k]];
  TRY(ranks_sum(self->context, (double *)chosen, columns->count * (int64_t)(sizeof *all / sizeof(double))));
  for (int k = 0; k < columns->count; k++) all[columns->member[k]] = chosen[k];
  return upload(self, job->sums, all, bytes);
}

/* Every step leads to the first rank's trial point, so rounding cannot part the ranks' weights. */
static treadle_status run_sweep(backend *self, const sweep *job) {
  ranks_matrix *x = whole_of(self);
  bool is_of_weights = sweep_is_of_weights(job->kind);
  if (is_of_weights || x->part) TRY(x->device->table->run_sweep(x->device, job));
  for (int k = 0; job->kind == SWEEP_TRIAL && k < job->columns.count; k++)
    TRY(copy_first(x, vectors_column(job->vector.trial_weight, job->columns.member[k]), job->length, FLOAT64));
  if (!job->sums) return TREADLE_OK;
  return share_sums(self, job, is_of_weights ? ranks_own(self->context) == 0 : x->part != NULL);
}

/* Only the first rank keeps the planes. To the others the bundle stays empty, so each plane takes the same slot. */
static treadle_status add_plane(backend *self, const plane_job *job) {
  ranks_matrix *x = whole_of(self);
  plane_summary summary;
  if (ranks_own(self->context) == 0) TRY(x->device->table->add_plane(x->device, job));
  TRY(copy_first(x, job->step.data, job->length, job->step.type));
  TRY(download(self, &summary, &job->book->summary, sizeof summary));
  double figures[] = {summary.free_slope,    summary.height,         summary.highest,
                      summary.squares.first, summary.squares.second, summary.squares.third};
  TRY(ranks_copy_first(self->context, figures, COUNT_OF(figures), TREADLE_DOUBLE));
  summary.free_slope = figures[0], summary.height = figures[1], summary.highest = figures[2];
  summary.squares = terms(figures[3], figures[4], figures[5]);
  return upload(self, &job->book->summary, &summary, sizeof summary);
}

static void discard(matrix *self) {
  ranks_matrix *x = (ranks_matrix *)self;
  for (int i = 0; i < COUNT_OF(x->weights); i++) vectors_release(x->device, &x->weights[i].memory);
  matrix_discard(x->part);
  free(x->place);
  free(x->staged);
  free(x);
}

static const backend_table TABLE = {.allocate = allocate_on_device,
                                    .release = release_on_device,
                                    .upload = upload,
                                    .download = download,
                                    .discard = discard,
                                    .multiply = multiply,
                                    .run_sweep = run_sweep,
                                    .add_plane = add_plane};

/* The whole has the columns that any rank uses, in the source's order. `place` arrives as the part's sources. */
static treadle_status number_columns(ranks_matrix *x, int64_t columns, int32_t **source_column) {
  treadle_context *context = x->owner.context;
  int64_t own = x->part ? x->part->columns : 0;
  TRY(stage(x, columns + 1, FLOAT32));
  float *is_used = memset(x->staged, 0, x->staged_bytes), *needs_double = &is_used[columns];
  for (int64_t j = 0; j < own; j++) is_used[x->place[j]] = 1;
  *needs_double = x->part && x->part->double_only ? 1 : 0;
  TRY(ranks_reduce(context, is_used, columns + 1, TREADLE_FLOAT, TREADLE_MAX));
  x->base.double_only = *needs_double > 0;

  int32_t *number = allocate(columns, sizeof *number);
  *source_column = allocate(columns, sizeof **source_column);
  bool fits = number && *source_column;
  for (int32_t j = 0; fits && j < columns; j++) {
    number[j] = (int32_t)x->base.columns;
    if (is_used[j] > 0) (*source_column)[x->base.columns++] = j;
  }
  for (int64_t j = 0; fits && j < own; j++) x->place[j] = number[x->place[j]];
  free(number);
  return fits ? TREADLE_OK : OUT_OF_MEMORY(context);
}

treadle_status ranks_matrix_join(backend *device, int64_t columns, matrix **x, int32_t **source_column) {
  ranks_matrix *whole = allocate(1, sizeof *whole);
  if (!whole) return OUT_OF_MEMORY(device->context);
  *whole = (ranks_matrix){.base = {.owner = &whole->owner,
                                   .rows = *x ? (*x)->rows : 0,
                                   .streamed_entries = *x ? (*x)->streamed_entries : 0},
                          .owner = {&TABLE, device->context, ""},
                          .device = device,
                          .part = *x,
                          .place = *source_column};
  *x = &whole->base;
  *source_column = NULL;
  return number_columns(whole, columns, source_column);
}
