#include "io/describe/findings.h"

#include "base/context.h"
#include "base/memory.h"
#include "base/text.h"
#include "io/tokens.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_FINDINGS = 16, /* there is at most one of a kind */
  FEW_ROWS = 20,      /* with fewer, values are distinct or rise by chance */
  FEW_CLASSES = 30,   /* an alphabet */
  ROWS_A_CLASS = 10,  /* with many classes and fewer rows than this for each, the labels are counts or years */
  UNEVEN_RATIO = 20,  /* of the largest class to the smallest: accuracy then says little of that one */
  SCALE_RATIO = 1000, /* the penalty on two weights then differs a million times */
  MOST_NAMED_COLUMNS = 4
};

typedef struct {
  const treadle_dataset *data;
  const data_census *census;
  const treadle_description *description;
  treadle_finding *findings;
  int count;
  bool out_of_memory;
} inspection;

__attribute__((format(printf, 3, 4))) static void report(inspection *found, const char *kind, const char *format, ...) {
  char text[MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  print_text_list(text, sizeof text, format, arguments);
  const char *message = strdup(text);
  if (!message)
    found->out_of_memory = true;
  else
    found->findings[found->count++] = (treadle_finding){kind, message};
  va_end(arguments);
}

bool values_name_rows(int64_t values, int64_t rows) { return rows >= FEW_ROWS && values > rows / 2; }

bool labels_are_classes(const treadle_dataset *data, const data_census *census) {
  if (data->schema.classes.count > 0) return true;
  if (census->class_count == 0 || values_name_rows(census->class_count, data->rows)) return false;
  return census->class_count <= FEW_CLASSES || data->rows / census->class_count >= ROWS_A_CLASS;
}

/* Columns, as the file has them */

typedef struct {
  char text[sizeof(quotation) + sizeof "column 1234567890123456789 ()"];
} column_name;

/* Of a table, the column that gives a feature; otherwise -1. */
static int64_t column_of_feature(const data_schema *schema, int64_t feature) {
  for (int64_t column = 0; column < schema->column_count; column++)
    if ((feature -= column_features(&schema->columns[column])) < 0) return column;
  return -1;
}

static column_name name_column(const inspection *found, int64_t place) {
  const data_schema *schema = &found->data->schema;
  const int64_t feature = census_feature(found->census, place), column = column_of_feature(schema, feature);
  column_name name;
  if (column < 0)
    snprintf(name.text, sizeof name.text, "feature %" PRId64, feature + !schema->zero_based);
  else if (schema->headings.count == 0)
    snprintf(name.text, sizeof name.text, "column %" PRId64, column + 1);
  else
    snprintf(name.text, sizeof name.text, "column %" PRId64 " (%s)", column + 1,
             quote_text(names_at(&schema->headings, column)).text);
  return name;
}

typedef bool column_test(const inspection *found, const column_facts *facts);

/* Names the first few columns that pass the test. */
static void report_columns(inspection *found, const char *kind, column_test *test, const char *what) {
  char list[MOST_NAMED_COLUMNS * sizeof(column_name) + sizeof " and 1234567890123456789 more"] = "", *end = list;
  int64_t count = 0;
  for (int64_t place = 0; place < found->census->count; place++)
    if (test(found, &found->census->features[place]) && count++ < MOST_NAMED_COLUMNS)
      end += sprintf(end, "%s%s", count > 1 ? ", " : "", name_column(found, place).text);
  if (count > MOST_NAMED_COLUMNS) sprintf(end, " and %" PRId64 " more", count - MOST_NAMED_COLUMNS);
  if (count > 0) report(found, kind, "%s: %s", what, list);
}

static bool is_empty(const inspection *found, const column_facts *facts) {
  (void)found;
  return facts->count == 0;
}

static bool is_constant(const inspection *found, const column_facts *facts) {
  return facts->count > 1 && facts->count == found->data->rows && facts->least == facts->greatest;
}

/* One row may have the number 0. */
static bool numbers_rows(const inspection *found, const column_facts *facts) {
  const int64_t rows = found->data->rows;
  return rows >= FEW_ROWS && facts->count >= rows - 1 && !facts->has_fraction && !facts->ever_fails_to_rise;
}

static bool equals_label(const inspection *found, const column_facts *facts) {
  return facts->count > 0 && facts->count == found->census->labels.count && !facts->ever_differs_from_label &&
         found->census->class_count != 1;
}

static bool is_heading_of_ids(const char *heading) {
  const size_t length = strlen(heading);
  if (length < 2 || !same_letters(heading + length - 2, "id")) return false;
  const char *id = heading + length - 2;
  return length == 2 || strchr("_ -.", id[-1]) || (id[0] == 'I' && id[-1] >= 'a');
}

static void inspect_ids(inspection *found) {
  const data_schema *schema = &found->data->schema;
  for (int64_t column = 0; column < schema->column_count; column++) {
    const schema_column *each = &schema->columns[column];
    const char *heading = schema->headings.count > 0 ? names_at(&schema->headings, column) : "";
    const bool is_named_so = each->role == COLUMN_NUMBER && is_heading_of_ids(heading);
    if (!is_named_so && !values_name_rows(each->values.count, found->data->rows)) continue;
    report(found, "id-column", "column %" PRId64 " looks like an id, by its %s: leave it out with --ignore", column + 1,
           is_named_so ? "name" : "many values");
    return;
  }
}

static void inspect_scales(inspection *found) {
  const treadle_description *description = found->description;
  if (!(description->greatest_scale > SCALE_RATIO * description->least_scale)) return;
  int64_t smallest = 0, largest = 0;
  while (scale_of(&found->census->features[smallest]) != description->least_scale) smallest++;
  while (scale_of(&found->census->features[largest]) != description->greatest_scale) largest++;
  report(found, "uneven-scales", "%s reaches %g, but %s only %g: train with --scale", name_column(found, largest).text,
         description->greatest_scale, name_column(found, smallest).text, description->least_scale);
}

static void inspect_columns(inspection *found) {
  inspect_scales(found);
  report_columns(found, "label-copy", equals_label, "equal to the label in every row");
  report_columns(found, "row-numbers", numbers_rows, "whole and rising from row to row, like a row's number or id");
  inspect_ids(found);
  report_columns(found, "constant-columns", is_constant, "the same in every row");
  if (found->data->schema.column_count > 0) /* sparse data seldom use every index */
    report_columns(found, "empty-columns", is_empty, "0 in every row");
}

static void inspect_classes(inspection *found) {
  const data_census *census = found->census;
  int64_t fewest = found->data->rows, most = 0;
  for (int i = 0; i < census->class_count; i++) {
    if (census->classes[i].rows < fewest) fewest = census->classes[i].rows;
    if (census->classes[i].rows > most) most = census->classes[i].rows;
  }
  if (census->class_count == 1) report(found, "one-class", "every row has the same label");
  if (most >= UNEVEN_RATIO * fewest)
    report(found, "uneven-classes",
           "the largest class has %" PRId64 " rows and the smallest %" PRId64 ": consider weighting them with -w", most,
           fewest);
}

static void inspect_labels(inspection *found) {
  const treadle_dataset *data = found->data;
  const char *other = data->schema.column_count > 0 ? ", or choose another column with --label" : "";
  if (numbers_rows(found, &found->census->labels) || values_name_rows(data->schema.classes.count, data->rows))
    report(found, "label-names-rows", "the labels look like the rows' numbers or names: check them%s", other);
  else if (labels_are_classes(data, found->census))
    inspect_classes(found);
  else
    report(found, "measured-labels",
           "the labels look like measurements, not classes: train with a loss for regression%s", other);
}

static void inspect_rows(inspection *found) {
  const int64_t rows = found->data->rows, empty = found->census->empty_rows, dropped = found->data->dropped_rows;
  if (empty > 0) report(found, "empty-rows", "every feature is 0 in %" PRId64 " of %" PRId64 " rows", empty, rows);
  if (dropped > 0)
    report(found, "dropped-rows", "an empty cell leaves out %" PRId64 " of %" PRId64 " rows", dropped, rows + dropped);
}

bool add_findings(const data_census *census, treadle_description *description) {
  inspection found = {description->dataset, census, description,
                      .findings = allocate(MOST_FINDINGS, sizeof(treadle_finding))};
  if (!found.findings) return false;
  inspect_labels(&found);
  inspect_columns(&found);
  inspect_rows(&found);
  description->findings = found.findings;
  description->finding_count = found.count;
  return !found.out_of_memory;
}
