#include "train/predict_text.h"

#include "base/text.h"
#include "io/format_number.h"
#include "io/table_write.h"

static const char NO_PREDICTION[] = "NA";

static bool has_ending(const char *path, const char *ending) {
  const char *dot = strrchr(path, '.');
  return dot && same_letters(dot, ending);
}

/* Numbers keep LIBLINEAR's layout, whatever the file is called. */
prediction_style prediction_style_for(const treadle_model *model, bool probabilities, bool decision_values,
                                      const char *output_path) {
  prediction_style style = {.model = model,
                            .listed = probabilities ? model->classes : decision_values * model->columns,
                            .precision = probabilities ? DEFAULT_PRECISION : FULL_PRECISION,
                            .separator = ' ',
                            .names_classes = model->labels && model->schema.classes.count > 0};
  if (style.names_classes && has_ending(output_path, ".csv")) style.separator = ',';
  if (style.names_classes && has_ending(output_path, ".tsv")) style.separator = '\t';
  style.for_spreadsheet = style.separator != ' ';
  return style;
}

static bool append_value(buffer *text, const prediction_style *style, double value) {
  if (!buffer_reserve(text, NUMBER_BYTES)) return false;
  text->length = format_number(buffer_end(text), value, style->precision) - text->bytes;
  return true;
}

static bool needs_quotes(const prediction_style *style, const char *name) {
  if (!*name || strcmp(name, NO_PREDICTION) == 0 || strpbrk(name, "\",;\t\r\n")) return true;
  if (*name == ' ' || name[strlen(name) - 1] == ' ') return true;
  return style->listed > 0 && strchr(name, style->separator);
}

/* Quotes alone do not stop a spreadsheet from running a cell; an apostrophe does. One that is there already gets
 * another, so that taking one off always gives the name back. */
static bool needs_apostrophe(const char *name) { return strspn(name + strspn(name, " "), "=+-@\t\r'") > 0; }

static bool append_class(buffer *text, const prediction_style *style, int label) {
  const char *name = schema_class_name(&style->model->schema, label);
  if (style->for_spreadsheet && needs_apostrophe(name)) return append_quoted(text, "'", name);
  return needs_quotes(style, name) ? append_quoted(text, "", name) : buffer_append(text, name, (int64_t)strlen(name));
}

bool append_prediction_heading(buffer *text, const prediction_style *style) {
  static const char KEY[] = "labels";
  const treadle_model *model = style->model;
  if (!model->labels || style->listed == 0) return true;
  prediction_style exact = *style;
  exact.precision = FULL_PRECISION;
  bool fits = buffer_append(text, KEY, sizeof KEY - 1);
  for (int k = 0; fits && k < model->classes; k++)
    fits = buffer_append(text, &style->separator, 1) &&
           (style->names_classes ? append_class(text, style, model->labels[k])
                                 : append_value(text, &exact, model->labels[k]));
  return fits && buffer_append(text, "\n", 1);
}

bool append_prediction(buffer *text, const prediction_style *style, double prediction, const double *listed) {
  bool fits = style->names_classes ? append_class(text, style, (int)prediction) : append_value(text, style, prediction);
  for (int i = 0; fits && i < style->listed; i++)
    fits = buffer_append(text, &style->separator, 1) && append_value(text, style, listed[i]);
  return fits && buffer_append(text, "\n", 1);
}

bool append_no_prediction(buffer *text, const prediction_style *style) {
  bool fits = true;
  for (int i = 0; fits && i <= style->listed; i++)
    fits = buffer_append(text, NO_PREDICTION, sizeof NO_PREDICTION - 1) &&
           buffer_append(text, i < style->listed ? &style->separator : "\n", 1);
  return fits;
}
