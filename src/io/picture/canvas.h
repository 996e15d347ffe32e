/* A picture of 256 colours, with smooth lines and text. x runs to the right and y down, in pixels. */
#ifndef TREADLE_IO_PICTURE_CANVAS_H
#define TREADLE_IO_PICTURE_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

/* The palette has the shades from white to each ink, and then the scale from cold to hot. */
enum { SHADES = 16, BLACK_INK = 0, RED_INK = SHADES, COLDEST = 2 * SHADES, COLOURS = 256 };

typedef struct {
  int width, height;
  uint8_t *pixels; /* row after row; 0 is white */
} canvas;

typedef struct {
  double x, y;
} canvas_point;

void canvas_palette(uint8_t red_green_blue[COLOURS][3]);

/* Ink goes over other ink, but never over the scale's colours. */
void canvas_line(canvas *picture, canvas_point from, canvas_point to, double width, int ink);

enum { LETTER_WIDTH = 9, LETTER_HEIGHT = 11 };

/* The font has digits, a few signs, and the letters of the captions; '*' is a degree sign. `anchor` is half way up the
 * text, and `along` it: 0 at its start and 1 at its end. */
void canvas_text(canvas *picture, canvas_point anchor, double along, const char *text);

#endif
