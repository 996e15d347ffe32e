#include "backend/cuda/compiler.h"

#include "backend/cuda/embedded.h"
#include "backend/cuda/nvrtc.h"
#include "base/memory.h"
#include "formula/emit.h"
#include "io/disk_cache.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_OPTIONS = MOST_DEFINES + 4, LINE_BYTES = 128, MOST_ARCHITECTURES = 256 };

/* The name under which formula.cuh includes the formula. */
static const char EMITTED_NAME[] = "emitted_formula";

/* All that NVRTC is given, but for the embedded files and the target. */
typedef struct {
  char root[LINE_BYTES], *emitted;
  char options[MOST_OPTIONS][LINE_BYTES];
  int option_count;
} compilation;

static int define_count(const kernel_source *source) {
  int count = 0;
  while (count < MOST_DEFINES && source->defines[count].name) count++;
  return count;
}

void kernel_source_add_to_digest(const kernel_source *source, digester *running) {
  const int shape[] = {source->fuses, define_count(source)};
  digest_add(running, shape, sizeof shape);
  digest_add_text(running, source->file);
  for (int i = 0; i < define_count(source); i++) {
    digest_add_text(running, source->defines[i].name);
    digest_add(running, &source->defines[i].value, sizeof source->defines[i].value);
  }
  formula_add_to_digest(source->f, running);
}

static char *next_option(compilation *unit) { return unit->options[unit->option_count++]; }

static compilation describe(const kernel_source *source) {
  compilation unit = {.emitted = formula_emit(source->f)};
  snprintf(unit.root, LINE_BYTES, "#include \"" KERNEL_FOLDER "%s\"\n", source->file);
  snprintf(next_option(&unit), LINE_BYTES, "--std=c++17");
  snprintf(next_option(&unit), LINE_BYTES, "--device-as-default-execution-space"); /* for plain C */
  snprintf(next_option(&unit), LINE_BYTES, "--fmad=%s", source->fuses ? "true" : "false");
  for (int i = 0; i < define_count(source); i++)
    snprintf(next_option(&unit), LINE_BYTES, "-D%s=%d", source->defines[i].name, source->defines[i].value);
  return unit;
}

/* The toolkit's version stands in for NVRTC's, which cannot be had without loading it. */
static digest key_of(const compilation *unit, int architecture) {
  const int versions[] = {CUDART_VERSION, architecture, unit->option_count};
  digester running = digest_start();
  digest_add(&running, versions, sizeof versions);
  digest_add_text(&running, unit->root);
  digest_add_text(&running, unit->emitted);
  for (int i = 0; i < unit->option_count; i++) digest_add_text(&running, unit->options[i]);
  for (int i = 0; i < EMBEDDED_FILE_COUNT; i++) {
    digest_add_text(&running, EMBEDDED_FILES[i].name);
    digest_add_text(&running, EMBEDDED_FILES[i].text);
  }
  return digest_finish(&running);
}

/* The newest that the compiler knows and the card can run; if there is none, the card's own, for NVRTC to refuse. */
static int nearest_architecture(const nvrtc *compiler, int architecture) {
  int count = 0, known[MOST_ARCHITECTURES], nearest = architecture;
  if (compiler->count_architectures(&count) || count > MOST_ARCHITECTURES || compiler->list_architectures(known))
    return architecture;
  for (int i = 0; i < count && known[i] <= architecture; i++) nearest = known[i];
  return nearest;
}

static treadle_status create_program(treadle_context *context, const nvrtc *compiler, const compilation *unit,
                                     nvrtc_program **program) {
  int count = EMBEDDED_FILE_COUNT + 1;
  const char **names = allocate(2 * count, sizeof *names);
  if (!names) return OUT_OF_MEMORY(context);
  const char **texts = names + count;
  for (int i = 0; i < EMBEDDED_FILE_COUNT; i++) names[i] = EMBEDDED_FILES[i].name, texts[i] = EMBEDDED_FILES[i].text;
  names[count - 1] = EMITTED_NAME, texts[count - 1] = unit->emitted;
  int result = compiler->create(program, unit->root, "treadle.cu", count, texts, names);
  free(names);
  return result ? FAIL(context, TREADLE_ERROR_DEVICE, "NVRTC failed: %s", compiler->describe(result)) : TREADLE_OK;
}

static kernel_image take_output(nvrtc_program *program, nvrtc_output output) {
  kernel_image taken = {NULL, 0};
  if (output.size(program, &taken.bytes) == 0) taken.code = allocate_zeroed((int64_t)taken.bytes + 1, 1);
  if (taken.code && output.copy(program, taken.code) == 0) return taken;
  free(taken.code);
  return (kernel_image){NULL, 0};
}

static treadle_status run_nvrtc(treadle_context *context, compilation *unit, int architecture, kernel_image *image) {
  nvrtc compiler;
  nvrtc_program *program = NULL;
  TRY(nvrtc_load(context, &compiler));
  TRY(create_program(context, &compiler, unit, &program));

  int target = nearest_architecture(&compiler, architecture);
  snprintf(next_option(unit), LINE_BYTES, "--gpu-architecture=%s_%d", target == architecture ? "sm" : "compute",
           target);
  const char *options[MOST_OPTIONS];
  for (int i = 0; i < unit->option_count; i++) options[i] = unit->options[i];
  int result = compiler.compile(program, unit->option_count, options);

  treadle_status status = TREADLE_OK;
  if (result) {
    char *log = take_output(program, compiler.log).code;
    status = FAIL(context, TREADLE_ERROR_DEVICE, "cannot compile the formula for the GPU: %s",
                  log && *log ? log : compiler.describe(result));
    free(log);
  } else {
    *image = take_output(program, target == architecture ? compiler.cubin : compiler.ptx);
    if (!image->code) status = OUT_OF_MEMORY(context);
  }
  compiler.destroy(&program);
  return status;
}

treadle_status kernel_compile(treadle_context *context, const kernel_source *source, int architecture, bool may_reuse,
                              kernel_image *image) {
  *image = (kernel_image){NULL, 0};
  compilation unit = describe(source);
  if (!unit.emitted) return OUT_OF_MEMORY(context);
  digest key = key_of(&unit, architecture);
  treadle_status status = TREADLE_OK;
  if (may_reuse) image->code = cache_read(&key, &image->bytes);
  if (!image->code) {
    status = run_nvrtc(context, &unit, architecture, image);
    if (status == TREADLE_OK) cache_write(&key, image->code, image->bytes);
  }
  free(unit.emitted);
  return status;
}
