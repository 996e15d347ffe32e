/* The state of a march towards an end, in shells that each double or halve the distance t. */
#ifndef TREADLE_INTEGRATE_MARCH_H
#define TREADLE_INTEGRATE_MARCH_H

#include "integrate/line.h"

enum { MOST_SHELLS = 2048 }; /* the whole range of the doubles */

typedef struct {
  line_pass *pass;
  const integrand *source;
  line_end end;
  integrand shifted, recentred; /* the source in t; the second is zeroed unless it may be more accurate */
  double t, horizon;
  double crossover; /* the distance within which the second is used */

  /* After each step. A step that its bounds let pass may cover many shells, and has a negative mass. */
  int count;
  double sums[MOST_SHELLS], errors[MOST_SHELLS]; /* so far */
  double masses[MOST_SHELLS], own_errors[MOST_SHELLS];
  double mass;
  int revived; /* the last step that found something clear after a lost one. No earlier limit knows of it */
} march;

/* The source in t, times a smooth step that falls from 1 at `from` to 0 at `to`; times 1 if they are equal. */
treadle_status march_integrand(const march *m, bool recentres, double from, double to, integrand *f);

/* Makes the two forms, and finds the crossover. */
treadle_status march_open(march *m);

/* The distance a factor further on, but not past the horizon. */
double march_next(const march *m, double t, double factor);

/* The form to use between two distances, and its outline there. */
integrand *march_outline(march *m, double from, double to, bool skims_waves, outline *found);

/* An error too small to matter, even in every shell. */
double march_negligible(const march *m);

static inline double march_sum(const march *m) { return m->count ? m->sums[m->count - 1] : 0; }
static inline double march_error(const march *m) { return m->count ? m->errors[m->count - 1] : 0; }

/* The best limit that the steps so far give. In closure.c. */
estimate march_close(const march *m, bool reached_horizon);

/* An oscillating end is closed by smooth cut-offs. In waves.c. */
typedef struct {
  int count;
  double sums[MOST_SHELLS / 32];
  double resumes_at; /* the distance that must be passed first; 0 for none */
} wave_sums;

/* Call before the shell up to `next` is added. Sets `is_done` if `result` is the end's. */
treadle_status march_close_waves(march *m, wave_sums *waves, double next, estimate *result, bool *is_done);

#endif
