/* The file is a magic line, the version, a header, its digest, the cells' values, and their digest. The header has a
 * digest of its own so that a damaged size is never allocated. */
#include "io/checkpoint.h"

#include "base/memory.h"
#include "io/binary_file.h"
#include "io/output_file.h"

#include <stdlib.h>

static const char MAGIC[] = "Treadle heat run";
static const int64_t VERSION = 1;

/* As it lies in the file, so it may change only with the version. */
typedef struct {
  int64_t dimensions, cells[AXES];
  double lengths[AXES];
  int64_t item_bytes;
  double offset;
  digest body_digest;
  int64_t is_implicit, steps, iterations, steps_from_origin;
  double time, origin, dt, next_dt, scale, initial_energy;
  double face_heats[FACES], source_heat, held_heat;
} stored_header;

_Static_assert(sizeof(stored_header) == 248, "the header has no padding");

static stored_header pack(const heat_progress *progress, const field *temperatures) {
  stored_header header = {
      .dimensions = temperatures->grid.dimensions,
      .item_bytes = (int64_t)field_item_bytes(temperatures),
      .offset = temperatures->offset,
      .body_digest = progress->body_digest,
      .is_implicit = progress->is_implicit,
      .steps = progress->steps,
      .iterations = progress->iterations,
      .steps_from_origin = progress->steps_from_origin,
      .time = progress->time,
      .origin = progress->origin,
      .dt = progress->dt,
      .next_dt = progress->next_dt,
      .scale = progress->scale,
      .initial_energy = progress->initial_energy,
      .source_heat = progress->ledger.source,
      .held_heat = progress->ledger.held,
  };
  memcpy(header.cells, temperatures->grid.cells, sizeof header.cells);
  memcpy(header.lengths, temperatures->grid.lengths, sizeof header.lengths);
  memcpy(header.face_heats, progress->ledger.faces, sizeof header.face_heats);
  return header;
}

static void unpack(const stored_header *header, heat_progress *progress, field *temperatures) {
  *progress = (heat_progress){
      .body_digest = header->body_digest,
      .is_implicit = header->is_implicit,
      .steps = header->steps,
      .iterations = header->iterations,
      .steps_from_origin = header->steps_from_origin,
      .time = header->time,
      .origin = header->origin,
      .dt = header->dt,
      .next_dt = header->next_dt,
      .scale = header->scale,
      .initial_energy = header->initial_energy,
      .ledger = {.source = header->source_heat, .held = header->held_heat},
  };
  *temperatures = (field){
      .grid.dimensions = (int)header->dimensions,
      .is_float = header->item_bytes == sizeof(float),
      .offset = header->offset,
  };
  memcpy(temperatures->grid.cells, header->cells, sizeof header->cells);
  memcpy(temperatures->grid.lengths, header->lengths, sizeof header->lengths);
  memcpy(progress->ledger.faces, header->face_heats, sizeof header->face_heats);
}

static digest digest_of(const void *bytes, size_t count) {
  digester running = digest_start();
  digest_add(&running, bytes, count);
  return digest_finish(&running);
}

static size_t value_bytes(const field *f) { return (size_t)mesh_cells(&f->grid) * field_item_bytes(f); }

static treadle_status write_sealed(output_file *output, const void *bytes, size_t count) {
  digest seal = digest_of(bytes, count);
  TRY(output_write(output, bytes, (int64_t)count));
  return output_write(output, (const char *)seal.bytes, sizeof seal);
}

static treadle_status read_sealed(input_file *file, void *bytes, size_t count) {
  digest seal;
  TRY(binary_read(file, bytes, count));
  TRY(binary_read(file, &seal, sizeof seal));
  digest found = digest_of(bytes, count);
  if (memcmp(found.bytes, seal.bytes, sizeof seal) == 0) return TREADLE_OK;
  return REFUSE_FILE(file, "%s", "the checkpoint is damaged: its checksum is wrong");
}

static treadle_status write_parts(output_file *output, const heat_progress *progress, const field *temperatures) {
  stored_header header = pack(progress, temperatures);
  TRY(output_write(output, MAGIC, sizeof MAGIC - 1));
  TRY(output_write(output, (const char *)&VERSION, sizeof VERSION));
  TRY(write_sealed(output, &header, sizeof header));
  return write_sealed(output, temperatures->values, value_bytes(temperatures));
}

/* It reports no progress, since it is what a cancelled run does last. */
treadle_status checkpoint_write(treadle_context *context, const char *path, const heat_progress *progress,
                                const field *temperatures) {
  output_file output;
  TRY(output_open(context, path, &output));
  return output_finish(&output, write_parts(&output, progress, temperatures));
}

static bool describes_a_field(const stored_header *header) {
  int64_t bytes = header->item_bytes;
  if (header->dimensions < 1 || header->dimensions > AXES || (bytes != 4 && bytes != 8)) return false;
  for (int axis = 0; axis < AXES; axis++)
    if (header->cells[axis] < 1 || __builtin_mul_overflow(bytes, header->cells[axis], &bytes)) return false;
  return true;
}

static treadle_status read_parts(input_file *file, heat_progress *progress, field *temperatures) {
  int64_t version = 0;
  stored_header header;
  TRY(binary_expect(file, MAGIC, "a checkpoint of a heat run"));
  TRY(binary_read(file, &version, sizeof version));
  if (version != VERSION)
    return REFUSE_FILE(file, "the checkpoint has version %" PRId64 ", and this Treadle reads only version %" PRId64,
                       version, VERSION);
  TRY(read_sealed(file, &header, sizeof header));
  if (!describes_a_field(&header)) return REFUSE_FILE(file, "%s", "the checkpoint is damaged: its grid is not valid");
  unpack(&header, progress, temperatures);
  temperatures->values = allocate(mesh_cells(&temperatures->grid), field_item_bytes(temperatures));
  if (!temperatures->values)
    return FAIL(file->context, TREADLE_ERROR_MEMORY, "%s: out of memory for its %" PRId64 " cells", file->name,
                mesh_cells(&temperatures->grid));
  TRY(read_sealed(file, temperatures->values, value_bytes(temperatures)));
  return binary_skip_rest(file, NULL);
}

treadle_status checkpoint_read(treadle_context *context, const char *path, heat_progress *progress,
                               field *temperatures) {
  input_file file;
  field stored = {0};
  treadle_status status = input_open_any(context, path, &file);
  if (status == TREADLE_OK) status = read_parts(&file, progress, &stored);
  status = input_finish(&file, status);
  if (status == TREADLE_OK)
    *temperatures = stored;
  else
    free(stored.values);
  return status;
}
