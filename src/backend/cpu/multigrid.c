/* The passes of multigrid.h on the CPU. Each thread takes a run of elements, row by row, and the runs' totals are
 * combined in order. */
#include "backend/multigrid_passes.h"
#include "base/threads.h"

/* Elements that repay waking a thread. */
enum { PASS_GRAIN = 4096 };

_Static_assert((int)MOST_THREADS <= (int)MOST_PASS_PARTS, "each thread has a part");

/* The job and the view are copies, so that the compiler knows that no store changes them. */
PORTABLE pass_totals run_rows(pass_kind kind, int dimensions, multigrid_job job, pass_view view, int64_t first,
                              int64_t last) {
  pass_totals totals;
  for (int k = 0; k < FLOWS; k++) totals.item[k] = pass_nothing(kind);
  double factor = pass_factor(kind, &job);
  int64_t length = view.extent[0];
  for (int64_t row = first / length; row * length < last; row++) {
    int64_t y = dimensions > 1 ? row % view.extent[1] : 0, z = dimensions > 2 ? row / view.extent[1] : 0;
    int64_t end = least(length, last - row * length);
    for (int64_t x = greatest(0, first - row * length); x < end; x++)
      pass_element(kind, dimensions, &job, &view, factor, x, y, z, &totals);
  }
  return totals;
}

typedef pass_totals pass_loop(const multigrid_job *job, const pass_view *view, int64_t first, int64_t last);

#define PASS_LOOP(kind, totals)                                                                                        \
  static pass_totals loop_##kind(const multigrid_job *job, const pass_view *view, int64_t first, int64_t last) {       \
    if (job->dimensions == 1) return run_rows(kind, 1, *job, *view, first, last);                                      \
    if (job->dimensions == 2) return run_rows(kind, 2, *job, *view, first, last);                                      \
    return run_rows(kind, 3, *job, *view, first, last);                                                                \
  }
MULTIGRID_PASSES(PASS_LOOP)

#define PASS_ENTRY(kind, totals) loop_##kind,
static pass_loop *const loops[] = {MULTIGRID_PASSES(PASS_ENTRY)};

static void run_pass(int most_threads, const multigrid_job *job, multigrid_pass pass) {
  pass_view view = pass_view_of(job->levels, pass);
  int64_t elements = pass_elements(&view);
  int parts = threads_for(most_threads, elements, PASS_GRAIN);
  if (parts == 1) {
    job->parts[0] = loops[pass.kind](job, &view, 0, elements);
  } else {
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++)
      job->parts[part] =
          loops[pass.kind](job, &view, share_start(elements, part, parts), share_start(elements, part + 1, parts));
  }
  for (int k = 0; k < pass_total_count(pass.kind); k++) {
    double total = job->parts[0].item[k];
    for (int part = 1; part < parts; part++) total = pass_combine(pass.kind, total, job->parts[part].item[k]);
    job->totals[pass.slot].item[k] = total;
  }
}

static treadle_status run_passes(backend *self, const multigrid_job *job, const multigrid_pass *passes, int count) {
  for (int i = 0; i < count; i++) run_pass(self->context->threads, job, passes[i]);
  return TREADLE_OK;
}

const multigrid_table cpu_multigrid = {.shares_host_memory = true, .run = run_passes};
