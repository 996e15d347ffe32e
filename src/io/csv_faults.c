#include "io/csv_faults.h"

#include "io/cell_values.h"
#include "io/digits.h"

#include <inttypes.h>

bool refuse_missing_cell(const csv_plan *plan, int64_t column, token cell, piece_outcome *outcome) {
  const char *help = column == plan->label_column ? "it is the label, and --missing drop leaves out such rows"
                                                  : "--missing zero, mean or drop says what to do with such cells";
  const char *when = plan->is_training ? "" : ", if the model is trained with it";
  const column_title title = csv_column_title(&plan->head, column);
  outcome->remedy.missing = column == plan->label_column ? TREADLE_MISSING_DROP : TREADLE_MISSING_MEAN;
  if (token_is_empty(cell)) return refuse_line(outcome, "%s is empty: %s%s", title.text, help, when);
  return refuse_line(outcome, "%s is missing (%s): %s%s", title.text, quote(cell).text, help, when);
}

/* Digits, with nothing but the marks that countries put between them. */
static bool has_only_marks(token cell) {
  for (const char *at = cell.begin + (*cell.begin == '-'); at < cell.end; at++)
    if (!is_digit(*at) && !strchr(".,' \xC2\xA0\xE2\x80\xAF", *at)) return false;
  return is_digit(cell.begin[*cell.begin == '-']) && cell.end - cell.begin > 4 &&
         (token_find(cell, ',') || !is_digit(cell.end[-4]));
}

static const char *help_for_text(const csv_plan *plan, int64_t column) {
  if (!plan->is_training) return "the training data had numbers there";
  if (column == plan->label_column)
    return "the labels above it are numbers. Mend it, or choose another column with --label, or name this one in "
           "--categorical to make every label a class";
  return "name the column in --categorical, --ignore or --label";
}

bool refuse_number_cell(const csv_plan *plan, int64_t column, token cell, piece_outcome *outcome) {
  const column_title title = csv_column_title(&plan->head, column);
  const quotation text = quote(cell);
  if (is_any_number(cell) && number_fault(cell))
    return refuse_line(outcome, "%s: %s %s", title.text, text.text, number_fault(cell));
  if (kind_of_cell(cell) == CELL_NUMBER)
    return refuse_line(outcome,
                       "%s: %s has a %s, but this file's numbers have a decimal %s: keep to one mark, with no "
                       "thousands separators",
                       title.text, text.text, plan->decimal_mark == ',' ? "point" : "comma",
                       plan->decimal_mark == ',' ? "comma" : "point");
  if (has_only_marks(cell))
    return refuse_line(outcome, "%s is not a number: %s; remove any thousands separators", title.text, text.text);
  if (column != plan->label_column) outcome->remedy.text_column = column + 1;
  return refuse_line(outcome, "%s is not a number: %s; %s", title.text, text.text, help_for_text(plan, column));
}

bool refuse_number_among_classes(const csv_plan *plan, token cell, piece_outcome *outcome) {
  return refuse_line(outcome,
                     "%s: the label %s is a number, but the first is %s. Mend that, or choose another column "
                     "with --label, or name this one in --categorical to make every label a class",
                     csv_column_title(&plan->head, plan->label_column).text, quote(cell).text,
                     quote(csv_first_value(&plan->head, plan->label_column)).text);
}

bool refuse_ragged_row(const csv_plan *plan, int64_t cells, piece_outcome *outcome) {
  const csv_head *head = &plan->head;
  const bool may_be_split = cells > head->columns && head->sample.separator == ',';
  return refuse_line(outcome, "it has %" PRId64 " cell%s, but line %" PRId64 " has %" PRId64 "%s", cells,
                     cells == 1 ? "" : "s", head->first_line, head->columns,
                     may_be_split ? ": a cell with a comma in it needs quotes"
                                  : ": if it is not a row, start it with \"# \"");
}
