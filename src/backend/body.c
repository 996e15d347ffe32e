#include "backend/body.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/threads.h"

#include <stdlib.h>

enum { BLOCK_POINTS = 512, POINTS_A_THREAD = 1 << 15, NO_FACE = -1 };

const char *const FACE_NAMES[FACES] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};

void body_release(body *b) {
  free(b->conductivity.cells);
  free(b->capacity.cells);
  free(b->source.cells);
  free(b->held);
  formula_destroy(b->source_pulse);
  formula_destroy(b->moving_source);
  for (body_face *face = b->faces; face < b->faces + FACES; face++) {
    formula_destroy(face->gain);
    formula_destroy(face->transfer);
    formula_destroy(face->emission);
  }
  *b = (body){0};
}

static double coordinate(const mesh *grid, int axis, int64_t index, int face) {
  if (face != NO_FACE && face / 2 == axis) return face % 2 ? grid->lengths[axis] : 0;
  return ((double)index + 0.5) * mesh_spacing(grid, axis);
}

place_name mesh_name_place(const mesh *grid, int64_t cell, int face) {
  place_name name = {""};
  for (int axis = 0, used = 0; axis < grid->dimensions; cell /= grid->cells[axis++])
    used += print_text(name.text + used, sizeof name.text - (size_t)used, "%s%c = %.9g", axis ? ", " : "", "xyz"[axis],
                       coordinate(grid, axis, cell % grid->cells[axis], face < 0 ? NO_FACE : face));
  return name;
}

/* A lattice of points in x, y, z and time, with x varying fastest. */
typedef struct {
  const mesh *grid;
  int face;
  int64_t extents[AXES];
  const double *times;
} point_set;

static void place_block(const point_set *set, int64_t first, int count, double (*places)[BLOCK_POINTS]) {
  int64_t index[BODY_VARIABLES];
  for (int axis = 0; axis < AXES; first /= set->extents[axis++]) index[axis] = first % set->extents[axis];
  index[TIME_VARIABLE] = first;
  for (int done = 0; done < count;) {
    int run = (int)least(count - done, set->extents[0] - index[0]);
    double y = coordinate(set->grid, 1, index[1], set->face), z = coordinate(set->grid, 2, index[2], set->face);
    double spacing = mesh_spacing(set->grid, 0), start = (double)index[0] + 0.5,
           time = set->times[index[TIME_VARIABLE]];
    for (int i = 0; i < run; i++) {
      places[0][done + i] = (start + i) * spacing;
      places[1][done + i] = y;
      places[2][done + i] = z;
      places[TIME_VARIABLE][done + i] = time;
    }
    if (set->face == 0 || set->face == 1) places[0][done] = coordinate(set->grid, 0, 0, set->face);
    done += run;
    index[0] += run;
    for (int axis = 0; axis < AXES && index[axis] == set->extents[axis]; axis++) index[axis] = 0, index[axis + 1]++;
  }
}

static bool evaluate_share(const point_set *set, const formula *f, int64_t first, int64_t count, double *values) {
  treadle_context silent;
  formula_evaluator *evaluator = NULL;
  if (formula_evaluator_create(&silent, f, NULL, &evaluator) != TREADLE_OK) return false;
  double places[BODY_VARIABLES][BLOCK_POINTS];
  for (int64_t done = 0; done < count; done += BLOCK_POINTS) {
    int size = (int)least(BLOCK_POINTS, count - done);
    place_block(set, first + done, size, places);
    formula_evaluate(evaluator, (const double *[]){places[0], places[1], places[2], places[3]}, size, values + done);
  }
  formula_evaluator_destroy(evaluator);
  return true;
}

static treadle_status evaluate_points(treadle_context *context, const point_set *set, const formula *f, int64_t first,
                                      int64_t count, double *values) {
  int threads = threads_for(context->threads, count, POINTS_A_THREAD);
  if (threads == 1) return evaluate_share(set, f, first, count, values) ? TREADLE_OK : OUT_OF_MEMORY(context);
  bool has_memory = true;
#pragma omp parallel for num_threads(threads) reduction(&& : has_memory)
  for (int share = 0; share < threads; share++) {
    int64_t start = share_start(count, share, threads);
    has_memory =
        evaluate_share(set, f, first + start, share_start(count, share + 1, threads) - start, values + start) &&
        has_memory;
  }
  return has_memory ? TREADLE_OK : OUT_OF_MEMORY(context);
}

treadle_status mesh_evaluate(treadle_context *context, const mesh *grid, const formula *f, double time, int64_t first,
                             int64_t count, double *values) {
  point_set set = {grid, NO_FACE, {grid->cells[0], grid->cells[1], grid->cells[2]}, &time};
  return evaluate_points(context, &set, f, first, count, values);
}

treadle_status mesh_evaluate_face(treadle_context *context, const mesh *grid, int face, const formula *f,
                                  const double *times, int64_t count, int64_t cells, double *values) {
  point_set set = {grid, face, {1, 1, 1}, times};
  for (int axis = 0; axis < AXES && cells > 1; axis++) set.extents[axis] = axis == face / 2 ? 1 : grid->cells[axis];
  return evaluate_points(context, &set, f, 0, count * cells, values);
}

static treadle_status fill_terms(treadle_context *context, const body *b, int face, const double *times, int64_t count,
                                 double *values, face_terms *terms) {
  const formula *parts[] = {b->faces[face].gain, b->faces[face].transfer, b->faces[face].emission};
  int64_t cells = body_face_terms(b, face);
  for (int64_t i = 0; i < count * cells; i++) terms[i] = (face_terms){0};
  for (int part = 0; part < 3; part++) {
    if (!parts[part]) continue;
    TRY(mesh_evaluate_face(context, &b->grid, face, parts[part], times, count, cells, values));
    for (int64_t i = 0; i < count * cells; i++) {
      *(part == 0 ? &terms[i].gain : part == 1 ? &terms[i].transfer : &terms[i].emission) = values[i];
      if (isfinite(values[i]) && (part == 0 || values[i] >= 0)) continue;
      const char *fault = !isfinite(values[i]) ? "a value is not finite"
                          : part == 1          ? "the convection coefficient is negative"
                                               : "the emissivity is negative";
      return FAIL(context, TREADLE_ERROR_INPUT, "%s: %s at %s, t = %.9g", FACE_NAMES[face], fault,
                  mesh_name_place(&b->grid, mesh_cell_behind(&b->grid, face, i % cells), face).text, times[i / cells]);
    }
  }
  return TREADLE_OK;
}

treadle_status body_evaluate_face(treadle_context *context, const body *b, int face, const double *times, int64_t count,
                                  face_terms *terms) {
  double *values = allocate(count * body_face_terms(b, face), sizeof *values);
  treadle_status status = values ? fill_terms(context, b, face, times, count, values, terms) : OUT_OF_MEMORY(context);
  free(values);
  return status;
}

treadle_status body_evaluate_pulse(treadle_context *context, const body *b, const double *times, int64_t count,
                                   double *factors) {
  if (b->source_pulse) TRY(mesh_evaluate_face(context, &b->grid, 0, b->source_pulse, times, count, 1, factors));
  for (int64_t i = 0; i < count; i++) {
    if (!b->source_pulse) factors[i] = 1;
    if (!isfinite(factors[i]))
      return FAIL(context, TREADLE_ERROR_INPUT, "source: it is not finite at t = %.9g", times[i]);
  }
  return TREADLE_OK;
}
