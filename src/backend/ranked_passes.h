/* The arithmetic of the ranked risks, an element at a time. Both back ends compile this.
 *
 * The members are sorted by contest and score, and a scan of that order gives each a whole number, its tally. A row's
 * slope is a fixed multiple of its members' tallies. Whatever the order, the tallies describe some set of pairs, or
 * some labelling, and so a plane below the risk; the right order gives the plane that touches it. */
#ifndef TREADLE_BACKEND_RANKED_PASSES_H
#define TREADLE_BACKEND_RANKED_PASSES_H

#include "backend/contests.h"

#include <string.h>

enum {
  KEY_WORD_BITS = 32,
  EXACT_SCORE_BITS = 64,
  FRAME_SAMPLES = 32, /* a warp's worth */
  FRAME_OUTLIERS = 3  /* samples that are ignored at each end */
};

/* Where most scores lie. */
typedef struct {
  double centre, spread;
} score_frame;

/* A labelling under F-beta: it gets wrong the lowest `missed` positives and the highest `mistaken` negatives. */
typedef struct {
  double value;
  int32_t missed, mistaken;
} labelling;

/* All its arrays are the back end's. */
typedef struct {
  ranked_tangent at;
  contest_list list;
  bool f_beta;
  double beta_squared;
  double unit; /* the slope of a tally of 1 */
  int score_bits, contest_bits;

  score_frame *frame;
  uint32_t *key[2], *order[2]; /* the second of each is spare; the order is of members, with their sides */
  int32_t *tally;              /* of each member */
  double *gain;                /* under F-beta: see gain_sums() */
  labelling *worst;
  void *work;
  size_t work_bytes;
} ranked_pass;

/* What a back end does with the functions below. */
typedef struct ranked_table {
  treadle_status (*measure_work)(backend *self, int64_t members, size_t *bytes);
  treadle_status (*find_frame)(backend *self, const ranked_pass *pass);
  /* A stable sort by the low `bits` of one word of the keys, which may exchange the arrays with their spares. */
  treadle_status (*sort_by_word)(backend *self, ranked_pass *pass, int word, int bits);
  treadle_status (*tally_pairs)(backend *self, const ranked_pass *pass);
  treadle_status (*tally_labelling)(backend *self, const ranked_pass *pass);
  treadle_status (*sum_rows)(backend *self, const ranked_pass *pass);
} ranked_table;

PORTABLE double ranked_change(const ranked_pass *pass, int64_t row) {
  return get(pass->at.change, row, pass->at.change.type);
}

PORTABLE double ranked_score(const ranked_pass *pass, int64_t row) {
  return exact(pass->at.score)[row] + pass->at.length * ranked_change(pass, row);
}

/* Keys */

/* These are in the order of the numbers, and give NaN a place too. */
PORTABLE uint64_t ordered_bits(double number) {
  uint64_t bits = 0, sign = (uint64_t)1 << 63;
  memcpy(&bits, &number, sizeof bits);
  return bits & sign ? ~bits : bits | sign;
}

PORTABLE double frame_sample(const ranked_pass *pass, int k) {
  return ranked_score(pass, pass->list.rows * k / FRAME_SAMPLES);
}

PORTABLE int frame_sample_place(const double *sample, int k) {
  int place = 0;
  for (int other = 0; other < FRAME_SAMPLES; other++) {
    uint64_t theirs = ordered_bits(sample[other]), own = ordered_bits(sample[k]);
    place += theirs < own || (theirs == own && other < k);
  }
  return place;
}

/* The spread is never less than the half margin by which the sides are moved. */
PORTABLE score_frame frame_of_sorted(const double *sample) {
  double range = sample[FRAME_SAMPLES - 1 - FRAME_OUTLIERS] - sample[FRAME_OUTLIERS];
  score_frame frame = {sample[FRAME_SAMPLES / 2], (range + 1) / 2};
  return frame;
}

/* A short key squeezes the whole line into its range, most finely within the frame. */
PORTABLE uint64_t score_key(const ranked_pass *pass, double score) {
  if (pass->score_bits == EXACT_SCORE_BITS) return ordered_bits(score);
  double offset = score - pass->frame->centre, keys = (double)((uint64_t)1 << pass->score_bits);
  double key = (1 + offset / (fabs(offset) + pass->frame->spread)) * keys / 2;
  return (uint32_t)(key < keys ? key : keys - 1);
}

PORTABLE uint32_t contest_of(const ranked_pass *pass, int64_t member) {
  return pass->contest_bits ? pass->list.contest[member] : 0;
}

/* A key is the contest, followed by the score. With each side moved half the margin toward the other, a pair violates
 * the margin if its upper member comes first. Under F-beta, the members that are most nearly wrong come first. */
PORTABLE uint32_t key_word(const ranked_pass *pass, int64_t member, int word) {
  int contest_shift = pass->score_bits - word * KEY_WORD_BITS;
  if (contest_shift <= 0) return contest_of(pass, member) >> -contest_shift;
  uint32_t sided = pass->list.sided_row[member];
  double margin = pass->f_beta ? 0 : is_upper(sided) ? -0.5 : 0.5;
  uint64_t key = score_key(pass, ranked_score(pass, without_side(sided)) + margin);
  if (pass->f_beta && !is_upper(sided)) key ^= UINT64_MAX >> (EXACT_SCORE_BITS - pass->score_bits);
  uint32_t bits = (uint32_t)(key >> word * KEY_WORD_BITS);
  return contest_shift < KEY_WORD_BITS ? bits | contest_of(pass, member) << contest_shift : bits;
}

/* The first word starts the order afresh, so that ties do not depend on earlier calls. */
PORTABLE void set_key(const ranked_pass *pass, int64_t place, int word) {
  if (word == 0) pass->order[0][place] = with_side(place, is_upper(pass->list.sided_row[place]));
  pass->key[0][place] = key_word(pass, word == 0 ? place : without_side(pass->order[0][place]), word);
}

/* Pairs */

/* The tally is the number of the member's pairs that violate the margin, negated on the upper side. `uppers` counts
 * the upper members up to this place, inclusive. */
PORTABLE void tally_member_pairs(const ranked_pass *pass, int64_t place, int32_t uppers) {
  uint32_t sided = pass->order[0][place];
  const contest_start *start = &pass->list.start[contest_of(pass, without_side(sided))];
  int32_t lowers = (int32_t)place + 1 - uppers;
  pass->tally[without_side(sided)] = is_upper(sided) ? lowers - start[1].lowers : uppers - start[0].uppers;
}

/* F-beta */

PORTABLE int32_t positives_of(const ranked_pass *pass) { return (int32_t)pass->list.positives; }
PORTABLE int32_t negatives_of(const ranked_pass *pass) { return (int32_t)(pass->list.rows - pass->list.positives); }

/* What a labelling gains by getting wrong the member at this place. */
PORTABLE double gain_at(const ranked_pass *pass, int64_t place) {
  uint32_t sided = pass->order[0][place];
  double score = ranked_score(pass, without_side(sided));
  return is_upper(sided) ? -score : score;
}

/* Item k is the sum of a class's first k gains. Item 0 is never written, and stays 0. */
PORTABLE double *gain_sums(const ranked_pass *pass, bool positive) {
  return positive ? pass->gain : pass->gain + positives_of(pass) + 1;
}

/* l (1 - F). */
PORTABLE double f_beta_loss(const ranked_pass *pass, int64_t missed, int64_t mistaken) {
  double found = (double)(positives_of(pass) - missed), errors = pass->beta_squared * (double)missed + (double)mistaken;
  return (double)pass->list.rows * (found == 0 ? 1 : errors / (errors + (1 + pass->beta_squared) * found));
}

PORTABLE bool another_mistake_gains(const ranked_pass *pass, int64_t missed, int64_t mistaken) {
  const double *sum = gain_sums(pass, false) + mistaken;
  return (sum[1] - sum[0]) + (f_beta_loss(pass, missed, mistaken + 1) - f_beta_loss(pass, missed, mistaken)) > 0;
}

/* The value is concave in the number of mistakes, so its peak is bracketed from `guess` and then bisected. */
PORTABLE int32_t worst_mistakes(const ranked_pass *pass, int64_t missed, int64_t guess) {
  int64_t low = guess, high = guess, most = negatives_of(pass);
  for (int64_t step = 1; low > 0 && !another_mistake_gains(pass, missed, low - 1); step *= 2)
    high = low - 1, low = greatest(0, low - step);
  for (int64_t step = 1; high < most && another_mistake_gains(pass, missed, high); step *= 2)
    low = high + 1, high = least(most, high + step);
  while (low < high) {
    int64_t middle = (low + high) / 2;
    if (another_mistake_gains(pass, missed, middle))
      low = middle + 1;
    else
      high = middle;
  }
  return (int32_t)low;
}

PORTABLE labelling no_labelling(void) {
  labelling none = {-INFINITY, 0, 0};
  return none;
}

/* The first, if they tie. */
PORTABLE labelling worse_labelling(labelling a, labelling b) { return b.value > a.value ? b : a; }

/* The worst labelling within one of `parts` shares of the numbers of positives that could be missed. */
PORTABLE labelling worst_labelling_of_part(const ranked_pass *pass, int64_t part, int64_t parts) {
  int64_t choices = positives_of(pass) + 1, last = share_start(choices, part + 1, parts);
  labelling worst = no_labelling(), next = worst;
  for (int64_t missed = share_start(choices, part, parts); missed < last; missed++) {
    next.missed = (int32_t)missed;
    next.mistaken = worst_mistakes(pass, missed, next.mistaken);
    next.value = f_beta_loss(pass, missed, next.mistaken) + gain_sums(pass, true)[missed] +
                 gain_sums(pass, false)[next.mistaken];
    worst = worse_labelling(worst, next);
  }
  return worst;
}

/* The tally is half the difference between the member's label in the worst labelling and its true one. */
PORTABLE void tally_member_label(const ranked_pass *pass, int64_t place) {
  uint32_t sided = pass->order[0][place];
  pass->tally[without_side(sided)] =
      is_upper(sided) ? -(place < pass->worst->missed) : place - positives_of(pass) < pass->worst->mistaken;
}

/* Sums */

/* Sets the row's slope. The tallies of pairs add up to 0, so measuring scores from their centre changes only the
 * rounding. A score that is not finite spoils the first sum even with a tally of 0. */
PORTABLE sweep_sums ranked_row(const ranked_pass *pass, int64_t row) {
  int64_t tally = 0, violations = 0;
  for (int64_t member = pass->list.first_member[row]; member < pass->list.first_member[row + 1]; member++) {
    tally += pass->tally[member];
    violations += greatest(0, pass->tally[member]);
  }
  exact(pass->at.slope)[row] = pass->unit * (double)tally;
  double score = ranked_score(pass, row) - (pass->f_beta ? 0 : pass->frame->centre);
  return terms((double)tally * score, (double)tally * ranked_change(pass, row), (double)violations);
}

/* Takes the total of ranked_row(). */
PORTABLE void store_ranked_sums(const ranked_pass *pass, sweep_sums total) {
  double height = pass->f_beta ? f_beta_loss(pass, pass->worst->missed, pass->worst->mistaken) : total.third;
  *pass->at.sums = terms(pass->unit * (height + total.first), pass->unit * total.second, pass->unit * height);
}

#endif
