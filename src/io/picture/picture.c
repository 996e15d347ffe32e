/* A field as a picture: a curve for a rod, a map for a plate, and the three middle planes of a block. */
#include "base/error.h"
#include "base/memory.h"
#include "io/field_formats.h"
#include "io/picture/axes.h"
#include "io/picture/png_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* In pixels. */
enum {
  CURVE_WIDTH = 560,
  CURVE_HEIGHT = 300,
  PLATE_SIDE = 480, /* the longest of a map */
  SLICE_SIDE = 260,
  THINNEST_SIDE = 120, /* a thinner body is stretched, and not drawn to scale */
  BAR_WIDTH = 18,
  SHORTEST_BAR = 200,
  MARGIN = 24,
  HEADROOM = 76,
  FOOTROOM = 56,
  NARROWEST_PICTURE = 340 /* fits the heading */
};

static const char *const AXIS_TITLES[AXES] = {"x (m)", "y (m)", "z (m)"};

/* A plane through the middle of the body. */
typedef struct {
  int across, up, normal;
  plot_frame frame;
} slice;

typedef struct {
  const field *temperatures;
  plot_range range;
  const char *unit_title;
  slice slices[AXES];
  int slice_count;
  plot_frame scale_frame; /* of the curve, or of the colour bar */
  canvas picture;
} figure;

static plot_range extent_of(const mesh *grid, int axis) { return (plot_range){0, grid->lengths[axis]}; }

/* Of the finite temperatures. A body at one temperature, but for rounding, is put in the middle of a wider range. */
static plot_range range_of(const field *temperatures) {
  plot_range range = {INFINITY, -INFINITY};
  for (int64_t cell = 0, cells = mesh_cells(&temperatures->grid); cell < cells; cell++) {
    double value = field_at(temperatures, cell);
    if (value < range.low && isfinite(value)) range.low = value;
    if (value > range.high && isfinite(value)) range.high = value;
  }
  if (range.low > range.high) range = (plot_range){0, 0};
  double size = fmax(fabs(range.low), fabs(range.high)), room = fmax(1, 1e-3 * size);
  bool is_uniform = range.high - range.low <= fmax(1e-11 * size, 1e-290);
  return is_uniform ? (plot_range){range.low - room, range.high + room} : range;
}

/* The cells that a pixel shows: one that is under it, or all if there are more cells than pixels. */
static int64_t first_cell_at(int pixel, int pixels, int64_t cells) {
  return cells > pixels ? cells * pixel / pixels : cells * (2 * pixel + 1) / (2 * pixels);
}

static int64_t end_cell_at(int pixel, int pixels, int64_t cells) {
  return cells > pixels ? first_cell_at(pixel + 1, pixels, cells) : first_cell_at(pixel, pixels, cells) + 1;
}

/* A curve */

static void lay_out_curve(figure *f) {
  double room = f->range.high / 25 - f->range.low / 25;
  f->range = (plot_range){f->range.low - room, f->range.high + room};
  int left = MARGIN + (int)greatest(scale_width(f->range, CURVE_HEIGHT), 2 * MARGIN);
  f->scale_frame = (plot_frame){left, HEADROOM, CURVE_WIDTH, CURVE_HEIGHT};
  f->picture = (canvas){.width = left + CURVE_WIDTH + 2 * MARGIN, .height = HEADROOM + CURVE_HEIGHT + FOOTROOM};
}

static canvas_point curve_point(const figure *f, int64_t cell) {
  plot_frame frame = f->scale_frame;
  double along = ((double)cell + 0.5) / (double)f->temperatures->grid.cells[0];
  double height = share_of_range(f->range, field_at(f->temperatures, cell));
  return (canvas_point){frame.left - 0.5 + along * frame.width, frame.top - 0.5 + (1 - height) * frame.height};
}

static void extend_curve(figure *f, canvas_point *pen, int64_t cell) {
  static const double PEN_WIDTH = 2;
  canvas_point next = curve_point(f, cell);
  if (isfinite(pen->y) && isfinite(next.y)) canvas_line(&f->picture, *pen, next, PEN_WIDTH, RED_INK);
  *pen = next;
}

/* Through the coldest and the hottest cell under each pixel, so that no spike is lost. */
static void draw_curve(figure *f) {
  const field *temperatures = f->temperatures;
  int64_t cells = temperatures->grid.cells[0];
  canvas_point pen = curve_point(f, 0);
  for (int x = 0; x < CURVE_WIDTH; x++) {
    int64_t coldest = first_cell_at(x, CURVE_WIDTH, cells), hottest = coldest;
    for (int64_t cell = coldest, end = end_cell_at(x, CURVE_WIDTH, cells); cell < end; cell++) {
      if (field_at(temperatures, cell) < field_at(temperatures, coldest)) coldest = cell;
      if (field_at(temperatures, cell) > field_at(temperatures, hottest)) hottest = cell;
    }
    extend_curve(f, &pen, least(coldest, hottest));
    extend_curve(f, &pen, greatest(coldest, hottest));
  }
  draw_frame(&f->picture, f->scale_frame);
  draw_scale(&f->picture, f->scale_frame, SIDE_BOTTOM, extent_of(&temperatures->grid, 0), AXIS_TITLES[0]);
  draw_scale(&f->picture, f->scale_frame, SIDE_LEFT, f->range, f->unit_title);
}

/* Maps */

static int side_for(const mesh *grid, int axis) {
  double longest = 0;
  for (int each = 0; each < grid->dimensions; each++) longest = fmax(longest, grid->lengths[each]);
  double side = (grid->dimensions == 2 ? PLATE_SIDE : SLICE_SIDE) * (grid->lengths[axis] / longest);
  return (int)lround(fmax(side, THINNEST_SIDE));
}

static void lay_out_maps(figure *f) {
  static const slice PLANES[AXES] = {{0, 1, .normal = 2}, {0, 2, .normal = 1}, {1, 2, .normal = 0}};
  const mesh *grid = &f->temperatures->grid;
  int right = 0, tallest = SHORTEST_BAR, top = HEADROOM;
  f->slice_count = grid->dimensions == 2 ? 1 : AXES;
  for (int i = 0; i < f->slice_count; i++) {
    slice *plane = &f->slices[i];
    *plane = PLANES[i];
    int width = side_for(grid, plane->across), height = side_for(grid, plane->up);
    int left = right + MARGIN + scale_width(extent_of(grid, plane->up), height);
    plane->frame = (plot_frame){left, top, width, height};
    right = left + width + MARGIN / 2;
    tallest = (int)greatest(tallest, height);
  }
  f->scale_frame = (plot_frame){right + MARGIN, top, BAR_WIDTH, tallest};
  right += MARGIN + BAR_WIDTH + scale_width(f->range, tallest) + MARGIN;
  f->picture = (canvas){.width = (int)greatest(right, NARROWEST_PICTURE), .height = top + tallest + FOOTROOM};
}

/* What is not a number stays white. */
static uint8_t colour_for(double share) {
  enum { STEPS = COLOURS - COLDEST };
  return isfinite(share) ? (uint8_t)(COLDEST + fmin(fmax(share * STEPS, 0), STEPS - 1)) : 0;
}

/* The mean of the cells under a pixel, counted from the lower left. The plane may lie between two layers of cells. */
static double slice_value(const field *temperatures, const slice *plane, int x, int y) {
  const int64_t *cells = temperatures->grid.cells, strides[AXES] = {1, cells[0], cells[0] * cells[1]};
  int64_t columns = cells[plane->across], rows = cells[plane->up], layers = cells[plane->normal];
  int64_t below = (layers - 1) / 2 * strides[plane->normal], above = layers / 2 * strides[plane->normal];
  int64_t left = first_cell_at(x, plane->frame.width, columns), right = end_cell_at(x, plane->frame.width, columns);
  int64_t bottom = first_cell_at(y, plane->frame.height, rows), top = end_cell_at(y, plane->frame.height, rows);
  double sum = 0;
  for (int64_t row = bottom; row < top; row++) {
    for (int64_t column = left; column < right; column++) {
      int64_t cell = row * strides[plane->up] + column * strides[plane->across];
      sum += field_at(temperatures, cell + below) + field_at(temperatures, cell + above);
    }
  }
  return sum / (double)(2 * (top - bottom) * (right - left));
}

static uint8_t *row_from_bottom(const canvas *picture, plot_frame frame, int y) {
  return &picture->pixels[(frame.top + frame.height - 1 - y) * picture->width + frame.left];
}

static void draw_slice(figure *f, const slice *plane) {
  const mesh *grid = &f->temperatures->grid;
  plot_frame frame = plane->frame;
  for (int y = 0; y < frame.height; y++) {
    uint8_t *row = row_from_bottom(&f->picture, frame, y);
    for (int x = 0; x < frame.width; x++)
      row[x] = colour_for(share_of_range(f->range, slice_value(f->temperatures, plane, x, y)));
  }
  draw_frame(&f->picture, frame);
  draw_scale(&f->picture, frame, SIDE_BOTTOM, extent_of(grid, plane->across), AXIS_TITLES[plane->across]);
  draw_scale(&f->picture, frame, SIDE_LEFT, extent_of(grid, plane->up), AXIS_TITLES[plane->up]);
  if (grid->dimensions < AXES) return;
  char title[2 * NUMBER_BYTES];
  snprintf(title, sizeof title, "%c = %s m", "xyz"[plane->normal], label_for(grid->lengths[plane->normal] / 2, 4).text);
  canvas_text(&f->picture, (canvas_point){frame.left + frame.width + 4, frame.top - LETTER_HEIGHT}, 1, title);
}

static void draw_maps(figure *f) {
  for (int i = 0; i < f->slice_count; i++) draw_slice(f, &f->slices[i]);
  plot_frame bar = f->scale_frame;
  for (int y = 0; y < bar.height; y++)
    for (int x = 0; x < bar.width; x++) row_from_bottom(&f->picture, bar, y)[x] = colour_for((y + 0.5) / bar.height);
  draw_frame(&f->picture, bar);
  draw_scale(&f->picture, bar, SIDE_RIGHT, f->range, f->unit_title);
}

static void draw_heading(canvas *picture, double time) {
  char heading[4 * NUMBER_BYTES] = "steady temperature";
  if (!isnan(time)) snprintf(heading, sizeof heading, "temperature at t = %s s", label_for(time, 6).text);
  canvas_text(picture, (canvas_point){picture->width / 2.0, MARGIN}, 0.5, heading);
}

treadle_status picture_write(output_file *output, const field *temperatures, const field_caption *caption) {
  figure f = {.temperatures = temperatures, .range = range_of(temperatures), .unit_title = "T"};
  if (*caption->unit) f.unit_title = *caption->unit == 'K' ? "T (K)" : "T (*C)";
  bool is_rod = temperatures->grid.dimensions == 1;
  (is_rod ? lay_out_curve : lay_out_maps)(&f);
  f.picture.pixels = allocate_zeroed(f.picture.height, (size_t)f.picture.width);
  if (!f.picture.pixels) return OUT_OF_MEMORY(output->context);
  (is_rod ? draw_curve : draw_maps)(&f);
  draw_heading(&f.picture, caption->time);
  treadle_status status = png_file_write(output, &f.picture);
  free(f.picture.pixels);
  return status;
}
