/* Looks for jumps by bisection: every span between two probes is halved, keeping the rougher half, until what is rough
 * about it has gone or it can be halved no more. All the spans go in step, so that they are evaluated as vectors. */
#include "train/own_loss_probes.h"

enum { MOST_HALVINGS = 64 };

/* Shares of the slope's size that count as rounding, in the slope and in the curvature. */
#define SLOPE_NOISE 1e-9
#define CURVATURE_NOISE 1e-12
/* A distance, as a share of the score and label, that is clear of their rounding. */
#define CLEAR_DISTANCE 0x1p-44
/* A smaller change, as a share of the curvature, does not trouble Newton's method. */
#define LEAST_CURVATURE_JUMP 0.01
/* The curvature is unbounded if it grows by the second factor on coming nearer by the first, as that of |f|^1.9 does.
 */
#define APPROACH 1024
#define UNBOUNDED_GROWTH 1.5

typedef struct {
  loss_probe low, high;
} score_span;

typedef struct {
  const loss_profile *profile;
  double usual_slope; /* the steepest near a score of 0 */
  int count;
  score_span spans[LOSS_BLOCK_ROWS];
} jump_search;

/* Positive if there may be a jump in the span. */
typedef double roughness_measure(const jump_search *search, const score_span *span);

/* The rise of the slope that the curvature does not account for. */
static double slope_roughness(const jump_search *search, const score_span *span) {
  loss_point low = span->low.at, high = span->high.at;
  double curvature = (low.curvature + high.curvature) / 2;
  double unexplained = fabs(high.slope - low.slope - curvature * (span->high.score - span->low.score));
  return unexplained - SLOPE_NOISE * (search->usual_slope + fabs(low.slope) + fabs(high.slope)) -
         CLEAR_DISTANCE * fabs(span->low.score) * curvature;
}

static double curvature_roughness(const jump_search *search, const score_span *span) {
  double low = span->low.at.curvature, high = span->high.at.curvature;
  double slope = search->usual_slope + fabs(span->low.at.slope);
  return fabs(high - low) - LEAST_CURVATURE_JUMP * (low + high) - CURVATURE_NOISE * slope;
}

/* Returns whether any span was still rough. */
static bool halve_rough_spans(jump_search *search, roughness_measure *roughness) {
  loss_probe middles[LOSS_BLOCK_ROWS];
  score_span *rough[LOSS_BLOCK_ROWS];
  int count = 0;
  for (score_span *span = search->spans; span < search->spans + search->count; span++) {
    if (!(roughness(search, span) > 0)) continue;
    middles[count].score = span->low.score / 2 + span->high.score / 2;
    rough[count++] = span;
  }
  probe_loss(search->profile->loss, search->profile->y, count, middles);
  for (int i = 0; i < count; i++) {
    score_span left = {rough[i]->low, middles[i]}, right = {middles[i], rough[i]->high};
    *rough[i] = roughness(search, &left) > roughness(search, &right) ? left : right;
  }
  return count > 0;
}

static bool stays_rough(jump_search *search, roughness_measure *roughness) {
  for (int halving = 0; halving < MOST_HALVINGS; halving++)
    if (!halve_rough_spans(search, roughness)) return false;
  return true;
}

/* What kind of point the curvature seems to jump at. It may only be undefined there, and the same on both sides. */
static loss_smoothness smoothness_around(const jump_search *search, double score) {
  const loss_profile *profile = search->profile;
  double near = CLEAR_DISTANCE * (fabs(score) + fabs(profile->y) + CLEAR_DISTANCE * APPROACH), far = APPROACH * near;
  loss_probe around[] = {
      {.score = score - near}, {.score = score + near}, {.score = score - far}, {.score = score + far}};
  probe_loss(profile->loss, profile->y, 4, around);
  for (int side = 0; side < 2; side++)
    if (around[side].at.curvature > UNBOUNDED_GROWTH * around[side + 2].at.curvature) return LOSS_KINKED;
  return curvature_roughness(search, &(score_span){around[0], around[1]}) > 0 ? LOSS_PIECEWISE : LOSS_SMOOTH;
}

loss_smoothness profile_smoothness(const loss_profile *profile) {
  jump_search search = {.profile = profile};
  for (const loss_probe *probe = profile->probes; probe < profile->probes + profile->count; probe++) {
    if (fabs(probe->score) <= 1) search.usual_slope = fmax(search.usual_slope, fabs(probe->at.slope));
    if (probe > profile->probes) search.spans[search.count++] = (score_span){probe[-1], probe[0]};
  }
  if (stays_rough(&search, slope_roughness)) return LOSS_KINKED;
  if (!stays_rough(&search, curvature_roughness)) return LOSS_SMOOTH;

  loss_smoothness worst = LOSS_SMOOTH;
  for (const score_span *span = search.spans; span < search.spans + search.count; span++) {
    if (!(curvature_roughness(&search, span) > 0)) continue;
    loss_smoothness found = smoothness_around(&search, span->low.score);
    if (found < worst) worst = found;
  }
  return worst;
}
