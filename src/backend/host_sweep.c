/* A callback runs on the host, so its sweeps do: a stretch of rows at a time is copied there, swept by the CPU's back
 * end, and copied back. */
#include "backend/cpu/cpu.h"
#include "backend/own_loss.h"
#include "base/error.h"

/* One column of a sweep, from one row on, and its double on the host. */
typedef struct {
  backend *device;
  const sweep *job;
  int column;
  int64_t first;
  sweep copy;
} stretch;

static void *on_device(const stretch *s, vectors block, int column) {
  return (char *)vectors_column(block, column) + (size_t)s->first * number_bytes(block.type);
}

static treadle_status fetch(const stretch *s, vectors to, vectors from, int column) {
  size_t bytes = (size_t)s->copy.length * number_bytes(from.type);
  return s->device->table->download(s->device, to.data, on_device(s, from, column), bytes);
}

static treadle_status send_back(const stretch *s, vectors to, vectors from) {
  size_t bytes = (size_t)s->copy.length * number_bytes(to.type);
  return s->device->table->upload(s->device, on_device(s, to, s->column), from.data, bytes);
}

static treadle_status fetch_inputs(const stretch *s) {
  const sweep_vectors *far = &s->job->vector, *near = &s->copy.vector;
  TRY(fetch(s, near->label, far->label, 0));
  if (far->row_weight.data) TRY(fetch(s, near->row_weight, far->row_weight, 0));
  if (far->fold.data) TRY(fetch(s, near->fold, far->fold, 0));
  TRY(fetch(s, near->score, far->score, s->column));
  if (sweep_is_tangent(s->job->kind)) return fetch(s, near->change, far->change, s->column);
  if (s->job->kind == SWEEP_LOSS) return fetch(s, near->curvature, far->curvature, s->column);
  TRY(fetch(s, near->trial_score, far->trial_score, s->column));
  return fetch(s, near->slope, far->slope, s->column);
}

static treadle_status send_outputs(const stretch *s) {
  const sweep_vectors *far = &s->job->vector, *near = &s->copy.vector;
  if (s->job->kind == SWEEP_LOSS) TRY(send_back(s, far->curvature, near->curvature));
  return s->job->kind == SWEEP_ALONG_LINE ? TREADLE_OK : send_back(s, far->slope, near->slope);
}

/* No sweep uses more than one of the change, the curvature and the trial scores, so they share their room. */
static sweep host_copy(const sweep *job, int column) {
  double(*room)[STAGED_ROWS] = job->own->staging;
  number_type working = job->vector.step.type;
  return (sweep){.kind = job->kind,
                 .loss = job->loss,
                 .own = job->own,
                 .fading = job->fading,
                 .blur = job->blur,
                 .lifts = job->lifts,
                 .columns = {.count = 1},
                 .vector = {.label = {room[0], 0, FLOAT64},
                            .row_weight = {job->vector.row_weight.data ? room[4] : NULL, 0, FLOAT64},
                            .fold = {job->vector.fold.data ? room[5] : NULL, 0, FLOAT64},
                            .score = {room[1], 0, FLOAT64},
                            .slope = {room[2], 0, FLOAT64},
                            .trial_score = {room[3], 0, FLOAT64},
                            .curvature = {room[3], 0, working},
                            .change = {room[3], 0, working},
                            .step.type = working},
                 .target = {job->target[column]},
                 .factor = {job->factor[column]}};
}

static treadle_status fetch_factor(stretch *s) {
  if (!s->job->numerator) return TREADLE_OK;
  sweep_sums above, below;
  TRY(s->device->table->download(s->device, &above, &s->job->numerator[s->column], sizeof above));
  TRY(s->device->table->download(s->device, &below, &s->job->denominator[s->column], sizeof below));
  s->copy.factor[0] = above.first / below.first;
  return TREADLE_OK;
}

static treadle_status sweep_column_on_host(backend *device, backend *host, const sweep *job, int column) {
  sweep_sums total = {0}, sums = {0};
  stretch s = {device, job, column, 0, host_copy(job, column)};
  s.copy.sums = &sums;
  TRY(fetch_factor(&s));
  for (; s.first < job->length; s.first += STAGED_ROWS) {
    s.copy.length = least(STAGED_ROWS, job->length - s.first);
    TRY(fetch_inputs(&s));
    TRY(host->table->run_sweep(host, &s.copy));
    TRY(send_outputs(&s));
    total = sums_add(total, sums);
  }
  return job->sums ? device->table->upload(device, &job->sums[column], &total, sizeof total) : TREADLE_OK;
}

treadle_status sweep_on_host(backend *device, const sweep *job) {
  cpu_backend host;
  cpu_open(device->context, &host);
  for (int k = 0; k < job->columns.count; k++)
    TRY(sweep_column_on_host(device, &host.base, job, job->columns.member[k]));
  return TREADLE_OK;
}
