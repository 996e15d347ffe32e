/* Columns to CSV. All threads format runs of rows, while the calling one also writes them in order. */
#include "io/table_write.h"

#include "base/charconv.h"
#include "base/error.h"
#include "base/threads.h"
#include "io/format_number.h"
#include "io/output_file.h"
#include "io/pipeline.h"

#include <math.h>
#include <stdlib.h>

/* About 150 kB of text: long enough for one write(), and still in cache when that comes. */
enum { RUN_CELLS = 8192 };

typedef struct {
  OWN_CACHE_LINE buffer text;
  bool fits;
} formatted_run;

typedef struct {
  const treadle_column *columns; /* NULL for no header */
  const char *separator;
  int count;
  cell_rule *rule; /* NULL if the columns hold their cells */
  const void *source;
  int64_t rows, run_rows;
  output_file output;
  formatted_run *slots;
} table_writer;

bool append_quoted(buffer *text, const char *prefix, const char *word) {
  bool fits = buffer_append(text, "\"", 1) && buffer_append(text, prefix, (int64_t)strlen(prefix));
  for (; fits && *word; word++) fits = buffer_append(text, word, 1) && (*word != '"' || buffer_append(text, word, 1));
  return fits && buffer_append(text, "\"", 1);
}

/* Quotes what a reader would otherwise split, trim, skip, or take for a comment. */
static bool append_word(buffer *text, const char *word) {
  size_t plain = strcspn(word, ",;\"# \t\r\n");
  return plain > 0 && !word[plain] ? buffer_append(text, word, (int64_t)plain) : append_quoted(text, "", word);
}

static bool append_number(buffer *text, double number) {
  if (isnan(number)) return append_word(text, "nan"); /* its sign means nothing, and differs between devices */
  if (!buffer_reserve(text, NUMBER_BYTES)) return false;
  text->length = format_shortest_number(buffer_end(text), NUMBER_BYTES, number) - text->bytes;
  return true;
}

static bool append_cell(buffer *text, const table_writer *writer, int64_t row, int place) {
  if (writer->rule) return append_number(text, writer->rule(writer->source, row, place));
  const treadle_column *column = &writer->columns[place];
  const char *cell = (const char *)column->cells + (size_t)row * column->stride;
  if (column->word_for) {
    int code = 0;
    memcpy(&code, cell, sizeof code);
    return append_word(text, column->word_for(code));
  }
  double number = 0;
  memcpy(&number, cell, sizeof number);
  return append_number(text, number);
}

static bool end_cell(buffer *text, const table_writer *writer, int place) {
  if (place + 1 == writer->count) return buffer_append(text, "\n", 1);
  return buffer_append(text, writer->separator, (int64_t)strlen(writer->separator));
}

static treadle_status write_header(table_writer *writer) {
  buffer text = {0};
  bool fits = true;
  for (int i = 0; fits && i < writer->count; i++)
    fits = append_word(&text, writer->columns[i].name) && end_cell(&text, writer, i);
  treadle_status status =
      fits ? output_write(&writer->output, text.bytes, text.length) : OUT_OF_MEMORY(writer->output.context);
  buffer_release(&text);
  return status;
}

static bool claim_run(void *job, const pipeline_task *task) {
  const table_writer *writer = job;
  return task->number * writer->run_rows < writer->rows;
}

static void format_run(void *job, const pipeline_task *task) {
  const table_writer *writer = job;
  formatted_run *run = &writer->slots[task->slot];
  int64_t first = task->number * writer->run_rows, end = least(first + writer->run_rows, writer->rows);
  run->text.length = 0;
  run->fits = true;
  for (int64_t row = first; row < end; row++)
    for (int i = 0; run->fits && i < writer->count; i++)
      run->fits = append_cell(&run->text, writer, row, i) && end_cell(&run->text, writer, i);
}

static treadle_status write_run(void *job, int64_t number, int slot) {
  table_writer *writer = job;
  const formatted_run *run = &writer->slots[slot];
  if (!run->fits) return OUT_OF_MEMORY(writer->output.context);
  TRY(output_write(&writer->output, run->text.bytes, run->text.length));
  int64_t done = least((number + 1) * writer->run_rows, writer->rows);
  return report_progress(writer->output.context, "write", (double)done / (double)writer->rows);
}

static treadle_status write_rows(treadle_context *context, table_writer *writer) {
  int threads = threads_for(context->threads, writer->rows, 2 * writer->run_rows), slots = pipeline_slots(threads);
  writer->slots = pipeline_allocate(slots, sizeof *writer->slots);
  if (!writer->slots) return OUT_OF_MEMORY(context);
  const pipeline_stages stages = {writer, claim_run, format_run, write_run, NULL};
  treadle_status status = pipeline_run(context, threads, &stages);
  for (int slot = 0; slot < slots; slot++) buffer_release(&writer->slots[slot].text);
  free(writer->slots);
  return status;
}

static treadle_status write_table(treadle_context *context, table_writer *writer, const char *path) {
  writer->run_rows = divide_up(RUN_CELLS, writer->count);
  TRY(output_open(context, path, &writer->output));
  treadle_status status = writer->columns ? write_header(writer) : TREADLE_OK;
  if (status == TREADLE_OK) status = write_rows(context, writer);
  return output_finish(&writer->output, status);
}

treadle_status table_write_bare(treadle_context *context, const char *separator, int count, int64_t rows,
                                cell_rule *rule, const void *source, const char *path) {
  return write_table(context, &(table_writer){NULL, separator, count, rule, source, .rows = rows}, path);
}

treadle_status table_write_by_rule(treadle_context *context, const treadle_column *columns, int count, int64_t rows,
                                   cell_rule *rule, const void *source, const char *path) {
  return write_table(context, &(table_writer){columns, ",", count, rule, source, .rows = rows}, path);
}

treadle_status treadle_table_write(treadle_context *context, const treadle_column *columns, int count, int64_t rows,
                                   const char *path) {
  if (count < 1 || rows < 0) return FAIL(context, TREADLE_ERROR_ARGUMENT, "a table needs columns, and 0 rows or more");
  for (int i = 0; i < count; i++)
    if (!columns[i].name || (rows > 0 && !columns[i].cells))
      return FAIL(context, TREADLE_ERROR_ARGUMENT, "column %d of the table lacks its name or its cells", i);
  return table_write_by_rule(context, columns, count, rows, NULL, NULL, path);
}
