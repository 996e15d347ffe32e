/* A kink's tangent swings from one side to the other as a score passes it. The rows that sit at a kink at the optimum
 * need a slope in between, which tangents can give only as a mean of many planes. A blunt plane gives it at once, for
 * lying a little below the risk. That slack is kept in step with what the line search gains, so planes sharpen as the
 * fit closes in or slows down. On text this halves the iterations. */
#include "train/bundle/cut.h"

#include "base/error.h"

/* How far from the best point toward the model's minimiser a plane is taken. Tangents use the papers' share. Blunt
 * planes use a share of the recent steps' length, which shows how far the model can be trusted, within limits. */
#define TANGENT_REACH 0.1
#define BLUNT_REACH 0.5
#define LEAST_REACH 0.03
#define MOST_REACH 0.3

#define SLACK_A_GAIN 6.0     /* the slack wanted, as sweep_take_blunt() measures it; at most the excess */
#define FIRST_BLUR_SHARE 0.3 /* of a row's mean loss */
#define MOST_BLUR_CHANGE 3.0 /* from one plane to the next */
#define NEWS_WEIGHT 0.25     /* of the last step, in the means of the recent ones */

/* A plane from very far out says next to nothing about the optimum: its height is lost in rounding or, under an
 * exponential, it hardly cuts. The cut is drawn back until the objective has risen by at most so many times its size.
 */
#define MOST_RISE 1e9
#define MOST_EXPLOSIVE_RISE 1e3
#define DRAWING_BACK 0.25

cutter cutter_start(const train_problem *problem, double first_risk) {
  const treadle_train_options *options = &problem->options;
  bool blunts = problem->smoothness == LOSS_KINKED && !loss_is_ranked(options->loss) &&
                options->loss != TREADLE_LOSS_MULTICLASS_HINGE;
  double mean_loss = fabs(first_risk) / (options->cost * (double)problem->all.rows);
  return (cutter){loss_may_explode(options->loss), .blur = blunts ? FIRST_BLUR_SHARE * mean_loss : 0};
}

static double ceiling_of(const cutter *cut, const ray *line, double size) {
  return line->best.objective + (cut->may_explode ? MOST_EXPLOSIVE_RISE : MOST_RISE) * size;
}

static treadle_status cut_sharply(const cutter *cut, ray *line, double from, double way, double size) {
  double ceiling = ceiling_of(cut, line, size);
  for (;;) {
    ray_point at;
    TRY(ray_probe(line, from + way, &at));
    if (at.objective <= ceiling || from + way == from) return TREADLE_OK;
    way *= DRAWING_BACK;
  }
}

treadle_status cut_at_minimiser(const cutter *cut, ray *line, double size) {
  return cut_sharply(cut, line, 0, 1, size);
}

static void remember_step(cutter *cut, double length, double gain) {
  cut->usual_length += (cut->steps < 1 ? 1 : NEWS_WEIGHT) * (fmin(length, 1) - cut->usual_length);
  cut->usual_gain += (cut->steps < 2 ? 1 : NEWS_WEIGHT) * (gain - cut->usual_gain); /* the first gain is no guide */
  cut->steps++;
}

treadle_status cut_beyond_best(cutter *cut, ray *line, double gain, double excess, double size) {
  double from = line->best.length;
  if (cut->blur == 0) return cut_sharply(cut, line, from, TANGENT_REACH * (1 - from), size);
  remember_step(cut, from, gain);
  double way = fmin(fmax(BLUNT_REACH * cut->usual_length, LEAST_REACH), MOST_REACH) * (1 - from);
  sweep_sums blunt;
  TRY(risk_blunt_tangent(line->risk, from + way, cut->blur, &blunt));
  bool is_usable = ray_penalty(line, from + way) + blunt.first <= ceiling_of(cut, line, size) && isfinite(blunt.third);

  /* The rows within a blur of a kink, and the slack of each, both go as the blur. */
  double wanted = fmin(SLACK_A_GAIN * cut->usual_gain, excess);
  double change = !is_usable ? 0 : blunt.second > 0 ? sqrt(wanted / blunt.second) : INFINITY;
  cut->blur *= fmin(fmax(change, 1 / MOST_BLUR_CHANGE), MOST_BLUR_CHANGE);
  return is_usable ? TREADLE_OK : cut_sharply(cut, line, from, way, size);
}
