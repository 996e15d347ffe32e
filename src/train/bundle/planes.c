#include "train/bundle/planes.h"

#include "base/error.h"
#include "base/memory.h"
#include "linalg/vectors.h"

#include <inttypes.h>

#define USUAL_CAP_BYTES 8e9
#define USUAL_MEMORY_SHARE 0.5 /* of what the host has free */
#define PUSH_GROWTH 2.0

enum {
  FEWEST_PLANES = 2, /* a new one, and all the others merged */
  FIRST_SLOTS = 16   /* which double each time that they are filled */
};

static treadle_status add_chunk(plane_set *planes, int slots) {
  backend *owner = planes->owner;
  plane_job *job = &planes->job;
  vectors chunk;
  TRY(vectors_create(owner, FLOAT64, &(vectors_request){&chunk, job->length, slots}, 1,
                     &planes->chunk[planes->chunks]));
  planes->chunks++;
  for (int j = 0; j < slots; j++) planes->slope[job->capacity++] = vectors_column(chunk, j);
  return owner->table->upload(owner, job->book->slope, planes->slope, sizeof planes->slope);
}

/* A device that runs short of memory lowers the cap. */
static treadle_status grow(plane_set *planes) {
  const plane_job *job = &planes->job;
  int64_t wanted = greatest(job->capacity, FIRST_SLOTS), fewest = greatest(1, FEWEST_PLANES - job->capacity);
  for (int64_t slots = least(wanted, planes->most - job->capacity);; slots = greatest(fewest, slots / 2)) {
    treadle_status status = add_chunk(planes, (int)slots);
    if (status != TREADLE_ERROR_MEMORY && status != TREADLE_ERROR_DEVICE_MEMORY) return status;
    planes->most = job->capacity + (int)greatest(fewest, slots / 2);
    if (slots > fewest) continue;
    planes->most = job->capacity;
    return job->capacity < FEWEST_PLANES ? status : TREADLE_OK;
  }
}

treadle_status planes_create(backend *owner, int64_t length, int64_t bias, int64_t bytes, plane_set *planes) {
  *planes = (plane_set){.owner = owner};
  int64_t plane_bytes = length * (int64_t)sizeof(double);
  if (bytes > 0 && bytes < FEWEST_PLANES * plane_bytes)
    return FAIL(owner->context, TREADLE_ERROR_ARGUMENT,
                "the bundle's memory (--bundle-memory) is %" PRId64
                " bytes, but two planes of these data take %" PRId64,
                bytes, FEWEST_PLANES * plane_bytes);
  if (bytes == 0) bytes = (int64_t)fmin(USUAL_CAP_BYTES, USUAL_MEMORY_SHARE * memory_available());
  /* No more than length + 1 planes can have a share, and the others go idle. */
  int64_t useful = least(MOST_PLANES, length + IDLE_LIMIT + FEWEST_PLANES);
  planes->most = (int)greatest(FEWEST_PLANES, least(useful, bytes / plane_bytes));

  int pitch = (int)round_up(planes->most, VECTOR_PITCH);
  vectors book, gram, basis, parts;
  const vectors_request requests[] = {{&book, divide_up(sizeof(plane_book), sizeof(double)), 1},
                                      {&gram, pitch, pitch},
                                      {&basis, pitch, pitch},
                                      {&parts, pitch, 2 * MOST_PLANE_PARTS}};
  TRY(vectors_create(owner, FLOAT64, requests, COUNT_OF(requests), &planes->book_memory));
  planes->job = (plane_job){book.data, gram.data, basis.data, parts.data, pitch, .length = length, .bias = bias};
  return grow(planes);
}

void planes_release(plane_set *planes) {
  for (int i = 0; i < planes->chunks; i++) vectors_release(planes->owner, &planes->chunk[i]);
  vectors_release(planes->owner, &planes->book_memory);
}

treadle_status planes_add(plane_set *planes, const sweep_sums *tangent, vectors weight, vectors step,
                          double tolerance) {
  backend *owner = planes->owner;
  plane_job *job = &planes->job;
  job->count = (int)greatest(planes->summary.count, planes->summary.vacancy + 1);
  if (job->count == job->capacity && job->capacity < planes->most) TRY(grow(planes));
  job->tangent = tangent, job->weight = weight.data, job->step = step, job->tolerance = tolerance;
  TRY(owner->table->add_plane(owner, job));
  double last_slope = planes->summary.free_slope;
  TRY(owner->table->download(owner, &planes->summary, &job->book->summary, sizeof planes->summary));
  /* While the model keeps drawing a free bias the same way, its penalty is centred ever further ahead. Otherwise it
   * would creep up to its best value, and never be bounded from the other side. */
  double slope = planes->summary.free_slope;
  job->push = slope * last_slope > 0 ? PUSH_GROWTH * job->push - slope : 0;
  return TREADLE_OK;
}
