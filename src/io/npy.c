/* NumPy's .npy: a magic word, a version, the length of a header, the header, and the items. The header is Python:
 *   {'descr': '<f8', 'fortran_order': False, 'shape': (200, 120), } */
#include "io/npy.h"

#include "base/memory.h"
#include "io/binary_file.h"
#include "io/field_formats.h"
#include "io/number_type.h"
#include "io/tokens.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAGIC "\x93NUMPY"

enum {
  WRITTEN_HEADER_BYTES = 128, /* with all before it: NumPy aligns the items to 64 */
  MOST_HEADER_BYTES = 4096,
  MOST_RANK = 8,
  RUN_BYTES = 32 << 10
};

typedef struct {
  int rank;
  int64_t extents[MOST_RANK];
} array_shape;

typedef struct {
  char kind; /* b, i, u or f */
  int item_bytes;
  bool big_endian, fortran_order;
  array_shape shape;
} array_layout;

typedef struct {
  char text[MOST_RANK * sizeof ", 9223372036854775807" + sizeof "()"];
} spelt_shape;

static array_shape shape_of(const mesh *grid) {
  array_shape shape = {.rank = grid->dimensions};
  for (int i = 0; i < shape.rank; i++) shape.extents[i] = grid->cells[shape.rank - 1 - i];
  return shape;
}

static spelt_shape spell_shape(array_shape shape) {
  spelt_shape spelt = {"("};
  char *end = spelt.text + 1;
  for (int i = 0; i < shape.rank; i++) end += sprintf(end, "%s%" PRId64, i ? ", " : "", shape.extents[i]);
  sprintf(end, "%s)", shape.rank == 1 ? "," : "");
  return spelt;
}

static treadle_status write_layout(output_file *output, const array_layout *layout) {
  char head[WRITTEN_HEADER_BYTES + sizeof(spelt_shape)];
  int length = snprintf(head, sizeof head, MAGIC "\1%c%c%c{'descr': '%c%c%d', 'fortran_order': %s, 'shape': %s, }", 0,
                        WRITTEN_HEADER_BYTES - 10, 0, layout->big_endian ? '>' : '<', layout->kind, layout->item_bytes,
                        layout->fortran_order ? "True" : "False", spell_shape(layout->shape).text);
  while (length < WRITTEN_HEADER_BYTES) head[length++] = ' ';
  head[WRITTEN_HEADER_BYTES - 1] = '\n';
  return output_write(output, head, WRITTEN_HEADER_BYTES);
}

treadle_status npy_write(output_file *output, const field *temperatures, const field_caption *caption) {
  (void)caption;
  TRY(write_layout(output, &(array_layout){'f', sizeof(double), .shape = shape_of(&temperatures->grid)}));
  return field_write_doubles(output, temperatures, false);
}

treadle_status npy_write_vector(output_file *output, const host_vector *vector) {
  const bool has_columns = vector->columns > 1;
  const array_layout layout = {.kind = 'f',
                               .item_bytes = (int)stored_bytes(vector->type),
                               .big_endian = HOST_IS_BIG_ENDIAN,
                               .fortran_order = has_columns,
                               .shape = {1 + has_columns, {vector->length, vector->columns}}};
  TRY(write_layout(output, &layout));
  return output_write(output, vector->numbers, vector->length * vector->columns * layout.item_bytes);
}

/* The header */

/* What follows `key` and its colon, or "". */
static const char *header_value(const char *header, const char *key) {
  const char *found = strstr(header, key), *colon = found ? strchr(found, ':') : NULL;
  return colon ? skip_blanks(colon + 1) : "";
}

static bool parse_shape(const char *text, array_shape *shape) {
  if (*text != '(') return false;
  for (text = skip_blanks(text + 1); *text != ')';) {
    char *end = NULL;
    int64_t extent = strtoll(text, &end, 10);
    if (end == text || extent < 0 || shape->rank == MOST_RANK) return false;
    shape->extents[shape->rank++] = extent;
    text = end + strspn(end, "L, "); /* Python 2 wrote 120L */
  }
  return true;
}

static bool parse_type(const char *text, array_layout *layout) {
  if (strlen(text) < 5 || text[4] != text[0] || !strchr("<>|=", text[1])) return false;
  layout->big_endian = text[1] == '>' || (text[1] == '=' && HOST_IS_BIG_ENDIAN);
  layout->kind = text[2];
  layout->item_bytes = text[3] - '0';
  return strchr("biuf", text[2]) && strchr(text[2] == 'f' ? "248" : "1248", text[3]);
}

static uint64_t unsigned_at(const unsigned char *bytes, int count, bool big_endian) {
  uint64_t number = 0;
  for (int i = 0; i < count; i++) number = number << 8 | bytes[big_endian ? i : count - 1 - i];
  return number;
}

static treadle_status read_layout(input_file *file, array_layout *layout) {
  unsigned char version[2], length_bytes[4] = {0};
  TRY(binary_expect(file, MAGIC, "a .npy file: write one with numpy.save"));
  TRY(binary_read(file, version, sizeof version));
  if (version[0] < 1 || version[0] > 3) return REFUSE_FILE(file, "version %d of .npy is not known", version[0]);
  TRY(binary_read(file, length_bytes, version[0] == 1 ? 2 : 4));
  uint64_t length = unsigned_at(length_bytes, 4, false);
  if (length >= MOST_HEADER_BYTES) return REFUSE_FILE(file, "%s", "the header is too long for an array of numbers");
  char header[MOST_HEADER_BYTES] = "";
  TRY(binary_read(file, header, length));

  const char *type = header_value(header, "descr"), *order = header_value(header, "fortran_order");
  layout->fortran_order = *order == 'T';
  if (!*type || (*order != 'T' && *order != 'F') || !parse_shape(header_value(header, "shape"), &layout->shape))
    return REFUSE_FILE(file, "%s", "the header is damaged");
  if (parse_type(type, layout)) return TREADLE_OK;
  return REFUSE_FILE(file, "the items must be booleans, integers or floats of up to 64 bits, not %s",
                     quote((token){type + 1, type + 1 + strcspn(type + 1, "'\"")}).text);
}

static treadle_status check_shape(input_file *file, array_shape shape, const mesh *grid) {
  static const char *const AXIS_ORDERS[AXES] = {"(nx,)", "(ny, nx)", "(nz, ny, nx)"};
  array_shape wanted = shape_of(grid);
  bool fits = shape.rank == wanted.rank, fits_transposed = fits;
  for (int i = 0; i < wanted.rank; i++) {
    fits = fits && shape.extents[i] == wanted.extents[i];
    fits_transposed = fits_transposed && shape.extents[i] == grid->cells[i];
  }
  if (fits) return TREADLE_OK;
  return REFUSE_FILE(file, "the array has the shape %s, but the cells need %s = %s%s", spell_shape(shape).text,
                     AXIS_ORDERS[wanted.rank - 1], spell_shape(wanted).text,
                     fits_transposed ? ": save its transpose" : "");
}

/* The items */

static double half_value(uint64_t bits) {
  int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
  double size = exponent == 0 ? ldexp(fraction, -24) : ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction ? NAN : INFINITY;
  return bits >> 15 ? -size : size;
}

static double item_value(const array_layout *layout, const unsigned char *item) {
  union {
    uint64_t bits;
    double number;
  } wide = {unsigned_at(item, layout->item_bytes, layout->big_endian)};
  union {
    uint32_t bits;
    float number;
  } narrow = {(uint32_t)wide.bits};
  uint64_t sign = UINT64_C(1) << (8 * layout->item_bytes - 1);
  if (layout->kind == 'i') return (double)(int64_t)((wide.bits ^ sign) - sign);
  if (layout->kind != 'f') return (double)wide.bits;
  if (layout->item_bytes == 2) return half_value(wide.bits);
  return layout->item_bytes == 4 ? narrow.number : wide.number;
}

/* Where z varies fastest in the file. */
static int64_t cell_for_item(const mesh *grid, int64_t item) {
  int64_t z = item % grid->cells[2], column = item / grid->cells[2];
  return column / grid->cells[1] + grid->cells[0] * (column % grid->cells[1] + grid->cells[1] * z);
}

static treadle_status read_items(input_file *file, const array_layout *layout, const mesh *grid, bool x_varies_fastest,
                                 double *cells) {
  int64_t items = mesh_cells(grid), run_items = RUN_BYTES / layout->item_bytes;
  if (layout->kind == 'f' && layout->item_bytes == 8 && layout->big_endian == HOST_IS_BIG_ENDIAN && x_varies_fastest)
    return binary_read(file, cells, (size_t)items * sizeof *cells);

  unsigned char run[RUN_BYTES];
  for (int64_t first = 0; first < items; first += run_items) {
    int64_t count = least(run_items, items - first);
    TRY(binary_read(file, run, (size_t)(count * layout->item_bytes)));
    for (int64_t i = 0; i < count; i++) {
      int64_t cell = x_varies_fastest ? first + i : cell_for_item(grid, first + i);
      cells[cell] = item_value(layout, run + i * layout->item_bytes);
    }
  }
  return TREADLE_OK;
}

static treadle_status read_field(input_file *file, const mesh *grid, double *cells) {
  array_layout layout = {0};
  TRY(read_layout(file, &layout));
  TRY(check_shape(file, layout.shape, grid));
  TRY(read_items(file, &layout, grid, !layout.fortran_order, cells));
  return binary_skip_rest(file, NULL);
}

treadle_status field_read_npy(treadle_context *context, const char *path, const mesh *grid, double *cells) {
  input_file file;
  treadle_status status = input_open_any(context, path, &file);
  if (status == TREADLE_OK) status = read_field(&file, grid, cells);
  return input_finish(&file, status);
}

static treadle_status read_vector(input_file *file, int64_t file_bytes, host_vector *vector) {
  array_layout layout = {0};
  TRY(read_layout(file, &layout));
  const array_shape shape = layout.shape;
  const int64_t length = shape.extents[0], columns = shape.rank == 2 ? shape.extents[1] : 1;
  if (shape.rank < 1 || shape.rank > 2 || columns < 1 || columns > INT_MAX)
    return REFUSE_FILE(file, "the array has the shape %s, but a vector needs (length,) or (length, columns)",
                       spell_shape(shape).text);
  if (length > (file_bytes - file->position) / layout.item_bytes / columns)
    return REFUSE_FILE(file, "the file is cut short: the header promises the shape %s", spell_shape(shape).text);
  *vector = (host_vector){TREADLE_DOUBLE, length, (int)columns, allocate(length * columns, sizeof(double))};
  if (!vector->numbers) return OUT_OF_MEMORY(file->context);
  const mesh grid = {.cells = {length, columns, 1}};
  return read_items(file, &layout, &grid, layout.fortran_order || columns == 1, vector->numbers);
}

bool npy_is_next(const input_file *input) {
  return (size_t)input->pending.length >= strlen(MAGIC) && memcmp(input->pending.bytes, MAGIC, strlen(MAGIC)) == 0;
}

/* The whole file is read first, so that even a pipe's header cannot ask for more memory than its items fill. */
treadle_status npy_read_vector(input_file *input, host_vector *vector) {
  while (!input->drained) TRY(input_read_ahead(input, 1 << 20));
  input->position = 0;
  return read_vector(input, input->pending.length, vector);
}
