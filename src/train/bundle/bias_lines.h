/* A lower bound when the bias is free. Each inner problem then proves only that the best objective for a bias b is at
 * least height + slope b. A falling line and a rising one together bound it for every b. */
#ifndef TREADLE_TRAIN_BUNDLE_BIAS_LINES_H
#define TREADLE_TRAIN_BUNDLE_BIAS_LINES_H

#include <math.h>
#include <stdint.h>

enum { MOST_BIAS_LINES = 64 };

/* The latest of each sign. Start from {0}. */
typedef struct {
  double height[2][MOST_BIAS_LINES], slope[2][MOST_BIAS_LINES];
  int64_t count[2];
} bias_lines;

/* Gives the best bound that the new line makes, which for a level line is its height; or minus infinity. */
static inline double bias_lines_add(bias_lines *lines, double height, double slope) {
  if (slope == 0) return height;
  int rises = slope > 0;
  int64_t place = lines->count[rises]++ % MOST_BIAS_LINES;
  lines->height[rises][place] = height, lines->slope[rises][place] = slope;
  double best = -INFINITY;
  for (int64_t k = 0; k < lines->count[!rises] && k < MOST_BIAS_LINES; k++)
    best = fmax(best, height + slope / (slope - lines->slope[!rises][k]) * (lines->height[!rises][k] - height));
  return best;
}

#endif
