#include "progress.h"

#include "interrupt.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static const double first_delay_seconds = 0.25; /* a shorter job would only flicker */
static const double redraw_seconds = 0.1;

static struct {
  bool wanted, drawn;
  double started, next_draw;
} bar;

/* The pace is measured from the stage's first report, since a restarted run begins part of the way, and afresh if the
 * stage starts again. */
static struct {
  const char *stage;
  double elapsed, fraction, latest_fraction;
} forecast = {.latest_fraction = INFINITY};

static struct {
  const char *stage;
  double seconds;
} protection;

double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void progress_erase(void) {
  if (bar.drawn) fputs(ERASE_LINE, stderr);
  bar.drawn = false;
}

void progress_forecast(const char *stage) { forecast.stage = stage; }

void progress_protect(const char *stage, double seconds) { protection.stage = stage, protection.seconds = seconds; }

static void draw_time_left(double fraction, double elapsed) {
  static const double least_seconds = 0.5; /* to judge the pace by */
  if (fraction < forecast.latest_fraction) forecast.elapsed = elapsed, forecast.fraction = fraction;
  forecast.latest_fraction = fraction;
  if (elapsed - forecast.elapsed < least_seconds || fraction <= forecast.fraction) return;
  double left = (elapsed - forecast.elapsed) * (1 - fraction) / (fraction - forecast.fraction);
  if (left < 100)
    fprintf(stderr, ", %.0f s left", ceil(left));
  else if (left < 100 * 60)
    fprintf(stderr, ", %.0f min left", left / 60);
  else
    fprintf(stderr, ", %.3g h left", left / 3600);
}

static void draw(const char *stage, double fraction, double elapsed) {
  static const char full[] = "##############################";
  enum { WIDTH = sizeof full - 1 };
  if (fraction >= 0) {
    double done = fmin(fraction, 1);
    fprintf(stderr, ERASE_LINE "%-7s [%-*.*s] %3.0f%%  %.1f s", stage, WIDTH, (int)(done * WIDTH), full, 100 * done,
            elapsed);
    if (forecast.stage && strcmp(stage, forecast.stage) == 0) draw_time_left(done, elapsed);
  } else {
    fprintf(stderr, ERASE_LINE "%-7s %.1f s", stage, elapsed);
  }
  bar.drawn = true;
}

static bool on_progress(void *user, const char *stage, double fraction) {
  (void)user;
  double elapsed = seconds_now() - bar.started;
  if (bar.wanted && elapsed >= bar.next_draw) {
    draw(stage, fraction, elapsed);
    bar.next_draw = elapsed + redraw_seconds;
  }
  if (protection.stage && elapsed >= protection.seconds && strcmp(stage, protection.stage) == 0) interrupt_be_patient();
  return !interrupt_is_pending();
}

void progress_follow(treadle_context *context, bool quiet) {
  const char *terminal = getenv("TERM");
  bar.wanted = !quiet && isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
  bar.started = seconds_now();
  bar.next_draw = first_delay_seconds;
  treadle_context_on_progress(context, on_progress, NULL);
}
