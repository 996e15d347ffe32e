/* Hands the rows of a sweep in one dimension to the GPU, a batch at a time. */
#include "integrate/sweep.h"

#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

enum {
  FIRST_BATCH_ROWS = 4096,
  MOST_BATCH_ROWS = 1 << 18,
  REGIONS_A_BATCH = 1 << 25, /* which keeps a launch short */
  MOST_ROW_REGIONS = 1 << 16,
  ROWS_A_THREAD = 1 << 14
};

typedef struct {
  job *work;
  const sweep_table *table;
  extent first; /* the row that the domain was made for */
  domain mapped;
  double *boxes;
  settled_row *results;
} settlement;

/* Rows share a domain if their limits are infinite in the same way, and in the same order. */
static int kind_of(const double *ends) {
  return (ends[LOWER] > ends[UPPER]) + 2 * (isinf(ends[LOWER]) != 0) + 4 * (isinf(ends[UPPER]) != 0);
}

static void find_box(const settlement *s, int64_t row, double *box) {
  const problem *parsed = s->table->parsed;
  double ends[2];
  for (int side = LOWER; side <= UPPER; side++)
    ends[side] = limit_value(&parsed->limits[0][side], sweep_parameters(s->table, row));
  bool is_finite = isfinite(ends[LOWER] - ends[UPPER]);
  box[LOWER] = is_finite ? fmin(ends[LOWER], ends[UPPER]) : s->mapped.lower[0];
  box[UPPER] = is_finite ? fmax(ends[LOWER], ends[UPPER]) : s->mapped.upper[0];
  bool has_infinity = isinf(ends[LOWER]) || isinf(ends[UPPER]);
  if (kind_of(ends) != kind_of(s->first.ends[0]) || !(ends[LOWER] < ends[UPPER] || ends[LOWER] > ends[UPPER]) ||
      is_finite == has_infinity)
    box[LOWER] = box[UPPER] = 0;
}

/* Sets `regions` to the number that it took. */
static treadle_status settle_batch(settlement *s, int64_t first, int64_t count, int64_t *regions) {
  job *work = s->work;
  const region_rule *rule = &s->table->parsed->rule;
  int threads = threads_for(work->threads, count, ROWS_A_THREAD);
#pragma omp parallel for num_threads(threads)
  for (int64_t i = 0; i < count; i++) find_box(s, first + i, s->boxes + 2 * i);
  int64_t affordable = work->options.most_evaluations ? work->options.most_evaluations / rule->points : INT64_MAX;
  row_task task = {rule,
                   work->options.absolute_tolerance,
                   work->options.relative_tolerance,
                   kind_of(s->first.ends[0]) >= 2 ? (1 - RIM_SHARE) * s->mapped.upper[0] : INFINITY,
                   (int32_t)least(affordable, MOST_ROW_REGIONS),
                   count,
                   sweep_parameters(s->table, first),
                   s->boxes,
                   s->results};
  TRY(work->table->settle_rows(work->context, &s->mapped.f, &task));
  int64_t total = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : total)
  for (int64_t i = 0; i < count; i++) {
    const settled_row *row = &s->results[i];
    treadle_sweep_row *result = &s->table->results[first + i];
    total += row->regions;
    if (row->is_settled && result->evaluations < 0)
      *result =
          (treadle_sweep_row){row->value, row->error, (int64_t)row->regions * rule->points, TREADLE_CONVERGED, false};
  }
  *regions = total;
  return TREADLE_OK;
}

static treadle_status settle_all(settlement *s) {
  treadle_context *context = s->work->context;
  const sweep_table *table = s->table;
  if (!s->boxes || !s->results) return OUT_OF_MEMORY(context);
  TRY(problem_extent(context, table->parsed, sweep_parameters(table, table->rows - 1), &s->first));
  TRY(problem_domain(context, table->parsed, &s->first, TAILS_HYPERBOLIC, HORIZON, &s->mapped));
  for (int64_t first = 0, count = FIRST_BATCH_ROWS, regions = 0; first < table->rows;) {
    count = least(count, table->rows - first);
    TRY(report_progress(context, "integrate", (double)first / (double)table->rows));
    TRY(settle_batch(s, first, count, &regions));
    first += count;
    count = least(MOST_BATCH_ROWS, greatest(FIRST_BATCH_ROWS, count * REGIONS_A_BATCH / (regions + 1)));
  }
  return TREADLE_OK;
}

treadle_status sweep_settle(job *work, const sweep_table *table) {
  int64_t rows = least(table->rows, MOST_BATCH_ROWS);
  settlement s = {work, table, .boxes = allocate(2 * rows, sizeof(double)),
                  .results = allocate(rows, sizeof(settled_row))};
  treadle_status status = settle_all(&s);
  integrand_release(&s.mapped.f);
  free(s.boxes);
  free(s.results);
  return job_falls_back(work, status) ? TREADLE_OK : status;
}
