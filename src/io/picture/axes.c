#include "io/picture/axes.h"

#include "base/integers.h"

#include <math.h>

enum { TICK_LENGTH = 5, LABEL_GAP = 4, LEAST_TICK_SPACING = 32, MOST_TICKS = 32 };

typedef struct {
  int count, widest; /* in pixels */
  double values[MOST_TICKS];
  plot_label labels[MOST_TICKS];
} tick_list;

plot_label label_for(double value, int digits) {
  plot_label label;
  *format_number(label.text, value, digits) = '\0';
  return label;
}

/* 1, 2 or 5 times a power of ten. */
static double round_step_from(double least_step) {
  double power = pow(10, floor(log10(least_step)));
  if (least_step <= power) return power;
  if (least_step <= 2 * power) return 2 * power;
  return least_step <= 5 * power ? 5 * power : 10 * power;
}

static tick_list ticks_apart(plot_range range, int pixels, int spacing) {
  static const double SLACK = 1e-6; /* keeps a tick that rounding would put just past an end */
  double step = round_step_from((range.high / pixels - range.low / pixels) * fmin(spacing, pixels));
  double largest = fmax(fabs(range.low), fabs(range.high)), first = ceil(range.low / step - SLACK);
  int digits = (int)fmin(fmax(log10(largest / step) + 2, DEFAULT_PRECISION), FULL_PRECISION);
  tick_list ticks = {0};
  for (; ticks.count < MOST_TICKS && first + ticks.count <= range.high / step + SLACK; ticks.count++) {
    double value = (first + ticks.count) * step;
    ticks.values[ticks.count] = value;
    ticks.labels[ticks.count] = label_for(value, digits);
    for (int i = 0; ticks.labels[ticks.count].text[i]; i++)
      ticks.widest = (int)greatest(ticks.widest, (i + 1) * LETTER_WIDTH);
  }
  return ticks;
}

/* Labels side by side need more room the longer they are. */
static tick_list ticks_for(plot_range range, int pixels, plot_side side) {
  tick_list ticks = ticks_apart(range, pixels, LEAST_TICK_SPACING);
  int spacing = (int)greatest(LEAST_TICK_SPACING, ticks.widest + 2 * LETTER_WIDTH);
  return side == SIDE_BOTTOM ? ticks_apart(range, pixels, spacing) : ticks;
}

int scale_width(plot_range range, int pixels) {
  return TICK_LENGTH + LABEL_GAP + ticks_for(range, pixels, SIDE_LEFT).widest;
}

static void draw_rule(canvas *picture, double x, double y, double right, double down) {
  canvas_line(picture, (canvas_point){x, y}, (canvas_point){x + right, y + down}, 1, BLACK_INK);
}

void draw_frame(canvas *picture, plot_frame frame) {
  draw_rule(picture, frame.left - 1, frame.top - 1, frame.width + 1, 0);
  draw_rule(picture, frame.left - 1, frame.top - 1, 0, frame.height + 1);
  draw_rule(picture, frame.left - 1, frame.top + frame.height, frame.width + 1, 0);
  draw_rule(picture, frame.left + frame.width, frame.top - 1, 0, frame.height + 1);
}

static void draw_bottom_scale(canvas *picture, plot_frame frame, plot_range range, const char *title) {
  tick_list ticks = ticks_for(range, frame.width, SIDE_BOTTOM);
  double y = frame.top + frame.height, label_y = y + TICK_LENGTH + LABEL_GAP + LETTER_HEIGHT / 2.0;
  for (int i = 0; i < ticks.count; i++) {
    double x = frame.left - 1 + round(share_of_range(range, ticks.values[i]) * (frame.width + 1));
    draw_rule(picture, x, y, 0, TICK_LENGTH);
    canvas_text(picture, (canvas_point){x, label_y}, 0.5, ticks.labels[i].text);
  }
  canvas_text(picture, (canvas_point){frame.left + frame.width / 2.0, label_y + 2 * LETTER_HEIGHT}, 0.5, title);
}

void draw_scale(canvas *picture, plot_frame frame, plot_side side, plot_range range, const char *title) {
  if (side == SIDE_BOTTOM) {
    draw_bottom_scale(picture, frame, range, title);
    return;
  }
  tick_list ticks = ticks_for(range, frame.height, side);
  bool is_left = side == SIDE_LEFT;
  double x = is_left ? frame.left - 1 : frame.left + frame.width, outward = is_left ? -1 : 1;
  for (int i = 0; i < ticks.count; i++) {
    double y = frame.top + frame.height - round(share_of_range(range, ticks.values[i]) * (frame.height + 1));
    draw_rule(picture, x, y, outward * TICK_LENGTH, 0);
    canvas_text(picture, (canvas_point){x + outward * (TICK_LENGTH + LABEL_GAP), y}, is_left, ticks.labels[i].text);
  }
  canvas_text(picture, (canvas_point){x, frame.top - 2 * LETTER_HEIGHT}, is_left ? 0.75 : 0.5, title);
}
