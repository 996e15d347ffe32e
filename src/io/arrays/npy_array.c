/* NumPy's .npy: a magic word, a version, the length of a header, the header, and the items. The header is Python:
 *   {'descr': '<f8', 'fortran_order': False, 'shape': (200, 120), } */
#include "io/arrays/npy_array.h"

#include "base/memory.h"
#include "io/field_formats.h"
#include "io/signature.h"
#include "io/tokens.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_HEADER_BYTES = 4096, MOST_TEXT_LENGTH = 1 << 16, CODE_POINT_BYTES = 4 };

bool npy_is_next(const input_file *input) {
  return STARTS_WITH(input->pending.bytes, input->pending.length, NPY_MAGIC);
}

spelt_shape spell_shape(array_shape shape) {
  spelt_shape spelt = {"("};
  char *end = spelt.text + 1;
  for (int i = 0; i < shape.rank; i++) end += sprintf(end, "%s%" PRId64, i ? ", " : "", shape.extents[i]);
  sprintf(end, "%s)", shape.rank == 1 ? "," : "");
  return spelt;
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

/* Floats of 16 bytes are whatever the writer's long double was, which is taken to be ours. */
static bool parse_type(const char *text, array_layout *layout) {
  if (strlen(text) < 5 || !strchr("<>|=", text[1])) return false;
  char *end = NULL;
  long size = strtol(text + 3, &end, 10);
  if (*end != text[0] || size < 1 || size > MOST_TEXT_LENGTH) return false;
  layout->big_endian = text[1] == '>' || (text[1] == '=' && HOST_IS_BIG_ENDIAN);
  layout->kind = text[2];
  layout->item_bytes = (int)size * (text[2] == 'U' ? CODE_POINT_BYTES : 1);
  if (npy_holds_text(layout)) return true;
  bool is_wide = size == 2 || size == 4 || size == 8;
  return text[2] == 'f' ? is_wide || size == sizeof(long double) : strchr("biu", text[2]) && (is_wide || size == 1);
}

/* NULL if there is no word for it. */
static const char *name_of_kind(char kind) {
  switch (kind) {
  case 'O': return "pickled Python objects";
  case 'c': return "complex numbers";
  case 'S':
  case 'U': return "text";
  case 'M':
  case 'm': return "dates or times";
  default: return NULL;
  }
}

static treadle_status refuse_type(input_file *file, const char *type) {
  static const char RULE[] = "the items must be booleans, integers or floats";
  if (*type == '[') return REFUSE_FILE(file, "%s, not records with named fields", RULE);
  const char *name = strlen(type) > 2 ? name_of_kind(type[2]) : NULL;
  const quotation code = quote((token){type + 1, type + 1 + strcspn(type + 1, "'\"")});
  return name ? REFUSE_FILE(file, "%s, not %s (%s)", RULE, code.text, name)
              : REFUSE_FILE(file, "%s, not %s", RULE, code.text);
}

static uint64_t unsigned_at(const unsigned char *bytes, int count, bool big_endian) {
  uint64_t number = 0;
  for (int i = 0; i < count; i++) number = number << 8 | bytes[big_endian ? i : count - 1 - i];
  return number;
}

treadle_status npy_read_layout(input_file *file, bool allows_text, array_layout *layout) {
  unsigned char version[2], length_bytes[4] = {0};
  TRY(binary_expect(file, NPY_MAGIC, "a .npy file: write one with numpy.save"));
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
  if (parse_type(type, layout) && (allows_text || !npy_holds_text(layout))) return TREADLE_OK;
  return refuse_type(file, type);
}

/* The items */

treadle_status npy_read_array(input_file *file, bool allows_text, npy_array *array) {
  TRY(npy_read_layout(file, allows_text, &array->layout));
  const array_shape shape = array->layout.shape;
  double bytes = array->layout.item_bytes;
  for (int i = 0; i < shape.rank; i++) bytes *= (double)shape.extents[i];
  const int64_t remaining = input_remaining(file);
  if (remaining >= 0 && bytes > (double)remaining)
    return REFUSE_FILE(file, "the file is cut short: the header promises the shape %s", spell_shape(shape).text);
  if (bytes > fmin(memory_available(), ldexp(1, DBL_MANT_DIG)))
    return REFUSE_FILE(file, "the header promises the shape %s, which is more than the free memory holds",
                       spell_shape(shape).text);
  array->count = (int64_t)bytes / array->layout.item_bytes;
  int64_t surplus = 0;
  TRY(binary_append(file, (int64_t)bytes, &array->items));
  TRY(binary_skip_rest(file, &surplus));
  if (surplus == 0) return TREADLE_OK;
  return REFUSE_FILE(file, "%" PRId64 " bytes follow the array: keep one in a file, or use numpy.savez", surplus);
}

static double half_value(uint64_t bits) {
  int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
  double size = exponent == 0 ? ldexp(fraction, -24) : ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction ? NAN : INFINITY;
  return bits >> 15 ? -size : size;
}

static double long_double_value(const char *item, bool swaps) {
  union {
    char bytes[sizeof(long double)];
    long double number;
  } wide;
  for (size_t i = 0; i < sizeof wide; i++) wide.bytes[i] = item[swaps ? sizeof wide - 1 - i : i];
  return (double)wide.number;
}

/* Each size has a loop of its own, which compiles to one load. */
static uint64_t item_bits(const array_layout *layout, const unsigned char *item) {
  if (layout->item_bytes == 8) return layout->big_endian ? unsigned_at(item, 8, true) : unsigned_at(item, 8, false);
  if (layout->item_bytes == 4) return layout->big_endian ? unsigned_at(item, 4, true) : unsigned_at(item, 4, false);
  return unsigned_at(item, layout->item_bytes, layout->big_endian);
}

double npy_item_value(const array_layout *layout, const char *item) {
  if (layout->item_bytes > 8) return long_double_value(item, layout->big_endian != HOST_IS_BIG_ENDIAN);
  union {
    uint64_t bits;
    double number;
  } wide = {item_bits(layout, (const unsigned char *)item)};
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

/* Returns the end of the character. */
static char *put_utf8(uint64_t code, char *to) {
  const int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *to++ = (char)(following ? 0xFF80U >> following | code >> 6 * following : code);
  for (int i = following - 1; i >= 0; i--) *to++ = (char)(0x80 | (code >> 6 * i & 0x3F));
  return to;
}

bool npy_text(const npy_array *array, int64_t place, buffer *text) {
  const array_layout *layout = &array->layout;
  const unsigned char *item = (const unsigned char *)array->items.bytes + place * layout->item_bytes;
  text->length = 0;
  if (!buffer_reserve(text, layout->item_bytes + 1)) return false;
  char *end = text->bytes;
  if (layout->kind == 'S') end = mempcpy(end, item, (size_t)layout->item_bytes);
  for (int at = 0; layout->kind == 'U' && at < layout->item_bytes; at += CODE_POINT_BYTES)
    end = put_utf8(unsigned_at(item + at, CODE_POINT_BYTES, layout->big_endian), end);
  *end = '\0';
  text->length = (int64_t)strlen(text->bytes);
  return true;
}
