/* Gives each multiprocessor a stretch of the panel slices, so that all finish together. */
#include "backend/cuda/matrix.h"
#include "base/memory.h"

#include <stdlib.h>

/* What starting a slice and loading a panel each cost, in bytes of the matrix that could be read meanwhile. */
enum { SLICE_COST = 1500, PANEL_COST = 300000 };

typedef struct {
  int64_t step_bytes;
  int64_t *start;
  int32_t *panel;
  int32_t *first_job;
  panel_job *jobs;
} host_plan;

/* Returns the number of jobs. A block's first panel is not counted, since every block has one. */
static int32_t plan_jobs(const host_plan *plan, int32_t slices, int blocks) {
  int64_t total = plan->start[slices] * plan->step_bytes + (int64_t)SLICE_COST * slices, done = 0;
  for (int32_t s = 1; s < slices; s++) total += plan->panel[s] != plan->panel[s - 1] ? PANEL_COST : 0;

  int32_t jobs = 0;
  int started = 0; /* blocks */
  for (int32_t s = 0; s < slices; s++) {
    bool new_panel = s > 0 && plan->panel[s] != plan->panel[s - 1];
    done += new_panel ? PANEL_COST : 0;
    bool new_block = started < blocks && done * blocks >= total * started;
    if (new_block) plan->first_job[started++] = jobs;
    if (new_block || new_panel) plan->jobs[jobs++] = (panel_job){plan->panel[s], s, s};
    plan->jobs[jobs - 1].last++;
    done += (plan->start[s + 1] - plan->start[s]) * plan->step_bytes + SLICE_COST;
  }
  while (started <= blocks) plan->first_job[started++] = jobs;
  return jobs;
}

static treadle_status plan_and_upload(builder *b, const host_plan *plan, slice_set *slices) {
  TRY(gpu_download(b->gpu, plan->start, slices->start, (slices->count + 1) * (int64_t)sizeof *plan->start));
  TRY(gpu_download(b->gpu, plan->panel, slices->panel, slices->count * (int64_t)sizeof *plan->panel));
  int64_t jobs = plan_jobs(plan, (int32_t)slices->count, slices->blocks);
  TRY(POOL_TAKE(b->kept, slices->jobs, jobs));
  TRY(POOL_TAKE(b->kept, slices->first_job, slices->blocks + 1));
  TRY(gpu_upload(b->gpu, slices->jobs, plan->jobs, jobs * (int64_t)sizeof *plan->jobs));
  return gpu_upload(b->gpu, slices->first_job, plan->first_job, (slices->blocks + 1) * (int64_t)sizeof(int32_t));
}

treadle_status schedule_panels(builder *b, slice_set *slices) {
  int64_t count = slices->count, panels = divide_up(slices->inputs, slices->width);
  slices->blocks = (int)least(b->gpu->multiprocessors, count);
  int64_t value_bytes = slices->values.high ? (int64_t)number_bytes(b->raw ? FLOAT64 : FLOAT32) : 0;
  host_plan plan = {(int64_t)WARP * PANEL_STEP * ((int64_t)sizeof(uint16_t) + value_bytes),
                    allocate(count + 1, sizeof *plan.start), allocate(count, sizeof *plan.panel),
                    allocate(slices->blocks + 1, sizeof *plan.first_job),
                    allocate(slices->blocks + panels, sizeof *plan.jobs)};
  bool allocated = plan.start && plan.panel && plan.first_job && plan.jobs;
  treadle_status status = allocated ? plan_and_upload(b, &plan, slices) : OUT_OF_MEMORY(b->gpu->base.context);
  free(plan.start);
  free(plan.panel);
  free(plan.first_job);
  free(plan.jobs);
  return status;
}
