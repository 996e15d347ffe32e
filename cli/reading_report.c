#include "reading_report.h"

#include "console.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MOST_LISTED_CLASSES = 8 }; /* about a line of them */

void print_name(FILE *stream, const char *name) {
  fputc('\'', stream);
  for (const unsigned char *at = (const unsigned char *)name; *at; at++)
    fprintf(stream, iscntrl(*at) ? "\\x%02X" : "%c", *at);
  fputc('\'', stream);
}

char *list_class_names(const treadle_dataset *dataset) {
  char *list = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&list, &length);
  if (!stream) fail("out of memory");
  int count = 0;
  for (const char *name = NULL; (name = treadle_dataset_class_name(dataset, count + 1)); count++) {
    if (count >= MOST_LISTED_CLASSES) continue;
    if (count > 0) fputs(", ", stream);
    print_name(stream, name);
  }
  if (count > MOST_LISTED_CLASSES) fprintf(stream, " and %d more", count - MOST_LISTED_CLASSES);
  if (fclose(stream) != 0 || !list) fail("out of memory");
  return list;
}

void print_label_column(FILE *stream, const treadle_dataset *dataset) {
  const int64_t column = treadle_dataset_label_column(dataset);
  if (column == 0) return;
  const char *name = treadle_dataset_label_name(dataset);
  fprintf(stream, "label      column %" PRId64 "%s", column, name ? ", " : "");
  if (name) print_name(stream, name);
  fputc('\n', stream);
}

void print_reading(FILE *stream, const treadle_dataset *dataset) {
  const int64_t dropped = treadle_dataset_dropped_rows(dataset);
  print_label_column(stream, dataset);
  char *classes = list_class_names(dataset);
  if (*classes) fprintf(stream, "classes    %s\n", classes);
  free(classes);
  if (dropped > 0)
    fprintf(stream, "dropped    %" PRId64 " of %" PRId64 " rows, for an empty cell\n", dropped,
            dropped + treadle_dataset_all_rows(dataset));
}

void write_reading_members(json_writer *json, const treadle_dataset *dataset) {
  const int64_t column = treadle_dataset_label_column(dataset);
  if (column == 0) return;
  json_integer(json, "label_column", column);
  json_text(json, "label_name", treadle_dataset_label_name(dataset));
  json_integer(json, "dropped_rows", treadle_dataset_dropped_rows(dataset));
  if (!treadle_dataset_class_name(dataset, 1)) return;
  json_open_array(json, "class_names");
  for (int label = 1; treadle_dataset_class_name(dataset, label); label++)
    json_text(json, NULL, treadle_dataset_class_name(dataset, label));
  json_close_array(json);
}
