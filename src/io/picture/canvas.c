#include "io/picture/canvas.h"

#include <math.h>
#include <string.h>

/* From night blue through purple and orange to pale yellow. Each is lighter than the last, so that the scale also
 * reads in grey, and without telling red from green. */
static const uint8_t SCALE[][3] = {{12, 14, 62},  {62, 26, 122},  {124, 36, 138}, {184, 54, 116},
                                   {228, 94, 72}, {248, 150, 44}, {252, 204, 74}, {254, 248, 184}};
static const uint8_t WHITE[3] = {255, 255, 255}, INKS[][3] = {{20, 20, 20}, {196, 48, 40}};

static void mix(const uint8_t *from, const uint8_t *to, double share, uint8_t *colour) {
  for (int i = 0; i < 3; i++) colour[i] = (uint8_t)lround(from[i] + share * (to[i] - from[i]));
}

void canvas_palette(uint8_t red_green_blue[COLOURS][3]) {
  enum { SPANS = sizeof SCALE / sizeof *SCALE - 1 };
  for (int i = 0; i < COLDEST; i++) mix(WHITE, INKS[i / SHADES], i % SHADES / (SHADES - 1.0), red_green_blue[i]);
  for (int i = COLDEST; i < COLOURS; i++) {
    double place = SPANS * (i - COLDEST) / (COLOURS - COLDEST - 1.0);
    int span = (int)fmin(place, SPANS - 1);
    mix(SCALE[span], SCALE[span + 1], place - span, red_green_blue[i]);
  }
}

static double distance_to_line(canvas_point point, canvas_point from, canvas_point to) {
  double dx = to.x - from.x, dy = to.y - from.y, x = point.x - from.x, y = point.y - from.y;
  double along = dx == 0 && dy == 0 ? 0 : fmin(fmax((x * dx + y * dy) / (dx * dx + dy * dy), 0), 1);
  return hypot(x - along * dx, y - along * dy);
}

static int pixel_within(double place, int count) { return (int)fmin(fmax(place, 0), count - 1); }

void canvas_line(canvas *picture, canvas_point from, canvas_point to, double width, int ink) {
  double reach = (width + 1) / 2;
  int left = pixel_within(fmin(from.x, to.x) - reach, picture->width);
  int right = pixel_within(fmax(from.x, to.x) + reach + 1, picture->width);
  int top = pixel_within(fmin(from.y, to.y) - reach, picture->height);
  int bottom = pixel_within(fmax(from.y, to.y) + reach + 1, picture->height);
  for (int y = top; y <= bottom; y++) {
    for (int x = left; x <= right; x++) {
      double cover = fmin(fmax(reach - distance_to_line((canvas_point){x, y}, from, to), 0), 1);
      int shade = (int)lround(cover * (SHADES - 1));
      uint8_t *pixel = &picture->pixels[y * picture->width + x];
      if (*pixel < COLDEST && shade > *pixel % SHADES) *pixel = (uint8_t)(ink + shade);
    }
  }
}

/* A letter is strokes through points of two characters each: a digit for x, from 0 to 6, and a letter for y, from the
 * foot of a descender at 'a', through the base line at 'd' and the top of an x at 'k', to the top of a digit at 'n'. */
static const char *const LETTERS[128] = {
    ['0'] = "2d4d5e6h6j5m4n2n1m0j0h1e2d",
    ['1'] = "1l3n3d 1d5d",
    ['2'] = "0l1m2n4n5m6l6k5i0d6d",
    ['3'] = "0m2n4n6l6k4i2i 4i6h6f4d2d0e",
    ['4'] = "5d5n0g6g",
    ['5'] = "6n1n0i2j4j6h6f4d2d0e",
    ['6'] = "5n3n1m0j0f2d4d6f6h4j2j0h",
    ['7'] = "0n6n2d",
    ['8'] = "2i0k0l2n4n6l6k4i2i0g0f2d4d6f6g4i",
    ['9'] = "1d3d5e6h6l4n2n0l0j2h4h6j",
    ['.'] = "3d3e",
    [','] = "3e3d2b",
    ['-'] = "1h5h",
    ['+'] = "0h6h 3e3k",
    ['='] = "0g6g 0j6j",
    ['('] = "4o3m2j2g3d4b",
    [')'] = "2o3m4j4g3d2b",
    ['*'] = "3n2m2l3k4k5l5m4n3n",
    ['C'] = "6m4n3n1m0j0h1e3d4d6e",
    ['K'] = "0d0n 6n0h 2j6d",
    ['T'] = "0n6n 3n3d",
    ['a'] = "1j2k5k6j6d 6h2h0g0e1d4d6f",
    ['d'] = "6n6d 6i4k2k0i0f2d4d6f",
    ['e'] = "0h6h6i4k2k0i0f2d4d6e",
    ['m'] = "0d0k 0j1k2k3j3d 3j4k5k6j6d",
    ['p'] = "0a0k 0i2k4k6i6f4d2d0f",
    ['r'] = "1d1k 1i3k5k6j",
    ['s'] = "6j4k1k0j0i2h4g6f6e5d2d0e",
    ['t'] = "2m2e3d5d 0k5k",
    ['u'] = "0k0e1d4d6f 6k6d",
    ['x'] = "0d6k 0k6d",
    ['y'] = "0k3d 6k2b1a0a",
    ['z'] = "0k6k0d6d",
};

static canvas_point letter_point(canvas_point corner, const char *code) {
  return (canvas_point){corner.x + (code[0] - '0'), corner.y - (code[1] - 'd')};
}

static void draw_letter(canvas *picture, canvas_point corner, const char *strokes) {
  static const double PEN_WIDTH = 1.2;
  for (; strokes[2]; strokes += 2) {
    if (strokes[2] == ' ') strokes += 3;
    canvas_line(picture, letter_point(corner, strokes), letter_point(corner, strokes + 2), PEN_WIDTH, BLACK_INK);
  }
}

void canvas_text(canvas *picture, canvas_point anchor, double along, const char *text) {
  canvas_point corner = {round(anchor.x - along * LETTER_WIDTH * (double)strlen(text)) + 1,
                         round(anchor.y + (LETTER_HEIGHT - 1) / 2.0)};
  for (; *text; text++) {
    if (LETTERS[*text & 127]) draw_letter(picture, corner, LETTERS[*text & 127]);
    corner.x += LETTER_WIDTH;
  }
}
