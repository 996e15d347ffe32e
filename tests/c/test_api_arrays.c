/* Data sets over the caller's arrays, and models from the caller's numbers. */
#include "files.h"
#include "treadle/treadle.h"

#include <math.h>

enum { ROWS = 3, COLUMNS = 4, ENTRIES = 5, STRIDE = 5 };

static const double LABELS[ROWS] = {1, -1, 1}, CELLS[ROWS][COLUMNS] = {{1, 0, 2, 0}, {0, 0, 0, 0}, {3, 4, 0, 5}};

#define ARRAYS(...)                                                                                                    \
  { .size = sizeof(treadle_matrix_arrays), .rows = ROWS, .columns = COLUMNS, __VA_ARGS__ }

static const treadle_matrix_arrays FORMS[] = {
    ARRAYS(.type = TREADLE_DOUBLE, .entries = ENTRIES, .start = (const int32_t[]){0, 2, 2, 5},
           .column_of = (const int32_t[]){0, 2, 0, 1, 3}, .values = (const double[]){1, 2, 3, 4, 5}),
    ARRAYS(.start_type = TREADLE_INT64, .entries = ENTRIES + 1, .start = (const int64_t[]){0, 2, 2, 6},
           .column_of = (const int32_t[]){2, 0, 3, 1, 0, 3}, .values = (const float[]){2, 1, 6, 4, 3, -1}),
    ARRAYS(.format = TREADLE_CSC, .index_type = TREADLE_INT64, .entries = ENTRIES,
           .start = (const int32_t[]){0, 2, 3, 4, 5}, .row_of = (const int64_t[]){2, 0, 2, 0, 2},
           .values = (const float[]){3, 1, 4, 2, 5}),
    ARRAYS(.format = TREADLE_COO, .entries = ENTRIES, .row_of = (const int32_t[]){2, 0, 2, 0, 2},
           .column_of = (const int32_t[]){3, 2, 1, 0, 0}, .values = (const float[]){5, 2, 4, 1, 3}),
    ARRAYS(.format = TREADLE_DENSE_ROWS, .type = TREADLE_DOUBLE, .values = CELLS),
    ARRAYS(.format = TREADLE_DENSE_COLUMNS, .stride = STRIDE,
           .values = (const float[]){1, 0, 3, NAN, NAN, 0, 0, 4, NAN, NAN, 2, 0, 0, NAN, NAN, 0, 0, 5}),
};

static treadle_context *context;

static void check_holds_the_cells(const treadle_dataset *dataset) {
  int64_t start[ROWS + 1], groups[ROWS];
  int32_t column[ROWS * COLUMNS];
  double value[ROWS * COLUMNS], labels[ROWS];
  CHECK_EQUAL(treadle_dataset_columns(dataset), COLUMNS);
  CHECK_OK(context, treadle_dataset_to_csr(context, dataset, start, column, value, labels, groups));
  for (int i = 0; i < ROWS; i++) {
    double row[COLUMNS] = {0};
    for (int64_t k = start[i]; k < start[i + 1]; k++) {
      CHECK(k == start[i] || column[k] > column[k - 1]);
      row[column[k]] = value[k];
    }
    for (int j = 0; j < COLUMNS; j++) CHECK_CLOSE(row[j], CELLS[i][j], 0);
    CHECK_CLOSE(labels[i], LABELS[i], 0);
    CHECK_EQUAL(groups[i], treadle_dataset_has_groups(dataset) ? 7 + i : 0);
  }
}

static void every_form_gives_the_same_rows(void) {
  for (size_t form = 0; form < sizeof FORMS / sizeof *FORMS; form++) {
    treadle_dataset *dataset = NULL;
    const int64_t *groups = form % 2 ? (const int64_t[]){7, 8, 9} : NULL;
    CHECK_OK(context, treadle_dataset_from_arrays(context, &FORMS[form], LABELS, groups, &dataset));
    CHECK_EQUAL(treadle_dataset_has_groups(dataset), groups != NULL);
    check_holds_the_cells(dataset);
    treadle_dataset_destroy(dataset);
  }
}

static void check_data_refused(const treadle_matrix_arrays *arrays, const double *labels, const char *cause) {
  treadle_dataset *dataset = NULL;
  CHECK(treadle_dataset_from_arrays(context, arrays, labels, NULL, &dataset) != TREADLE_OK && !dataset);
  CHECK_CONTAINS(treadle_context_message(context), cause);
}

static void bad_arrays_are_refused(void) {
  treadle_matrix_arrays arrays = FORMS[0];
  check_data_refused(&arrays, NULL, "labels is NULL");
  check_data_refused(&arrays, (const double[]){1, NAN, 1}, "row 2");
  arrays.values = (const double[]){1, 2, 3, INFINITY, 5};
  check_data_refused(&arrays, LABELS, "row 3");
  arrays = FORMS[0];
  arrays.column_of = (const int32_t[]){0, 2, 0, 1, COLUMNS};
  check_data_refused(&arrays, LABELS, "column");
}

static treadle_status assemble(const treadle_model_parts *parts, treadle_model **model) {
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.solver = TREADLE_L2R_LR;
  options.bias = 2;
  return treadle_model_assemble(context, &options, parts, model);
}

static const double WEIGHTS[] = {0.5, -0.25, 4};
static const treadle_model_parts PARTS = {sizeof PARTS, 2, WEIGHTS, 2, (const int[]){7, -3}, NULL, 0};

static void an_assembled_model_holds_its_parts(void) {
  treadle_model *model = NULL;
  treadle_model_parts parts = PARTS;
  CHECK_OK(context, assemble(&parts, &model));
  CHECK_EQUAL(treadle_model_solver(model), TREADLE_L2R_LR);
  CHECK_EQUAL(treadle_model_labels(model)[1], -3);
  for (int j = 0; j < 3; j++) CHECK_CLOSE(treadle_model_weights(model)[j], WEIGHTS[j], 0);
  treadle_model_destroy(model);

  parts.class_names = (const char *const[]){"oak", "ash"};
  CHECK_OK(context, assemble(&parts, &model));
  CHECK_CONTAINS(treadle_model_class_name(model, treadle_model_labels(model)[1]), "ash");
  treadle_model_destroy(model);
}

static void bad_parts_are_refused(void) {
  const struct {
    treadle_model_parts parts;
    const char *cause;
  } cases[] = {
      {{sizeof PARTS, -1, WEIGHTS, 2, PARTS.labels, NULL, 0}, "-1 features"},
      {{sizeof PARTS, 2, NULL, 2, PARTS.labels, NULL, 0}, "weights are NULL"},
      {{sizeof PARTS, 2, (const double[]){0, NAN, 0}, 2, PARTS.labels, NULL, 0}, "weight 2 is not finite"},
      {{sizeof PARTS, 2, WEIGHTS, 0, PARTS.labels, NULL, 0}, "0 classes"},
      {{sizeof PARTS, 2, WEIGHTS, 2, NULL, NULL, 0}, "no labels or names"},
      {{sizeof PARTS, 2, WEIGHTS, 2, (const int[]){4, 4}, NULL, 0}, "classes 1 and 2 are the same"},
      {{sizeof PARTS, 2, WEIGHTS, 2, NULL, (const char *const[]){"a", ""}, 0}, "class 2 has an empty name"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    treadle_model *model = NULL;
    CHECK_STATUS(context, assemble(&cases[i].parts, &model), TREADLE_ERROR_ARGUMENT);
    CHECK_CONTAINS(treadle_context_message(context), cases[i].cause);
    CHECK(!model);
  }
}

int main(void) {
  context = cpu_context(2);
  RUN(every_form_gives_the_same_rows);
  RUN(bad_arrays_are_refused);
  RUN(an_assembled_model_holds_its_parts);
  RUN(bad_parts_are_refused);
  treadle_context_destroy(context);
  return 0;
}
