/* How explicit steps lie on the card. Two kinds of kernel share each trip through memory:
 *
 *   +--+-----+-----+-----+     Tiles cover the grid, and step it as if each were of one material with nothing held.
 *   |  |     |  +--+-+   |     Their loads mirror or wrap at the faces, which is exact for insulated and periodic ones.
 *   +--+-----+--|box |---+
 *   |  |     |  +--+-+   |     Boxes know every feature of a body. They take the same steps again wherever a tile is
 *   +--+-----+-----+-----+     wrong: within `depth` cells of another kind of face, a held cell or a change of
 * material. ^ boxes at a face         They keep the ledger. A small or finely mixed body has boxes alone.
 *
 * Both give a cell the same bits: see heat_cell.cuh. */
#ifndef TREADLE_BACKEND_CUDA_HEAT_LAYOUT_H
#define TREADLE_BACKEND_CUDA_HEAT_LAYOUT_H

#include "backend/wall.h"
#include "data/field.h"

#ifdef __cplusplus
#define HEAT_CONSTANT constexpr PORTABLE
#else
#define HEAT_CONSTANT PORTABLE
#endif

enum {
  ROW_MULTIPLE = 4,            /* rows are padded to this many cells, so that tiles move 16 bytes at a time */
  TILE_SHARED_BYTES = 1 << 15, /* the most that a tile takes */
  BOX_THREADS = 512,           /* which leaves each 128 registers */
  SMALL_BOX_THREAD_CELLS = 2,  /* in a box that takes a quicker step, for a grid too small to fill the card */
  HELD_ENTRY = FACES,          /* a ledger on the card has an entry for each face, and then this */
  LEDGER_ENTRIES
};

/* A thread holds `columns` x `rows` cells, a warp's lanes lie along x, and its warps along y. */
typedef struct {
  int columns, rows, warps;
  int depth; /* the steps to a trip, and so the width of the margin that is loaded but not stored */
} tile_shape;

/* Each is as deep as it must be for arithmetic to hide memory, and then as wide as the registers allow. */
HEAT_CONSTANT tile_shape tile_shape_for(int dimensions, bool is_float) {
  const tile_shape shapes[AXES][2] = {
      {{64, 1, 1, 96}, {64, 1, 1, 96}}, {{4, 1, 1, 8}, {4, 1, 1, 8}}, {{2, 4, 8, 4}, {2, 4, 16, 4}}};
  return shapes[dimensions - 1][is_float];
}

/* The cells that a tile stores, along x, and along y in a block. */
HEAT_CONSTANT int tile_width(tile_shape shape) { return 32 * shape.columns - 2 * shape.depth; }
HEAT_CONSTANT int tile_height(tile_shape shape) { return shape.warps * shape.rows - 2 * shape.depth; }

/* A thread of a full box keeps this many cells in registers, with their coefficients. */
HEAT_CONSTANT int box_thread_cells(bool is_float, bool is_mixed) { return is_mixed && !is_float ? 4 : 8; }

/* `rate` is the diffusivity, as a share of the body's greatest. `heating` is source x (spacing in x)^2 / conductivity,
 * in kelvins. A tile that boxes cover wholly has a negative rate, and is not stepped. */
typedef struct {
  double rate, heating;
} heat_medium;

/* Tiles are numbered as cells are. */
typedef struct {
  int64_t counts[AXES];
  int size[AXES];
} heat_tiling;

typedef struct {
  int64_t first[AXES];
  int size[AXES];
} heat_box;

/* A box's shared memory. With room for two sheets of slots, steps alternate between them and save a barrier. */
typedef struct {
  int slots, sheets;
} box_memory;

typedef struct {
  face_kind kind;
  const face_terms *terms; /* those of step s and face cell c are at s * step_stride + c * cell_stride */
  int64_t step_stride, cell_stride;
} heat_face;

/* What kernels know of a body. Arrays without a type have the field's; they are NULL where all cells are alike. */
typedef struct {
  int dimensions;
  bool is_float, is_heated;
  int64_t cells[AXES];
  int64_t pitch;        /* of the temperatures' rows; the other arrays are not padded */
  double weights[AXES]; /* (spacing in x / spacing)^2 */
  double inner[AXES];   /* 2 x the greatest conductivity / spacing */
  double offset, absolute_offset;
  heat_face faces[FACES];

  const void *conductivities; /* as shares of the greatest */
  const void *rates, *heatings;
  double heating; /* of all cells, if there is no array */
  const uint8_t *held;
  const double *pulses; /* the factor of the heating in each step, or NULL for 1 */
} heat_grid;

typedef struct {
  const void *from;
  void *to;
  int first_step, steps; /* the first is an index into the tables of faces and pulses */
  double pace;           /* dt x the greatest diffusivity / (spacing in x)^2 */
} heat_trip;

/* The cell that stands at a place beyond an axis's ends: its image in the period, or in the mirror of the face. */
PORTABLE int64_t fold_into(int64_t place, int64_t cells, bool periodic) {
  while (place < 0 || place >= cells)
    place = periodic ? place + (place < 0 ? cells : -cells) : (place < 0 ? -1 : 2 * cells - 1) - place;
  return place;
}

/* How many cells a box must step beyond its own, on a side where the body has `room` more. One further cell is read,
 * but not stepped. A box that spans a period needs none, since it is its own neighbour. */
PORTABLE int box_margin(int steps, int64_t room, bool periodic, bool spans) {
  return spans ? 0 : (int)(periodic ? steps - 1 : least(steps - 1, room));
}

#endif
