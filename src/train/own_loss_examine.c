/* Chooses where to try the user's loss before training. */
#include "train/own_loss_probes.h"

#include "base/error.h"
#include "base/ranks.h"
#include "base/threads.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>

enum {
  PROBED_OCTAVES = 20, /* probes lie from 2^-20 to 2^20 away from 0 and from y, two to an octave */
  SPREAD_LABELS = 4,   /* besides the least, the greatest and the nearest to 0 */
  LABEL_GRAIN = 1 << 13
};
_Static_assert(4 * (4 * PROBED_OCTAVES + 1) + 2 <= LOSS_BLOCK_ROWS, "a profile's probes fit one block");

typedef struct {
  int count;
  double y[SPREAD_LABELS + 3];
} label_sample;

bool probe_loss(const own_loss *loss, double y, int count, loss_probe *probes) {
  loss_block block;
  for (int i = 0; i < count; i++) block.score[i] = probes[i].score, block.y[i] = y;
  if (!own_loss_evaluate(loss, 0, TO_CURVATURE, count, &block)) return false;
  for (int i = 0; i < count; i++) probes[i].at = loss_block_point(&block, TO_CURVATURE, i);
  return true;
}

static int compare_probes(const void *a, const void *b) {
  double first = ((const loss_probe *)a)->score, second = ((const loss_probe *)b)->score;
  return (first > second) - (first < second);
}

static int place_probes_around(double centre, loss_probe *probes) {
  int count = 0;
  probes[count++].score = centre;
  for (int step = -2 * PROBED_OCTAVES; step <= 2 * PROBED_OCTAVES; step++) {
    double distance = exp2(step / 2.0);
    probes[count++].score = centre - distance;
    probes[count++].score = centre + distance;
  }
  return count;
}

static treadle_status take_profile(treadle_context *context, const own_loss *loss, double y, loss_profile *profile) {
  *profile = (loss_profile){.loss = loss, .y = y};
  loss_probe *probes = profile->probes;
  int count = place_probes_around(0, probes);
  if (y != 0) count += place_probes_around(y, probes + count);
  qsort(probes, (size_t)count, sizeof *probes, compare_probes);
  if (!probe_loss(loss, y, count, probes)) return own_loss_cancelled(context);
  for (int i = 0; i < count; i++)
    if (isfinite(probes[i].at.value)) probes[profile->count++] = probes[i];
  return TREADLE_OK;
}

static void add_label(label_sample *sample, double y) {
  for (int i = 0; i < sample->count; i++)
    if (sample->y[i] == y) return;
  sample->y[sample->count++] = y;
}

static label_sample sample_labels(const double *labels, int64_t rows) {
  if (rows == 0) return (label_sample){0};
  double lowest = labels[0], highest = labels[0], smallest = labels[0];
  for (int64_t i = 1; i < rows; i++) {
    if (labels[i] < lowest) lowest = labels[i];
    if (labels[i] > highest) highest = labels[i];
    if (fabs(labels[i]) < fabs(smallest)) smallest = labels[i];
  }
  label_sample sample = {0};
  for (int k = 0; k < SPREAD_LABELS; k++) add_label(&sample, labels[rows * k / SPREAD_LABELS]);
  add_label(&sample, lowest);
  add_label(&sample, highest);
  add_label(&sample, smallest);
  return sample;
}

/* The first of the labels at which the loss is not finite for a score of 0; `count` if there is none. */
static treadle_status find_undefined(treadle_context *context, const own_loss *loss, const double *labels,
                                     int64_t count, int64_t *found) {
  int64_t earliest = count;
  bool goes_on = true;
#pragma omp parallel for num_threads(threads_for(loss->threads, count, LABEL_GRAIN)) reduction(min : earliest) reduction(&& : goes_on)
  for (int64_t first = 0; first < count; first += LOSS_BLOCK_ROWS) {
    loss_block block;
    int rows = (int)least(LOSS_BLOCK_ROWS, count - first);
    for (int i = 0; i < rows; i++) block.score[i] = 0, block.y[i] = labels[first + i];
    goes_on = goes_on && own_loss_evaluate(loss, omp_get_thread_num(), TO_SLOPE, rows, &block);
    for (int i = 0; goes_on && i < rows; i++)
      if (!isfinite(loss_block_point(&block, TO_SLOPE, i).value)) earliest = least(earliest, first + i);
  }
  *found = earliest;
  return goes_on ? TREADLE_OK : own_loss_cancelled(context);
}

/* Names the first row with that label. In classification there may be none, since y stands for the class. */
static treadle_status refuse_label(treadle_context *context, const treadle_dataset *data, const double *labels,
                                   double y) {
#define CAUSE "the loss or its slope is not finite at y = %.9g and f = 0, where training starts"
  int64_t row = 0;
  while (row < data->rows && labels[row] != y) row++;
  if (row == data->rows) return FAIL(context, TREADLE_ERROR_INPUT, CAUSE, y);
  return FAIL(context, TREADLE_ERROR_INPUT, "%s%s %" PRId64 ": " CAUSE, data->name ? data->name : "",
              data->name ? ": line" : "row", dataset_line(data, row), y);
#undef CAUSE
}

treadle_status own_loss_examine(treadle_context *context, const own_loss *loss, const treadle_dataset *data,
                                const double *labels, bool classifies, loss_smoothness *smoothness) {
  const label_sample sample = classifies ? (label_sample){2, {1, -1}} : sample_labels(labels, data->rows);
  const double *every_y = classifies ? sample.y : labels;
  int64_t count = classifies ? sample.count : data->rows, undefined = 0;
  TRY(find_undefined(context, loss, every_y, count, &undefined));
  if (undefined < count) return refuse_label(context, data, labels, every_y[undefined]);

  *smoothness = loss->callback ? LOSS_KINKED : LOSS_SMOOTH;
  for (int i = 0; i < sample.count; i++) {
    loss_profile profile;
    TRY(take_profile(context, loss, sample.y[i], &profile));
    TRY(profile_check_convexity(context, &profile));
    if (*smoothness == LOSS_KINKED) continue;
    loss_smoothness found = profile_smoothness(&profile);
    if (found < *smoothness) *smoothness = found;
  }
  double roughness = LOSS_SMOOTH - *smoothness;
  TRY(ranks_max(context, &roughness, 1));
  *smoothness = (loss_smoothness)(LOSS_SMOOTH - (int)roughness);
  return TREADLE_OK;
}
