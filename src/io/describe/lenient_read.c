/* Each refusal that an option would cure adds that option, and the file is read again. So the advice is the reader's
 * own, and is known to work. Most attempts end in the first rows. */
#include "io/describe/lenient_read.h"

#include "base/memory.h"
#include "io/data_file.h"
#include "io/describe/findings.h"
#include "io/file_error.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_TEXT_COLUMNS = 256 }; /* each costs an attempt */

typedef struct {
  char number[sizeof "9223372036854775807"];
  int64_t column;
  bool is_ignored; /* rather than categorical */
} text_column;

typedef struct {
  const treadle_read_options *given;
  treadle_missing missing;
  int count;
  text_column columns[MOST_TEXT_COLUMNS];
  const char **ignored, **categorical; /* with room for the given ones and these */
} added_options;

/* Returns the length of the list. */
static int list_columns(const added_options *added, bool ignored, const char *const *given, int count,
                        const char **list) {
  for (int i = 0; i < count; i++) list[i] = given[i];
  for (int i = 0; i < added->count; i++)
    if (added->columns[i].is_ignored == ignored) list[count++] = added->columns[i].number;
  return count;
}

static treadle_read_options combine(const added_options *added) {
  treadle_read_options all = *added->given;
  all.ignored_count = list_columns(added, true, all.ignored, all.ignored_count, added->ignored);
  all.categorical_count = list_columns(added, false, all.categorical, all.categorical_count, added->categorical);
  all.ignored = added->ignored;
  all.categorical = added->categorical;
  all.missing = added->missing;
  return all;
}

/* False if there is nothing new to try. */
static bool add_remedy(added_options *added, read_remedy remedy) {
  const bool may_choose_rule = added->given->missing == TREADLE_MISSING_REFUSE;
  if (may_choose_rule && remedy.missing > added->missing) {
    added->missing = remedy.missing;
    return true;
  }
  if (remedy.text_column == 0 || added->count == MOST_TEXT_COLUMNS) return false;
  text_column *column = &added->columns[added->count++];
  column->column = remedy.text_column - 1;
  snprintf(column->number, sizeof column->number, "%" PRId64, remedy.text_column);
  return true;
}

/* False if no column of text turned out to name the rows. */
static bool ignore_names(added_options *added, const treadle_dataset *data) {
  bool has_changed = false;
  for (text_column *each = added->columns; data && each < added->columns + added->count; each++)
    if (values_name_rows(data->schema.columns[each->column].values.count, data->rows))
      has_changed = each->is_ignored = true;
  return has_changed;
}

static void note_origin(const input_file *input, data_format format, treadle_description *description) {
  static const char *const NAMES[] = {
      [DATA_LIBSVM] = "libsvm", [DATA_TABLE] = "table", [DATA_NPY] = "npy", [DATA_NPZ] = "npz"};
  description->format = NAMES[format];
  description->separator = input->dialect.separator;
  description->has_decimal_comma = input->dialect.decimal_mark == ',';
  char *end = description->compression;
  for (int i = 0; i < input->wrapper_count; i++) end += sprintf(end, "%s%s", i ? " " : "", input->wrappers[i]);
}

/* `remedy` stays as zeros unless the file can be read again. */
static treadle_status attempt(treadle_context *context, const char *path, const added_options *added,
                              treadle_description *description, read_remedy *remedy) {
  const treadle_read_options options = combine(added);
  const off_t start = strcmp(path, "-") == 0 ? lseek(STDIN_FILENO, 0, SEEK_CUR) : -1;
  input_file input;
  data_format format = DATA_LIBSVM;
  treadle_status status = data_file_open(context, path, &input, &format);
  if (status == TREADLE_OK) status = data_file_take(&input, format, &options, DATA_PIECE_BYTES, &description->dataset);
  note_origin(&input, format, description);
  const bool can_rewind = input.descriptor >= 0 && lseek(input.descriptor, 0, SEEK_CUR) >= 0;
  if (can_rewind && status == TREADLE_ERROR_INPUT && (input.remedy.missing || input.remedy.text_column)) {
    *remedy = input.remedy;
    input_close(&input);
  } else {
    status = input_finish(&input, status);
  }
  if (start >= 0 && (remedy->missing || added->count > 0 || remedy->text_column)) lseek(STDIN_FILENO, start, SEEK_SET);
  return status;
}

static char *spell_columns(const added_options *added, bool ignored, char *end) {
  const char *lead = ignored ? " --ignore " : " --categorical ";
  for (int i = 0; i < added->count; i++) {
    if (added->columns[i].is_ignored != ignored) continue;
    end = stpcpy(stpcpy(end, lead), added->columns[i].number);
    lead = ",";
  }
  return end;
}

/* NULL when memory runs out. */
static char *spell_options(const added_options *added) {
  char text[MOST_TEXT_COLUMNS * sizeof added->columns->number + sizeof " --categorical --ignore --missing mean"] = "";
  char *end = spell_columns(added, true, spell_columns(added, false, text));
  if (added->missing != added->given->missing)
    stpcpy(end, added->missing == TREADLE_MISSING_DROP ? " --missing drop" : " --missing mean");
  return strdup(text + 1);
}

static treadle_status read_until_cured(treadle_context *context, const char *path, added_options *added,
                                       treadle_description *description) {
  for (;;) {
    read_remedy remedy = {0};
    treadle_status status = attempt(context, path, added, description, &remedy);
    if (status == TREADLE_OK ? !ignore_names(added, description->dataset) : !add_remedy(added, remedy)) return status;
    treadle_dataset_destroy(description->dataset);
    description->dataset = NULL;
    if (!description->refusal) description->refusal = strdup(context->message);
    if (!description->refusal) return OUT_OF_MEMORY(context);
  }
}

treadle_status lenient_read(treadle_context *context, const char *path, const treadle_read_options *options,
                            treadle_description *description) {
  treadle_read_options given = TREADLE_READ_OPTIONS_INIT;
  copy_versioned(&given, options);
  if (given.like) return FAIL(context, TREADLE_ERROR_ARGUMENT, "a file is described by itself: `like` must be NULL");
  added_options added = {.given = &given,
                         .missing = given.missing,
                         .ignored = allocate(given.ignored_count + MOST_TEXT_COLUMNS, sizeof(char *)),
                         .categorical = allocate(given.categorical_count + MOST_TEXT_COLUMNS, sizeof(char *))};
  treadle_status status = added.ignored && added.categorical ? read_until_cured(context, path, &added, description)
                                                             : OUT_OF_MEMORY(context);
  free((void *)added.ignored);
  free((void *)added.categorical);
  if (status != TREADLE_OK || !description->refusal) return status;
  description->needed_options = spell_options(&added);
  return description->needed_options ? TREADLE_OK : OUT_OF_MEMORY(context);
}
