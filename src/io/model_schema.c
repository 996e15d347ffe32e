#include "io/model_schema.h"

#include "base/charconv.h"
#include "io/digits.h"
#include "io/file_error.h"
#include "io/format_number.h"
#include "io/parse_number.h"

#include <stdio.h>

#define COUNT_OF(words) ((int)(sizeof(words) / sizeof *(words)))

typedef enum { KEY_FIRST_INDEX, KEY_CLASS_NAMES, KEY_MISSING, KEY_COLUMN_COUNT, KEY_COLUMN } schema_key;

static const char *const KEYS[] = {[KEY_FIRST_INDEX] = "first_index",
                                   [KEY_CLASS_NAMES] = "class_names",
                                   [KEY_MISSING] = "missing",
                                   [KEY_COLUMN_COUNT] = "nr_column",
                                   [KEY_COLUMN] = "column"};

static const char *const RULES[] = {[TREADLE_MISSING_REFUSE] = "refuse",
                                    [TREADLE_MISSING_ZERO] = "zero",
                                    [TREADLE_MISSING_MEAN] = "mean",
                                    [TREADLE_MISSING_DROP] = "drop"};

static const char *const ROLES[] = {
    [COLUMN_NUMBER] = "number", [COLUMN_CATEGORY] = "category", [COLUMN_LABEL] = "label", [COLUMN_IGNORED] = "ignored"};

static const char NO_HEADING[] = "-", HEXADECIMAL[] = "0123456789ABCDEF";

static bool has_fill(const data_schema *schema, const schema_column *column) {
  return column->role == COLUMN_NUMBER && schema->missing == TREADLE_MISSING_MEAN;
}

static bool append_after(buffer *text, char separator, const char *word) {
  return buffer_append(text, &separator, 1) && buffer_append(text, word, (int64_t)strlen(word));
}

static bool append_value(buffer *text, double value) {
  char number[NUMBER_BYTES + 1];
  *format_shortest_number(number, NUMBER_BYTES, value) = '\0';
  return append_after(text, ' ', number);
}

/* Pure ASCII survives an editor or a transfer that changes the encoding or the line ends. */
static bool append_name(buffer *text, const char *name) {
  bool fits = append_after(text, ' ', "\"");
  for (const unsigned char *at = (const unsigned char *)name; fits && *at; at++) {
    const char escape[] = {'\\', 'x', HEXADECIMAL[*at / 16], HEXADECIMAL[*at % 16]};
    bool is_plain = *at >= ' ' && *at <= '~' && *at != '"' && *at != '\\';
    fits = is_plain ? buffer_append(text, at, 1) : buffer_append(text, escape, sizeof escape);
  }
  return fits && buffer_append(text, "\"", 1);
}

static bool append_names(buffer *text, const name_list *names) {
  bool fits = true;
  for (int64_t i = 0; fits && i < names->count; i++) fits = append_name(text, names_at(names, i));
  return fits;
}

static bool append_key(buffer *text, schema_key key) { return append_after(text, '\n', KEYS[key]); }

static bool append_column(buffer *text, const data_schema *schema, int64_t number) {
  const schema_column *column = &schema->columns[number];
  return append_key(text, KEY_COLUMN) && append_after(text, ' ', ROLES[column->role]) &&
         (schema->headings.count > 0 ? append_name(text, names_at(&schema->headings, number))
                                     : append_after(text, ' ', NO_HEADING)) &&
         (!has_fill(schema, column) || append_value(text, column->fill)) &&
         (column->role != COLUMN_CATEGORY || append_names(text, &column->values));
}

bool append_schema(buffer *text, const data_schema *schema) {
  if (schema_is_plain(schema)) return true;
  bool fits =
      (!schema->zero_based || (append_key(text, KEY_FIRST_INDEX) && append_value(text, 0))) &&
      (schema->classes.count == 0 || (append_key(text, KEY_CLASS_NAMES) && append_names(text, &schema->classes)));
  if (schema->column_count == 0) return fits;
  char count[NUMBER_BYTES];
  snprintf(count, sizeof count, "%" PRId64, schema->column_count);
  fits = fits && append_key(text, KEY_MISSING) && append_after(text, ' ', RULES[schema->missing]) &&
         append_key(text, KEY_COLUMN_COUNT) && append_after(text, ' ', count);
  for (int64_t column = 0; fits && column < schema->column_count; column++) fits = append_column(text, schema, column);
  return fits;
}

#define REFUSE_AT(reader, line, ...) FAIL_AT_LINE((reader)->input->context, (reader)->input->name, line, __VA_ARGS__)
#define REFUSE(reader, ...) REFUSE_AT(reader, (reader)->input->lines, __VA_ARGS__)

/* -1 if it is none of them. */
static int place_among(token word, const char *const *words, int count) {
  while (count > 0 && !token_equals(word, words[count - 1])) count--;
  return count - 1;
}

bool is_schema_key(token word) { return place_among(word, KEYS, COUNT_OF(KEYS)) >= 0; }

static bool has_seen(const schema_reader *reader, schema_key key) { return reader->keys_seen >> key & 1; }

static treadle_status refuse_word(const schema_reader *reader, const char *wanted, const char *text) {
  return REFUSE(reader, "expected %s, found %s", wanted, quote(token_at(text)).text);
}

static int hexadecimal_digit(char digit) {
  const char *found = digit ? strchr(HEXADECIMAL, digit) : NULL;
  return found ? (int)(found - HEXADECIMAL) : -1;
}

/* Moves past one byte of a name. Returns it, or 0 if it is damaged. */
static int take_byte(const char **text) {
  const char *at = (*text)++;
  if (*at != '\\') return *at == '\n' ? 0 : (unsigned char)*at;
  if (at[1] != 'x' || hexadecimal_digit(at[2]) < 0 || hexadecimal_digit(at[3]) < 0) return 0;
  *text = at + 4;
  return 16 * hexadecimal_digit(at[2]) + hexadecimal_digit(at[3]);
}

/* Adds the quoted name at `text` to the list, and moves past it. */
static treadle_status take_name(schema_reader *reader, const char **text, bool may_repeat, name_list *names) {
  const char *first = skip_blanks(*text), *at = first + 1;
  buffer *name = &reader->name;
  if (*first != '"') return refuse_word(reader, "a name in quotes", first);
  name->length = 0;
  if (!buffer_reserve(name, 1)) return OUT_OF_MEMORY(reader->input->context);
  while (*at != '"') {
    const unsigned char byte = (unsigned char)take_byte(&at);
    if (byte == 0) return REFUSE(reader, "the name that starts %s is damaged", quote(token_at(first)).text);
    if (!buffer_append(name, &byte, 1)) return OUT_OF_MEMORY(reader->input->context);
  }
  *text = at + 1;
  if (!is_separator(**text)) return refuse_word(reader, "a blank after a name", *text);
  if (!may_repeat && names_find(names, name->bytes, name->length) >= 0)
    return REFUSE(reader, "the name %s appears twice", quote((token){first + 1, at}).text);
  return names_append(names, name->bytes, name->length) ? TREADLE_OK : OUT_OF_MEMORY(reader->input->context);
}

static treadle_status take_names(schema_reader *reader, const char **text, name_list *names) {
  while (*skip_blanks(*text) != '\n') TRY(take_name(reader, text, false, names));
  return TREADLE_OK;
}

static treadle_status take_heading(schema_reader *reader, const char **text) {
  data_schema *schema = &reader->schema;
  const token word = token_at(*text);
  const bool is_named = !token_equals(word, NO_HEADING);
  if (schema->column_count > 1 && is_named != (schema->headings.count > 0))
    return REFUSE(reader, "column %" PRId64 " %s", schema->column_count,
                  is_named ? "has a name, but those before it have none" : "has no name, but those before it have");
  if (is_named) return take_name(reader, text, true, &schema->headings);
  *text = word.end;
  return TREADLE_OK;
}

static treadle_status take_column(schema_reader *reader, const char **text) {
  data_schema *schema = &reader->schema;
  if (!has_seen(reader, KEY_MISSING) || !has_seen(reader, KEY_COLUMN_COUNT))
    return REFUSE(reader, "%s and %s must come before the columns", KEYS[KEY_MISSING], KEYS[KEY_COLUMN_COUNT]);
  const token role = token_at(*text);
  const int place = place_among(role, ROLES, COUNT_OF(ROLES));
  if (place < 0) return refuse_word(reader, "number, category, label or ignored", *text);
  if (!buffer_append(&reader->columns, &(schema_column){.role = (column_role)place}, sizeof(schema_column)))
    return OUT_OF_MEMORY(reader->input->context);
  schema->columns = (schema_column *)reader->columns.bytes;
  schema_column *column = &schema->columns[schema->column_count++];
  *text = role.end;
  TRY(take_heading(reader, text));
  if (column->role == COLUMN_CATEGORY) return take_names(reader, text, &column->values);
  if (!has_fill(schema, column)) return TREADLE_OK;
  const token fill = token_at(*text);
  *text = fill.end;
  return parse_number(fill.begin, &column->fill) == fill.end ? TREADLE_OK
                                                             : refuse_word(reader, "the column's mean", fill.begin);
}

static treadle_status take_setting(schema_reader *reader, schema_key key, token word) {
  if (key == KEY_FIRST_INDEX) {
    reader->schema.zero_based = token_equals(word, "0");
    return reader->schema.zero_based || token_equals(word, "1") ? TREADLE_OK
                                                                : refuse_word(reader, "0 or 1", word.begin);
  }
  if (key == KEY_MISSING) {
    const int rule = place_among(word, RULES, COUNT_OF(RULES));
    if (rule < 0) return refuse_word(reader, "refuse, zero, mean or drop", word.begin);
    reader->schema.missing = (treadle_missing)rule;
    return TREADLE_OK;
  }
  uint64_t count = 0;
  if (append_digits(word.begin, &count) != word.end || count < 1 || count > INT32_MAX)
    return refuse_word(reader, "a count of columns", word.begin);
  reader->promised_columns = (int64_t)count;
  return TREADLE_OK;
}

static treadle_status take_value(schema_reader *reader, schema_key key, const char **text) {
  const token word = token_at(*text);
  if (token_is_empty(word)) return REFUSE(reader, "%s has no value", KEYS[key]);
  if (key == KEY_COLUMN) return take_column(reader, text);
  if (key == KEY_CLASS_NAMES) return take_names(reader, text, &reader->schema.classes);
  *text = word.end;
  return take_setting(reader, key, word);
}

treadle_status schema_read_line(schema_reader *reader, token key) {
  const int place = place_among(key, KEYS, COUNT_OF(KEYS));
  if (place < 0) return refuse_word(reader, "a key", key.begin);
  if (place != KEY_COLUMN && has_seen(reader, (schema_key)place))
    return REFUSE(reader, "%s appears twice", KEYS[place]);
  reader->keys_seen |= 1U << place;
  if (!reader->first_line) reader->first_line = reader->input->lines;
  const char *text = key.end;
  TRY(take_value(reader, (schema_key)place, &text));
  return token_is_empty(token_at(text)) ? TREADLE_OK : refuse_word(reader, "the end of the line", text);
}

static treadle_status check_table(const schema_reader *reader, int64_t features) {
  const data_schema *schema = &reader->schema;
  if (!has_seen(reader, KEY_COLUMN_COUNT))
    return REFUSE(reader, "%s is missing before the weights", KEYS[KEY_COLUMN_COUNT]);
  if (schema->column_count != reader->promised_columns)
    return REFUSE(reader, "nr_column is %" PRId64 ", but %" PRId64 " columns are listed", reader->promised_columns,
                  schema->column_count);
  if (schema->zero_based) return REFUSE(reader, "%s has no place in a model with columns", KEYS[KEY_FIRST_INDEX]);
  int64_t labels = 0;
  for (int64_t column = 0; column < schema->column_count; column++)
    labels += schema->columns[column].role == COLUMN_LABEL;
  if (labels != 1) return REFUSE(reader, "%" PRId64 " columns are listed as the label, which must be one", labels);
  if (schema_features(schema) == features) return TREADLE_OK;
  return REFUSE(reader, "the columns make %" PRId64 " features, but nr_feature is %" PRId64, schema_features(schema),
                features);
}

static treadle_status check_class_names(const schema_reader *reader, const treadle_model *model) {
  if (!model->labels && model->kind.task != TREADLE_TASK_ONE_CLASS)
    return REFUSE(reader, "%s has no place in a model that does not classify", KEYS[KEY_CLASS_NAMES]);
  for (int k = 0; model->labels && k < model->classes; k++)
    if (!schema_class_name(&reader->schema, model->labels[k]))
      return REFUSE(reader, "%s has no name for the label %d", KEYS[KEY_CLASS_NAMES], model->labels[k]);
  return TREADLE_OK;
}

treadle_status schema_reader_finish(schema_reader *reader, int format, int64_t features, treadle_model *model) {
  if (!reader->first_line) return TREADLE_OK;
  if (format < SCHEMA_FORMAT)
    return REFUSE_AT(reader, reader->first_line, "this key has no place in a model without treadle_format %d",
                     SCHEMA_FORMAT);
  bool is_table = reader->keys_seen != 1U << KEY_FIRST_INDEX && reader->keys_seen != 1U << KEY_CLASS_NAMES;
  if (is_table) TRY(check_table(reader, features));
  if (has_seen(reader, KEY_CLASS_NAMES)) TRY(check_class_names(reader, model));
  model->schema = reader->schema;
  reader->schema = (data_schema){0};
  return TREADLE_OK;
}

void schema_reader_release(schema_reader *reader) {
  schema_release(&reader->schema);
  buffer_release(&reader->name);
}
