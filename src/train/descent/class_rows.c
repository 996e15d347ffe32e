/* Rows of the multiclass hinge: Keerthi, Sundararajan, Chang, Hsieh and Lin (2008).
 *
 * A row shares out its cost among the classes, at first all to its own. A rival's coefficient is minus its share, and
 * the own class's is the sum of those shares. The dual objective rises as shares move to the highest bids. */
#include "train/descent/conjugate.h"
#include "train/descent/dual.h"

typedef struct {
  dual_row *row;
  double *coefficient;
  bool *is_resting;
  const double *margins; /* NULL if all are 1 */
  int own, count;
  class_bidder *bidder; /* `count` of them */
} auction;

static double margin_of(const auction *a, int number) {
  return a->margins ? a->margins[number] - a->margins[a->own] : number != a->own;
}

/* The most that a class's coefficient may be, at which it has no share. */
static double ceiling_of(const auction *a, int number) { return number == a->own ? a->row->cost : 0; }

static auction auction_of(dual_state *dual, int64_t i, int thread) {
  int64_t width = dual->width, own = (int64_t)dual->row[i].y;
  const double *margins = dual->run->problem->class_margins;
  return (auction){.row = &dual->row[i],
                   .coefficient = dual->coefficient + i * width,
                   .is_resting = dual->is_resting + i * width,
                   .margins = margins ? margins + own * width : NULL,
                   .own = (int)own,
                   .bidder = dual->bidders + thread * width};
}

/* Takes the bids of the classes that do not rest. */
static auction open_auction(dual_state *dual, int64_t i, sparse_line line, int thread) {
  int64_t width = dual->width;
  auction a = auction_of(dual, i, thread);
  for (int m = 0; m < width; m++) {
    double bid = margin_of(&a, m) + a.row->lone_square * a.coefficient[m];
    a.bidder[a.count] = (class_bidder){m, bid, ceiling_of(&a, m) - a.coefficient[m]};
    a.count += !a.is_resting[m];
  }
  for (int first = 0; first < a.count; first += DOTS_AT_ONCE) {
    int number[DOTS_AT_ONCE];
    double score[DOTS_AT_ONCE];
    for (int c = 0; c < DOTS_AT_ONCE; c++) number[c] = a.bidder[least(first + c, a.count - 1)].number;
    line_dots(line, dual->weight, width, number, score);
    for (int c = 0; c < DOTS_AT_ONCE && first + c < a.count; c++) a.bidder[first + c].bid += score[c];
  }
  return a;
}

/* A class rests if it bids well below all that have a share, and the row does if only one class is left. */
static row_finding examine(auction *a, double slack) {
  double highest = -INFINITY, lowest_sharing = INFINITY;
  for (int c = 0; c < a->count; c++) {
    highest = larger_of(highest, a->bidder[c].bid);
    if (a->bidder[c].share > 0) lowest_sharing = smaller_of(lowest_sharing, a->bidder[c].bid);
  }
  row_finding found = {.violation = highest - lowest_sharing};
  int kept = 0;
  for (int c = 0; c < a->count; c++) {
    class_bidder bidder = a->bidder[c];
    found.gap += bidder.share * (highest - bidder.bid);
    if (bidder.number == a->own) found.loss = a->row->cost * (highest - bidder.bid);
    a->is_resting[bidder.number] = bidder.bid < lowest_sharing - slack;
    if (!a->is_resting[bidder.number]) a->bidder[kept++] = bidder;
  }
  a->count = kept;
  found.rests = kept < 2;
  return found;
}

/* What a class would bid if it gave up its share. */
static double bare_bid(const auction *a, int c) { return a->bidder[c].bid + a->row->square * a->bidder[c].share; }

/* The bid that all classes with a share will make, by Michelot's projection on a simplex. */
static double clearing_bid(const auction *a) {
  double level = -INFINITY;
  for (int before = a->count + 1;;) {
    double sum = 0;
    int above = 0;
    for (int c = 0; c < a->count; c++) {
      double bid = bare_bid(a, c);
      sum += bid > level ? bid : 0;
      above += bid > level;
    }
    if (above == 0 || above >= before) return level;
    level = (sum - a->row->square * a->row->cost) / above;
    before = above;
  }
}

/* Shares are scaled to add up to the cost, so that rounding never leaves the dual infeasible. The highest bidder takes
 * all if the row is too short to move the bids. */
static void share_out(auction *a) {
  double level = clearing_bid(a), total = 0;
  int highest = 0;
  for (int c = 1; c < a->count; c++) highest = bare_bid(a, c) > bare_bid(a, highest) ? c : highest;
  for (int c = 0; c < a->count; c++) total += a->bidder[c].share = larger_of(0, bare_bid(a, c) - level);
  for (int c = 0; c < a->count; c++)
    a->bidder[c].share = a->row->cost * (total > 0 ? a->bidder[c].share / total : c == highest);
}

row_finding class_row_visit(dual_state *dual, int64_t i) {
  sparse_line line = shared_entries(dual, &dual->row[i]);
  auction a = open_auction(dual, i, line, 0);
  dual->run->work += line_work(line);
  row_finding found = examine(&a, dual->slack);
  if (found.violation <= 0) return found;

  share_out(&a);
  for (const class_bidder *bidder = a.bidder; bidder < a.bidder + a.count; bidder++) {
    int m = bidder->number;
    double best = ceiling_of(&a, m) - bidder->share, step = best - a.coefficient[m];
    if (step == 0) continue;
    found.gain -= step * (bidder->bid + step * a.row->square / 2);
    line_add(line, step, dual->weight + m, dual->width);
    a.coefficient[m] = best;
  }
  return found;
}

row_finding class_row_assess(dual_state *dual, int64_t i, int thread) {
  memset(dual->is_resting + i * dual->width, 0, (size_t)dual->width * sizeof *dual->is_resting);
  auction a = open_auction(dual, i, exact_shared_entries(dual, &dual->row[i]), thread);
  a.row->worth = 0;
  for (int m = 0; m < dual->width; m++) a.row->worth -= a.coefficient[m] * margin_of(&a, m);
  return examine(&a, dual->slack);
}

double class_row_coast(dual_state *dual, int64_t i, double momentum) {
  auction a = auction_of(dual, i, 0);
  double *previous = dual->previous + i * dual->width, gain = 0;
  for (int m = 0; m < dual->width; m++)
    if (a.coefficient[m] > previous[m])
      momentum = smaller_of(momentum, (ceiling_of(&a, m) - a.coefficient[m]) / (a.coefficient[m] - previous[m]));
  for (int m = 0; m < dual->width; m++) {
    double coefficient = a.coefficient[m];
    double ahead = smaller_of(ceiling_of(&a, m), coefficient + momentum * (coefficient - previous[m]));
    previous[m] = coefficient;
    gain -= (ahead - coefficient) * margin_of(&a, m) + move_coefficient(dual, i, m, ahead);
  }
  return gain;
}
