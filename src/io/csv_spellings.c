#include "io/csv_spellings.h"

#include "base/error.h"

enum { MOST_COMPARED = 1000 }; /* more than people type by hand; among codes, case often matters */

/* In lower case, and without a closing full stop. Returns the length. */
static int64_t fold(const char *name, char *folded) {
  int64_t length = 0;
  for (; *name; name++) folded[length++] = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
  return length - (length > 0 && folded[length - 1] == '.');
}

static treadle_status check_names(const input_file *input, const csv_plan *plan, int64_t column,
                                  const name_list *names) {
  name_list seen = {0};
  int64_t first = 0;
  for (int64_t i = 0; names->count <= MOST_COMPARED && i < names->count && first >= 0; i++) {
    char folded[MOST_NAME_BYTES];
    first = names_include(&seen, folded, fold(names_at(names, i), folded));
    if (first < 0 || first == i) continue;
    notify(input->context, TREADLE_WARNING, "%s: %s has both %s and %s, which count as different", input->name,
           csv_column_title(&plan->head, column).text, quote_text(names_at(names, first)).text,
           quote_text(names_at(names, i)).text);
    break;
  }
  names_release(&seen);
  return first < 0 ? OUT_OF_MEMORY(input->context) : TREADLE_OK;
}

treadle_status csv_warn_of_spellings(const input_file *input, const csv_plan *plan) {
  const data_schema *schema = plan->schema;
  for (int64_t column = 0; column < schema->column_count; column++)
    TRY(check_names(input, plan, column,
                    column == plan->label_column ? &schema->classes : &schema->columns[column].values));
  return TREADLE_OK;
}
