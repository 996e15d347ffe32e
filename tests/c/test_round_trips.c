/* Random data sets, matrices, vectors and cases, written in random styles, must read back to their bits. */
#include "data/model.h"
#include "datasets.h"
#include "files.h"
#include "io/data_file.h"
#include "io/number_type.h"
#include "io/vector_file.h"
#include "treadle/heat.h"
#include "treadle/matrix_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ONE_OF(...) one_of((const char *const[]){__VA_ARGS__, NULL})

enum { ROUNDS = 150, SIDE = 6, CELLS = SIDE * SIDE, NAME_BYTES = 64 };

static treadle_context *context;
static uint64_t state = 8;

static const char *one_of(const char *const *texts) {
  int count = 1;
  while (texts[count]) count++;
  return texts[random_below(&state, count)];
}

static const char *any_blanks(void) { return ONE_OF(" ", "\t", "  \t "); }

static double any_number(void) {
  switch (random_below(&state, 3)) {
  case 0: return 1 + random_below(&state, 2000);
  case 1: return random_double(&state, -8, 8);
  default: return random_double(&state, -1070, 1020);
  }
}

typedef struct {
  FILE *file;
  const char *line_end;
  char point;
} writer;

static writer start_file(void) {
  writer out = {fopen(write_text("file", ""), "a"), ONE_OF("\n", "\r\n", "\r"), '.'};
  CHECK(out.file);
  fputs(ONE_OF("", "\xEF\xBB\xBF"), out.file);
  return out;
}

static const char *finish_file(writer out) {
  CHECK(fclose(out.file) == 0);
  return "file";
}

static void end_line(writer out) {
  for (int count = random_below(&state, 4) ? 1 : 2; count > 0; count--) fputs(out.line_end, out.file);
}

static void write_number(writer out, const char *before, double number) {
  char text[NAME_BYTES];
  snprintf(text, sizeof text, ONE_OF("%.17g", "%+.17g", "%.16e", "%.25E"), number);
  char *point = strchr(text, '.');
  if (point) *point = out.point;
  fprintf(out.file, "%s%s", before, text);
}

/* Data sets */

typedef struct {
  int64_t start[SIDE + 1];
  int32_t column[CELLS];
  double value[CELLS], label[SIDE];
  row_block block;
} sample_rows;

/* Each label is new, as text labels are numbered. */
static void draw_rows(sample_rows *rows) {
  *rows = (sample_rows){.block = {.rows = SIDE, rows->start, rows->column, rows->value, rows->label}};
  for (int row = 0, entry = 0; row < SIDE; rows->start[++row] = entry) {
    rows->label[row] = row + 1;
    for (int column = 0; column < SIDE; column++)
      if (column == row || random_below(&state, 2)) rows->column[entry] = column, rows->value[entry++] = any_number();
  }
}

static treadle_dataset *check_rows(const char *path, const sample_rows *rows) {
  treadle_dataset *dataset = NULL;
  CHECK_OK(context, data_file_read(context, path, NULL, 1 + random_below(&state, 200), &dataset));
  check_dataset_holds(dataset, &rows->block);
  return dataset;
}

static void libsvm_in_any_style(void) {
  sample_rows rows;
  draw_rows(&rows);
  const int base = random_below(&state, 2);
  writer out = start_file();
  for (int row = 0; row < SIDE; row++, end_line(out)) {
    const int count = (int)(rows.start[row + 1] - rows.start[row]), turn = random_below(&state, count);
    write_number(out, ONE_OF("", " "), rows.label[row]);
    for (int i = 0; i < count; i++) {
      int64_t entry = rows.start[row] + (i + turn) % count;
      fprintf(out.file, "%s%d", any_blanks(), rows.column[entry] + base);
      write_number(out, ":", rows.value[entry]);
    }
    fputs(ONE_OF("", " ", " # 9:9"), out.file);
  }
  treadle_dataset_destroy(check_rows(finish_file(out), &rows));
}

/* A letter at each end, and between them whatever a format might trip on. */
static void draw_name(char name[NAME_BYTES], int row, const char *line_end) {
  char *end = name;
  *end++ = 'a';
  for (int count = random_below(&state, 6); count > 0; count--)
    end = stpcpy(end,
                 ONE_OF(",", ";", "\t", " ", "\"", "\\", "#", "1:1", "\xC3\xA9", strcmp(line_end, "\n") ? "-" : "\n"));
  sprintf(end, "%c", 'b' + row);
}

static void write_quoted(writer out, const char *name) {
  fputc('"', out.file);
  for (; *name; name++) fprintf(out.file, *name == '"' ? "\"%c" : "%c", *name);
  fputc('"', out.file);
}

static void check_model_keeps_names(const treadle_dataset *dataset, char names[SIDE][NAME_BYTES]) {
  treadle_model *model = NULL;
  CHECK_OK(context, model_create(context, model_kind_of_solver(TREADLE_L2R_LR), SIDE, SIDE, -1, &model));
  for (int i = 0; i < SIDE; i++) model->labels[i] = i + 1;
  CHECK_OK(context, schema_copy(context, &dataset->schema, &model->schema));
  CHECK_OK(context, treadle_model_write(context, model, "model"));
  treadle_model_destroy(model);
  CHECK_OK(context, treadle_model_read(context, "model", &model));
  for (int i = 0; i < SIDE; i++) CHECK(strcmp(treadle_model_class_name(model, i + 1), names[i]) == 0);
  treadle_model_destroy(model);
}

static void csv_in_any_style(void) {
  sample_rows rows;
  char names[SIDE][NAME_BYTES];
  draw_rows(&rows);
  const char *separator = ONE_OF(",", ", ", ";", "\t", " ");
  writer out = start_file();
  if (strchr(";\t", *separator)) out.point = *ONE_OF(".", ",");
  if (random_below(&state, 2)) {
    for (int column = 0; column <= SIDE; column++) fprintf(out.file, "%sx%d", column ? separator : "", column);
    end_line(out);
  }
  for (int row = 0, entry = 0; row < SIDE; row++, end_line(out)) {
    draw_name(names[row], row, out.line_end);
    write_quoted(out, names[row]);
    for (int column = 0; column < SIDE; column++)
      write_number(out, separator,
                   entry < rows.start[row + 1] && rows.column[entry] == column ? rows.value[entry++] : 0);
  }
  treadle_dataset *dataset = check_rows(finish_file(out), &rows);
  check_model_keeps_names(dataset, names);
  treadle_dataset_destroy(dataset);
}

/* Matrices and vectors */

static void check_matrix(const char *path, const double expected[CELLS]) {
  treadle_matrix_arrays arrays = TREADLE_MATRIX_ARRAYS_INIT;
  CHECK_OK(context, treadle_matrix_arrays_read(context, path, TREADLE_DOUBLE, &arrays));
  const int32_t *row_of = arrays.row_of, *column_of = arrays.column_of;
  const double *values = arrays.values;
  double cells[CELLS] = {0};
  for (int64_t i = 0; i < arrays.entries; i++) cells[row_of[i] + SIDE * column_of[i]] += values[i];
  for (int i = 0; i < CELLS; i++) CHECK((arrays.format == TREADLE_COO ? cells[i] : values[i]) == expected[i]);
  treadle_matrix_arrays_release(&arrays);
}

static void matrices_in_any_style(void) {
  static const char *const SYMMETRIES[] = {"skew-symmetric", "general", "symmetric"};
  const int mirror = random_below(&state, 3) - 1, is_array = random_below(&state, 2);
  writer out = start_file();
  fprintf(out.file, "%%%%MatrixMarket matrix %s real %s%s%d %d", is_array ? "array" : "coordinate",
          SYMMETRIES[mirror + 1], out.line_end, SIDE, SIDE);
  if (!is_array) fprintf(out.file, " %d", mirror ? SIDE * (SIDE + mirror) / 2 : CELLS);
  double cells[CELLS] = {0};
  for (int column = 0; column < SIDE; column++)
    for (int row = mirror ? column + (mirror < 0) : 0; row < SIDE; row++) {
      const double value = cells[row + SIDE * column] = any_number();
      if (mirror) cells[column + SIDE * row] = mirror * value;
      end_line(out);
      if (!is_array) fprintf(out.file, "%d%s%d", row + 1, any_blanks(), column + 1);
      write_number(out, any_blanks(), value);
    }
  check_matrix(finish_file(out), cells);
}

static void vectors_in_every_format(void) {
  const treadle_number_type type = random_below(&state, 2) ? TREADLE_FLOAT : TREADLE_DOUBLE;
  const char *path = ONE_OF("x.txt", "x.csv", "x.npy");
  double room[CELLS];
  host_vector written = {type, 1 + random_below(&state, SIDE), 1 + random_below(&state, SIDE), room}, read;
  const int64_t count = written.length * written.columns;
  for (int64_t i = 0; i < count; i++)
    store_number(type, room, i, type == TREADLE_FLOAT ? random_double(&state, -148, 126) : any_number());
  CHECK_OK(context, vector_file_write(context, path, &written));
  CHECK_OK(context, vector_file_read(context, path, type, &read));
  CHECK(read.type == type && read.length == written.length && read.columns == written.columns);
  CHECK(memcmp(read.numbers, room, (size_t)count * stored_bytes(type)) == 0);
  free(read.numbers);
}

/* Cases */

static void cases_in_any_style(void) {
  const char *const settings[][2] = {{"size", ONE_OF("1", "2*pi, 0.5")},
                                     {"initial", ONE_OF("-20", "a = x^2; if(a == 1, 2, a)")},
                                     {"xmin", ONE_OF("fixed:1e3", "flux:t + convection:8:20")},
                                     {"hold", "x <= 0.1 : 100"},
                                     {"checkpoint", ONE_OF("run", "my runs/a=1.checkpoint")}};
  enum { COUNT = sizeof settings / sizeof *settings };
  const int turn = random_below(&state, COUNT);
  writer out = start_file();
  for (int i = 0; i < COUNT; i++, end_line(out)) {
    const char *const *setting = settings[(i + turn) % COUNT], *quote = ONE_OF("", "'", "\"");
    fprintf(out.file, "%s%s%s", ONE_OF("", "\t"), setting[0], ONE_OF("=", " = ", "\t=\xC2\xA0"));
    fprintf(out.file, "%s%s%s%s", quote, setting[1], quote, ONE_OF("", " ", "# it's = 1"));
  }
  treadle_heat_case *problem = NULL;
  CHECK_OK(context, treadle_heat_case_create(context, &problem));
  CHECK_OK(context, treadle_heat_case_read(context, problem, finish_file(out)));
  for (int i = 0; i < COUNT; i++) {
    const char *const *setting = settings[(i + turn) % COUNT], *key = NULL, *value = NULL;
    CHECK(treadle_heat_case_setting(problem, i, &key, &value, NULL));
    CHECK(strcmp(key, setting[0]) == 0 && strcmp(value, setting[1]) == 0);
  }
  treadle_heat_case_destroy(problem);
}

static void run_rounds(const char *name, void (*round)(void)) {
  check_run(name, round);
  for (int i = 1; i < ROUNDS; i++) round();
}

#define RUN_ROUNDS(round) run_rounds(#round, round)

int main(void) {
  enter_scratch_folder();
  context = cpu_context(1);
  RUN_ROUNDS(matrices_in_any_style);
  RUN_ROUNDS(vectors_in_every_format);
  RUN_ROUNDS(cases_in_any_style);
  RUN_ROUNDS(libsvm_in_any_style);
  RUN_ROUNDS(csv_in_any_style);
  treadle_context_destroy(context);
  return 0;
}
