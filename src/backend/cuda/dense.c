/* Chooses a dense matrix's tiles and kernels, and finds them memory to work in. */
#include "backend/cuda/dense.h"
#include "backend/arrays.h"

enum {
  WINDOW_CELLS = 1 << 23, /* of the caller's array at a time: enough to keep every copying thread busy */
  DENSE_THREADS = 2048,   /* for each multiprocessor, to keep enough loads in flight */
  LEAST_PART_STEPS = 8,   /* by each thread, below which adding the parts costs more than they gain */
  CHEAP_PART_STEPS = 64   /* for each vector: such parts of Xw cost under 1%, and shorten the last wave of blocks */
};

/* Padding beyond a quad is within one tile of a few kilobytes. */
bool dense_is_filled(const matrix *x, int64_t entries, double share) {
  return entries > 0 && (double)entries >= share * (double)round_up(x->rows, QUAD) * (double)x->columns;
}

static treadle_status lay_out_empty(builder *b, gpu_matrix *x) {
  dense_layout *dense = &x->dense;
  *dense = (dense_layout){x->base.rows, x->base.columns, .depth = WARP};
  while (dense->depth > 1 && tile_quads(dense) > WARP_QUADS) dense->depth /= 2;
  dense->tiles = divide_up(divide_up(dense->rows, QUAD), dense->depth);
  TRY(values_take(b, dense->tiles * tile_quads(dense) * QUAD, &dense->values));
  return gpu_check(b->gpu, launch_clear_dense(b->gpu->stream, *dense));
}

treadle_status dense_from_entries(builder *b, entry_list transposed, gpu_matrix *x) {
  TRY(lay_out_empty(b, x));
  return gpu_check(b->gpu, launch_place_entries(b->gpu->stream, transposed, x->dense));
}

/* The host's cells pass through `stage`. No window is larger than the first, so that is allocated once. */
static treadle_status place_window(builder *b, const treadle_matrix_arrays *arrays, cell_window window,
                                   gpu_buffer *stage, const gpu_matrix *x) {
  int64_t cell_bytes = (int64_t)number_bytes(window.type);
  window.values = (const char *)arrays->values + (window.first_line * window.stride + window.first_place) * cell_bytes;
  if (arrays->memory == TREADLE_HOST) {
    int64_t bytes = ((window.lines - 1) * window.stride + window.places) * cell_bytes;
    TRY(buffer_reserve(&b->scratch, stage, bytes));
    TRY(gpu_upload(b->gpu, stage->data, window.values, bytes));
    window.values = stage->data;
  }
  return gpu_check(b->gpu, launch_place_cells(b->gpu->stream, window, x->dense));
}

treadle_status dense_from_cells(builder *b, const treadle_matrix_arrays *arrays, gpu_matrix *x) {
  TRY(lay_out_empty(b, x));
  cell_window window = {
      .type = number_type_of(arrays->type), .by_rows = arrays->format == TREADLE_DENSE_ROWS, .stride = arrays->stride};
  int64_t lines = window.by_rows ? arrays->rows : arrays->columns;
  int64_t places = window.by_rows ? arrays->columns : arrays->rows;
  gpu_buffer stage = {0};
  for (; places > 0 && window.first_line < lines; window.first_line += window.lines) {
    window.lines = least(lines - window.first_line, greatest(1, WINDOW_CELLS / window.stride));
    for (window.first_place = 0; window.first_place < places; window.first_place += window.places) {
      window.places = least(places - window.first_place, WINDOW_CELLS);
      TRY(place_window(b, arrays, window, &stage, x));
    }
  }
  return TREADLE_OK;
}

static treadle_status reserve_parts(gpu_matrix *x, const product_pass *pass, int64_t outputs, int64_t parts,
                                    partial_sums *partial) {
  *partial = (partial_sums){outputs, (int)greatest(1, parts), NULL};
  if (parts <= 1) return TREADLE_OK;
  int64_t numbers = parts * pass->columns.count * outputs;
  TRY(buffer_reserve(&x->pool, &x->partial, numbers * (int64_t)number_bytes(pass->in.type)));
  partial->sums = x->partial.data;
  return TREADLE_OK;
}

/* How many blocks of dense_tiles.cu fit a multiprocessor; 0 if it does not take this pass. */
static int64_t resident_tiles(const gpu_matrix *x, product_kind kind, const product_pass *pass) {
  return pass->columns.count == 1 ? MOST_TILE_THREADS(number_bytes(pass->in.type), kind) / tile_threads(&x->dense) : 0;
}

bool dense_reads_once(const gpu_matrix *x, const product_pass *pass) {
  return resident_tiles(x, PRODUCT_NORMAL, pass) > 0;
}

static int tile_blocks(const gpu_matrix *x, product_kind kind, const product_pass *pass) {
  return (int)greatest(1, least(x->pool.gpu->multiprocessors * resident_tiles(x, kind, pass), x->dense.tiles));
}

/* Where columns are summed, each block's tiles are a part. */
static treadle_status multiply_tiles(gpu_matrix *x, product_kind kind, vectors middle, const product_pass *pass) {
  gpu_link *gpu = x->pool.gpu;
  const dense_layout *dense = &x->dense;
  int blocks = tile_blocks(x, kind, pass);
  partial_sums partial;
  TRY(reserve_parts(x, pass, dense->columns, kind == PRODUCT_PLAIN ? 1 : blocks, &partial));
  CUDA_TRY(gpu, launch_tile_product(gpu->stream, dense, kind, pass, middle, blocks, partial));
  return gpu_check(gpu, launch_add_parts(gpu->stream, pass, partial));
}

treadle_status dense_normal(gpu_matrix *x, vectors middle, const product_pass *pass) {
  return multiply_tiles(x, PRODUCT_NORMAL, middle, pass);
}

static int64_t count_parts(const gpu_matrix *x, bool transposed, int columns) {
  part_shape shape = dense_part_shape(&x->dense, transposed);
  int64_t filling = (int64_t)x->pool.gpu->multiprocessors * DENSE_THREADS / greatest(1, shape.threads);
  int64_t cheap = transposed ? 0 : shape.steps / CHEAP_PART_STEPS / columns;
  return greatest(cheap, least(filling, shape.steps / LEAST_PART_STEPS));
}

/* Floats have the most blocks, and doubles the largest sums. */
treadle_status dense_reserve_one_column(gpu_matrix *x) {
  int blocks = tile_blocks(x, PRODUCT_TRANSPOSED, &(product_pass){.columns = {.count = 1}, .in.type = FLOAT32});
  const product_pass pass = {.columns = {.count = 1}, .in.type = FLOAT64};
  partial_sums partial;
  if (resident_tiles(x, PRODUCT_PLAIN, &pass) > 0) return reserve_parts(x, &pass, x->dense.columns, blocks, &partial);
  TRY(reserve_parts(x, &pass, x->dense.rows, count_parts(x, false, 1), &partial));
  return reserve_parts(x, &pass, x->dense.columns, greatest(blocks, count_parts(x, true, 1)), &partial);
}

treadle_status dense_pass(gpu_matrix *x, bool transposed, const product_pass *pass) {
  product_kind kind = transposed ? PRODUCT_TRANSPOSED : PRODUCT_PLAIN;
  if (resident_tiles(x, kind, pass) > 0) return multiply_tiles(x, kind, (vectors){0}, pass);
  gpu_link *gpu = x->pool.gpu;
  int64_t outputs = transposed ? x->dense.columns : x->dense.rows;
  partial_sums partial;
  TRY(reserve_parts(x, pass, outputs, count_parts(x, transposed, pass->columns.count), &partial));
  CUDA_TRY(gpu, launch_dense_product(gpu->stream, &x->dense, transposed, pass, partial));
  return gpu_check(gpu, launch_add_parts(gpu->stream, pass, partial));
}
