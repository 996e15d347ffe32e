/* Turns the labels of a ranked risk into contests. A contest is a set of rows with an upper and a lower side, in which
 * every upper row should outscore every lower one. Each pair that must be ordered meets in exactly one contest. */
#ifndef TREADLE_BACKEND_CONTESTS_H
#define TREADLE_BACKEND_CONTESTS_H

#include "backend/ranked.h"

/* The members of all earlier contests. */
typedef struct {
  int32_t uppers, lowers;
} contest_start;

/* A member is one row's place in one contest. Members are numbered in the order of their rows. */
typedef struct {
  int64_t rows, members, contests, pairs;
  int64_t positives;     /* unless the loss is ranking */
  int32_t *first_member; /* of each row, and then the number of members */
  uint32_t *sided_row;   /* of each member: see with_side() */
  uint32_t *contest;     /* of each member */
  contest_start *start;  /* of each contest, and then the totals */
} contest_list;

/* A number below 2^31 and a side, in one word. */
PORTABLE uint32_t with_side(int64_t number, bool upper) { return (uint32_t)number << 1 | (uint32_t)upper; }
PORTABLE int64_t without_side(uint32_t sided) { return sided >> 1; }
PORTABLE bool is_upper(uint32_t sided) { return (sided & 1) != 0; }

/* Under F-beta the positives and the negatives are sorted apart, so each is a contest with one side. */
enum { POSITIVES_CONTEST, NEGATIVES_CONTEST };

/* The list is in the host's memory. After a failure too, release it. */
treadle_status contests_list(treadle_context *context, const ranked_task *task, contest_list *list);
void contests_release(contest_list *list);

#endif
