#include "backend/cuda/heat_cuts.h"

#include "base/error.h"
#include "base/memory.h"

enum {
  SLOT_BYTES = 47 << 10, /* with a box's other shared memory, this is what any card gives a block unasked */
  OTHER_SHARED_BYTES = 1 << 10,
  TOO_MANY = 1 << 20 /* cells for any box */
};

/* A box's cycles on an H100, to load and to step: a delay, and then so many for each cell of a thread and axis. */
#define LOAD_CYCLES 3000.0
#define LOAD_CELL_CYCLES 900.0
#define STEP_CYCLES 250.0
#define STEP_CELL_CYCLES 70.0

typedef struct {
  int64_t pieces[AXES], boxes;
  int64_t stepped, slots; /* in the largest box */
} region_cut;

/* The most cells that a piece of `size` steps along an axis. Its margin may not wrap round a period twice. */
static int64_t stepped_along(const cut_job *job, const cell_block *region, int axis, int64_t size) {
  int64_t all = job->b->grid.cells[axis];
  bool periodic = job->b->faces[2 * (ptrdiff_t)axis].kind == FACE_PERIODIC;
  if (periodic && size < all && job->depth > all) return TOO_MANY;
  int64_t stepped = size + box_margin(job->depth, region->end[axis] - size, periodic, size == all) +
                    box_margin(job->depth, all - region->first[axis] - size, periodic, size == all);
  return periodic ? stepped : least(stepped, all);
}

static region_cut cut_to_sizes(const cut_job *job, const cell_block *region, const int64_t *sizes) {
  region_cut cut = {.boxes = 1, .stepped = 1, .slots = 1};
  for (int axis = 0; axis < AXES; axis++) {
    int64_t length = region->end[axis] - region->first[axis];
    cut.pieces[axis] = divide_up(length, sizes[axis]);
    int64_t stepped = stepped_along(job, region, axis, divide_up(length, cut.pieces[axis]));
    cut.boxes *= cut.pieces[axis];
    cut.stepped *= stepped;
    if (axis < job->b->grid.dimensions) cut.slots *= stepped + 2;
  }
  return cut;
}

static int64_t most_slots(const heat_limits *limits) {
  return least(SLOT_BYTES, limits->shared_bytes - OTHER_SHARED_BYTES) /
         (int64_t)(limits->is_float ? sizeof(float) : sizeof(double));
}

/* Trims the longest side until a box fits. Returns false if none does. */
static bool cut_region(const cut_job *job, const cell_block *region, int thread_cells, region_cut *cut) {
  int64_t most_stepped = (int64_t)thread_cells * BOX_THREADS, sizes[AXES];

  *cut = (region_cut){0};
  for (int axis = 0; axis < AXES; axis++) {
    sizes[axis] = least(region->end[axis] - region->first[axis], most_stepped);
    if (sizes[axis] <= 0) return true;
  }
  for (;;) {
    *cut = cut_to_sizes(job, region, sizes);
    if (cut->stepped <= most_stepped && cut->slots <= most_slots(job->limits)) return true;
    int longest = 0;
    for (int axis = 1; axis < AXES; axis++)
      if (sizes[axis] >= sizes[longest]) longest = axis;
    if (sizes[longest] == 1) return false;
    sizes[longest] -= divide_up(sizes[longest], 32);
  }
}

static cut_choice price_cuts(const cut_job *job, int thread_cells) {
  cut_choice choice = {thread_cells, 0, 0};
  double sum = 0;
  for (int64_t i = 0; i < job->region_count; i++) {
    region_cut cut;
    if (!cut_region(job, &job->regions[i], thread_cells, &cut)) return (cut_choice){thread_cells, 0, INFINITY};
    bool is_small = cut.stepped <= (int64_t)SMALL_BOX_THREAD_CELLS * BOX_THREADS;
    double work = (is_small ? SMALL_BOX_THREAD_CELLS : thread_cells) * job->b->grid.dimensions;
    sum += (double)cut.boxes *
           (LOAD_CYCLES + LOAD_CELL_CYCLES * work + job->depth * (STEP_CYCLES + STEP_CELL_CYCLES * work));
    choice.boxes += cut.boxes;
  }
  double rounds = (double)divide_up(choice.boxes, job->limits->multiprocessors);
  if (choice.boxes > 0) choice.cycles = LAUNCH_CYCLES + rounds * sum / (double)choice.boxes;
  return choice;
}

cut_choice choose_cuts(const cut_job *job) {
  cut_choice full = price_cuts(job, box_thread_cells(job->limits->is_float, job->b->conductivity.cells != NULL));
  /* Small boxes can only help by keeping more multiprocessors busy. */
  if (full.boxes >= 2 * (int64_t)job->limits->multiprocessors) return full;
  cut_choice small = price_cuts(job, SMALL_BOX_THREAD_CELLS);
  return small.cycles < full.cycles ? small : full;
}

static heat_box piece_of(const cell_block *region, const region_cut *cut, int64_t number) {
  heat_box box;
  for (int axis = 0; axis < AXES; number /= cut->pieces[axis++]) {
    int64_t length = region->end[axis] - region->first[axis], piece = number % cut->pieces[axis];
    int64_t start = share_start(length, piece, cut->pieces[axis]);
    box.first[axis] = region->first[axis] + start;
    box.size[axis] = (int)(share_start(length, piece + 1, cut->pieces[axis]) - start);
  }
  return box;
}

treadle_status make_cuts(treadle_context *context, const cut_job *job, cut_choice choice, heat_plan *plan) {
  plan->depth = job->depth;
  plan->boxes = allocate(choice.boxes, sizeof *plan->boxes);
  if (!plan->boxes) return OUT_OF_MEMORY(context);
  for (int64_t i = 0; i < job->region_count; i++) {
    region_cut cut;
    cut_region(job, &job->regions[i], choice.thread_cells, &cut);
    for (int64_t piece = 0; piece < cut.boxes; piece++)
      plan->boxes[plan->box_count++] = piece_of(&job->regions[i], &cut, piece);
    plan->memory.slots = (int)greatest(plan->memory.slots, cut.slots);
  }
  plan->memory.sheets = plan->memory.slots <= most_slots(job->limits) / 2 ? 2 : 1;
  return TREADLE_OK;
}
