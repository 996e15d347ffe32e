/* Compiles every file of formula_kernels/, which needs NVRTC but no card. */
#include "backend/cuda/compiler.h"
#include "backend/cuda/embedded.h"
#include "backend/cuda/nvrtc.h"
#include "backend/cuda/own_sweep.h"
#include "formula/emit.h"
#include "formula/graph.h"
#include "formulas.h"
#include "train/own_loss.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FUTURE_CARD = 9990 }; /* for which the compiler can only give PTX */

static treadle_context *context;

/* The sum of every operation, on x, its square and a function of the parameter. */
static formula *every_operation(void) {
  graph *g = calloc(1, sizeof *g);
  CHECK(g);
  int x = graph_input(g, LEAF_VARIABLE, 0);
  int inputs[] = {x, graph_unary(g, OPERATION_SQUARE, x),
                  graph_unary(g, OPERATION_EXP, graph_input(g, LEAF_PARAMETER, 0))};
  int sum = graph_constant(g, 0.1);
  for (int kind = 0; kind < OPERATION_COUNT; kind++)
    sum = graph_binary(g, OPERATION_ADD, sum, graph_apply(g, (operation)kind, inputs));
  formula *f = NULL;
  CHECK_OK(context, graph_finish(context, g, sum, &f));
  free(g);
  return f;
}

static formula *parse(const char *text) {
  formula *f = NULL;
  CHECK_OK(context, formula_parse(context, text, &USUAL_NAMES, &f));
  return f;
}

static void check_compiles(const kernel_source *source, int architecture) {
  kernel_image image;
  CHECK_OK(context, kernel_compile(context, source, architecture, true, &image));
  CHECK(image.bytes > SELFMAG && memcmp(image.code, ELFMAG, SELFMAG) == 0);
  free(image.code);
}

/* `line` holds NAME=VALUE pairs, and perhaps the end of a comment. */
static void compile_sample(const char *file, const formula *f, const char *line) {
  char words[256], *rest = NULL;
  snprintf(words, sizeof words, "%.*s", (int)strcspn(line, "*\n"), line);
  printf("  %s %s\n", file, words);
  kernel_source source = {.file = file, .f = f};
  kernel_define *define = source.defines;
  for (char *name = strtok_r(words, " =", &rest); name; name = strtok_r(NULL, " =", &rest)) {
    const char *value = strtok_r(NULL, " ", &rest);
    CHECK(value && define < source.defines + MOST_DEFINES);
    *define++ = (kernel_define){name, (int)strtol(value, NULL, 10)};
  }
  check_compiles(&source, 90);
  check_compiles(&source, 75);
}

static void every_file_compiles(void) {
  static const char MARK[] = "* Sample defines:";
  formula *f = parse("x*p+1");
  int files = 0;
  for (const embedded_file *file = EMBEDDED_FILES; file < EMBEDDED_FILES + EMBEDDED_FILE_COUNT; file++) {
    if (strncmp(file->name, KERNEL_FOLDER, strlen(KERNEL_FOLDER)) != 0) continue;
    const char *name = file->name + strlen(KERNEL_FOLDER), *sample = strstr(file->text, MARK);
    if (!sample) compile_sample(name, f, "");
    for (; sample; sample = strstr(sample + 1, MARK)) compile_sample(name, f, sample + strlen(MARK));
    files++;
  }
  CHECK(files >= 2);
  formula_destroy(f);
}

static kernel_source values_of(const formula *f) { return (kernel_source){"values.cuh", f, {{"VARIABLES", 2}}, false}; }

static void every_value_compiles(void) {
  formula *f = every_operation();
  kernel_source source = values_of(f);
  check_compiles(&source, 90);
  formula_destroy(f);
}

/* Only as far as PTX, which finds any fault in our source. Assembling so much takes far longer. */
static void every_outline_compiles(void) {
  formula *f = every_operation();
  kernel_source source = {"rows.cuh", f, {{"WARPS", 4}}, false};
  kernel_image image;
  CHECK_OK(context, kernel_compile(context, &source, FUTURE_CARD, true, &image));
  CHECK_CONTAINS(image.code, ".entry settle_rows");
  free(image.code);
  formula_destroy(f);
}

static void a_loss_compiles_with_its_derivatives(void) {
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.loss = TREADLE_LOSS_FORMULA;
  options.formula = "log(1 + exp(-y*f))";
  own_loss *loss = NULL;
  CHECK_OK(context, own_loss_create(context, &options, &loss));
  for (loss_depth depth = TO_SLOPE; depth < LOSS_DEPTHS; depth++) {
    kernel_source source = own_sweep_source(loss, depth);
    check_compiles(&source, 90);
  }
  own_loss_destroy(loss);
}

static void leaves_and_odd_constants_compile(void) {
  const char *const texts[] = {"x", "p", "-0", "sin(p)", "if(x, 0/0, -inf)"};
  for (int i = 0; i < COUNT(texts); i++) {
    formula *f = parse(texts[i]);
    kernel_source source = values_of(f);
    check_compiles(&source, 90);
    formula_destroy(f);
  }
}

static void the_source_has_exact_constants_and_no_names(void) {
  formula *f = parse("secret = 0.1*x; secret/(-0)");
  char *text = formula_emit(f);
  CHECK(text && !strstr(text, "secret"));
  CHECK_CONTAINS(text, "0x3fb999999999999a");
  CHECK_CONTAINS(text, "0x8000000000000000");
  free(text);
  formula_destroy(f);
}

static void an_unknown_card_gets_ptx(void) {
  formula *f = parse("x*y");
  kernel_source source = values_of(f);
  kernel_image image;
  CHECK_OK(context, kernel_compile(context, &source, FUTURE_CARD, true, &image));
  CHECK_CONTAINS(image.code, ".entry evaluate");
  free(image.code);
  CHECK_STATUS(context, kernel_compile(context, &source, 10, true, &image), TREADLE_ERROR_DEVICE);
  source.defines[0].name = NULL;
  CHECK_STATUS(context, kernel_compile(context, &source, 90, true, &image), TREADLE_ERROR_DEVICE);
  CHECK_CONTAINS(treadle_context_message(context), "VARIABLES");
  formula_destroy(f);
}

static bool have_one_name(const kernel_source *a, const kernel_source *b) {
  digester first = digest_start(), second = digest_start();
  kernel_source_add_to_digest(a, &first);
  kernel_source_add_to_digest(b, &second);
  return memcmp(digest_finish(&first).bytes, digest_finish(&second).bytes, sizeof(digest)) == 0;
}

static void only_the_same_source_is_reused_without_nvrtc(void) {
  formula *f = parse("x+0.1"), *same = parse("a = x; a + 1/10"), *near = parse("x+0.10000000000000002");
  kernel_source source = values_of(f), again = values_of(same);
  kernel_source others[] = {values_of(near), source, source, source};
  others[1].fuses = true, others[2].defines[0].value = 3, others[3].file = "formula.cuh";
  kernel_image image;
  enter_scratch_folder();
  CHECK(setenv("TREADLE_CACHE_DIR", ".", 1) == 0);
  check_compiles(&source, 90);

  CHECK(setenv("TREADLE_NVRTC", "./absent.so", 1) == 0);
  check_compiles(&again, 90);
  CHECK(have_one_name(&source, &again));
  for (int i = 0; i < COUNT(others); i++) {
    CHECK(!have_one_name(&source, &others[i]));
    CHECK_STATUS(context, kernel_compile(context, &others[i], 90, true, &image), TREADLE_ERROR_DEVICE);
  }
  CHECK_STATUS(context, kernel_compile(context, &source, 75, true, &image), TREADLE_ERROR_DEVICE);
  CHECK_STATUS(context, kernel_compile(context, &source, 90, false, &image), TREADLE_ERROR_DEVICE);
  CHECK_CONTAINS(treadle_context_message(context), "absent.so");
  formula_destroy(f), formula_destroy(same), formula_destroy(near);
}

int main(void) {
  nvrtc compiler;
  context = cpu_context(1);
  if (nvrtc_load(context, &compiler) != TREADLE_OK) check_skip(treadle_context_message(context));
  RUN(the_source_has_exact_constants_and_no_names);
  RUN(leaves_and_odd_constants_compile);
  RUN(an_unknown_card_gets_ptx);
  RUN(every_file_compiles);
  RUN(every_value_compiles);
  RUN(a_loss_compiles_with_its_derivatives);
  RUN(every_outline_compiles);
  RUN(only_the_same_source_is_reused_without_nvrtc);
  treadle_context_destroy(context);
  return 0;
}
