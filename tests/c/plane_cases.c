/* Planes are added one by one. After each, the model's minimiser is judged by duality on the host: the penalty plus the
 * highest plane that is held there must come down to the lower bound. */
#include "plane_cases.h"

#include "check.h"
#include "files.h"
#include "formulas.h"
#include "linalg/vectors.h"
#include "train/bundle/planes.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
  const char *name;
  int dimensions, planes;
  int slots;     /* 0 for no cap */
  int repeats;   /* how many times running the same slope is given */
  double spread; /* of the slopes' sizes, in powers of ten */
} plane_case;

static const plane_case CASES[] = {
    {"one dimension", 1, 30, 0, 1, 0},         {"more planes than dimensions", 5, 200, 0, 1, 0},
    {"repeated slopes", 20, 90, 0, 3, 0},      {"slopes of many sizes", 30, 120, 0, 1, 3},
    {"all planes in use", 3000, 140, 0, 1, 0}, {"two slots", 40, 30, 2, 1, 0},
    {"seven slots", 300, 60, 7, 1, 0}};

typedef struct {
  backend *device;
  plane_set planes;
  vectors weight, step, tangent;
  void *memory;
  int64_t length;
  double *slope, *minimiser, *held; /* on the host */
} plane_rig;

static double uniform(uint64_t *state) { return (double)random_bits(state) * 0x1p-63 - 1; }

static double dot(const double *x, const double *y, int64_t length) {
  double sum = 0;
  for (int64_t i = 0; i < length; i++) sum += x[i] * y[i];
  return sum;
}

static void add_one(plane_rig *rig, double height) {
  treadle_context *context = rig->device->context;
  vectors vacancy = {planes_vacancy(&rig->planes), rig->length, FLOAT64};
  CHECK_OK(context, vectors_upload(rig->device, vacancy, 0, rig->slope, rig->length));
  CHECK_OK(context, vectors_upload(rig->device, rig->tangent, 0, &(sweep_sums){0, 0, height}, 3));
  CHECK_OK(context, planes_add(&rig->planes, rig->tangent.data, rig->weight, rig->step, 0));
  CHECK_OK(context, vectors_download(rig->device, rig->minimiser, rig->step, 0, rig->length));
}

static void check_solution(const plane_rig *rig, double tolerance) {
  backend *device = rig->device;
  plane_book book;
  CHECK_OK(device->context, device->table->download(device, &book, rig->planes.job.book, sizeof book));
  double highest = -INFINITY, shares = 0, squares = dot(rig->minimiser, rig->minimiser, rig->length);
  for (int j = 0; j < book.summary.count; j++) {
    vectors slope = {book.slope[j], rig->length, FLOAT64};
    CHECK_OK(device->context, vectors_download(device, rig->held, slope, 0, rig->length));
    highest = fmax(highest, book.height[j] + dot(rig->held, rig->minimiser, rig->length));
    CHECK(book.share[j] >= 0);
    shares += book.share[j];
  }
  CHECK_CLOSE(shares, 1, 1e-14);
  CHECK(book.share[book.summary.vacancy] == 0);
  CHECK_CLOSE(book.summary.squares.first, squares, 1e-12 * squares);
  CHECK_CLOSE(squares / 2 + highest, planes_lower_bound(&rig->planes), tolerance);
}

static void run_case(plane_rig *rig, const plane_case *c) {
  uint64_t state = 11;
  double bound = -INFINITY, tolerance = 1e-10 * c->dimensions * pow(10, c->spread);
  for (int k = 0; k < c->planes; k++) {
    double size = pow(10, c->spread * fabs(uniform(&state)));
    for (int i = 0; k % c->repeats == 0 && i < c->dimensions; i++) rig->slope[i] = size * uniform(&state);
    add_one(rig, 0.01 * uniform(&state));
    check_solution(rig, tolerance);
    CHECK(planes_lower_bound(&rig->planes) >= bound - tolerance);
    bound = planes_lower_bound(&rig->planes);
  }
  CHECK(rig->planes.summary.count <= (c->slots ? c->slots : c->dimensions + IDLE_LIMIT + 2 * VECTOR_PITCH));
}

void check_planes(backend *device) {
  for (const plane_case *c = CASES; c < CASES + COUNT(CASES); c++) {
    printf("  %s\n", c->name);
    int64_t length = round_up(c->dimensions, VECTOR_PITCH);
    double *host = calloc(3 * (size_t)length, sizeof *host);
    CHECK(host);
    plane_rig rig = {device, .length = length, .slope = host, .minimiser = host + length, .held = host + 2 * length};
    const vectors_request requests[] = {{&rig.weight, length, 1}, {&rig.step, length, 1}, {&rig.tangent, 3, 1}};
    CHECK_OK(device->context, vectors_create(device, FLOAT64, requests, COUNT(requests), &rig.memory));
    CHECK_OK(device->context,
             planes_create(device, length, -1, c->slots * length * (int64_t)sizeof(double), &rig.planes));
    run_case(&rig, c);
    planes_release(&rig.planes);
    vectors_release(device, &rig.memory);
    free(host);
  }
}
