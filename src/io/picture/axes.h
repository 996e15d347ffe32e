/* Frames, and the scales along their sides. */
#ifndef TREADLE_IO_PICTURE_AXES_H
#define TREADLE_IO_PICTURE_AXES_H

#include "io/format_number.h"
#include "io/picture/canvas.h"

/* The pixels inside it. */
typedef struct {
  int left, top, width, height;
} plot_frame;

/* `low` is less than `high`. */
typedef struct {
  double low, high;
} plot_range;

typedef struct {
  char text[NUMBER_BYTES + 1];
} plot_label;

typedef enum { SIDE_BOTTOM, SIDE_LEFT, SIDE_RIGHT } plot_side;

/* From 0 at its low end to 1 at its high one. Halves keep the widest range finite. */
static inline double share_of_range(plot_range range, double value) {
  return (value / 2 - range.low / 2) / (range.high / 2 - range.low / 2);
}

plot_label label_for(double value, int digits);

void draw_frame(canvas *picture, plot_frame frame);

/* Ticks at round numbers. The title goes under a bottom scale, and over the others. */
void draw_scale(canvas *picture, plot_frame frame, plot_side side, plot_range range, const char *title);

/* The room that a left or right scale takes. */
int scale_width(plot_range range, int pixels);

#endif
