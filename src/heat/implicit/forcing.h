/* A step sees the faces and the source at three times only, and error control knows nothing of what happens between
 * them. This looks there, with the formulas' bounds, so that no step passes over a pulse and each lands on a jump. */
#ifndef TREADLE_HEAT_IMPLICIT_FORCING_H
#define TREADLE_HEAT_IMPLICIT_FORCING_H

#include "backend/body.h"

typedef struct {
  formula_evaluator *evaluator;
  formula *part;                /* if it is a part of one of the body's, and so the watch's own */
  interval box[BODY_VARIABLES]; /* the places where it applies */
} watched_formula;

/* The formulas that vary in time, at most three for each face and the source's two; and their parts in time alone. */
enum { MOST_WATCHED_WHOLES = 3 * FACES + 2, MOST_WATCHED_PARTS = 64 };

typedef struct {
  watched_formula items[MOST_WATCHED_WHOLES + MOST_WATCHED_PARTS];
  int part_count;
  int count;
} forcing_watch;

/* `watch` starts zeroed, and is closed after a failure too. */
treadle_status forcing_watch_open(treadle_context *context, const body *b, forcing_watch *watch);
void forcing_watch_close(forcing_watch *watch);

typedef struct {
  double start, until; /* of the step, and of the run that it belongs to */
  double middle;       /* the share of the step at which its second sample lies */
  double tolerance;    /* what may go unseen, as a share of a formula's size between `start` and `until` */
  double resolution;   /* in seconds, to which a jump is located */
} forcing_question;

/* The longest step, up to `dt`, whose samples show what the formulas do. It is 0 at a jump. */
double forcing_longest_step(const forcing_watch *watch, const forcing_question *question, double dt);

/* The shortest time, before `end`, between two jumps or turns of the faces and the source; infinite if there are none.
 * `is_complete` is false if they were too many to go through. */
treadle_status forcing_shortest_stretch(treadle_context *context, const body *b, double end, double *shortest,
                                        bool *is_complete);

#endif
