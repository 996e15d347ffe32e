/* treadle info: says how a file of data is understood, and what looks wrong with it. */
#include "commands.h"
#include "console.h"
#include "progress.h"
#include "reading_options.h"
#include "reading_report.h"

#include <inttypes.h>

enum { MOST_LISTED_CLASSES = 20 }; /* a screen holds them with the rest */

static const command_syntax syntax = {
    .name = "info",
    .files = "DATA",
    .least_files = 1,
    .most_files = 1,
    .description = "Reads data as train would, and says what it understood and what looks suspicious.\n"
                   "For a table that train would refuse, it finds the options that are needed.\n"
                   "\n" READING_HELP,
    .examples = "  treadle info news.train.gz\n"
                "  treadle info --label species --json penguins.csv\n",
};

static const char *separator_name(char separator) {
  switch (separator) {
  case 0: return NULL;
  case ',': return "comma";
  case ';': return "semicolon";
  case '\t': return "tab";
  default: return "blanks";
  }
}

static void print_format(const treadle_description *found) {
  printf("format     %s", found->format);
  if (found->index_base >= 0) printf(", indices from %d", found->index_base);
  if (found->separator)
    printf(", separator %s, decimal %s, %s header", separator_name(found->separator),
           found->has_decimal_comma ? "comma" : "point", found->has_header ? "with a" : "no");
  printf("%s%s\n", *found->compression ? "; unpacked from " : "", found->compression);
  if (found->refusal) printf("refused    %s\nread with  %s\n", found->refusal, found->needed_options);
}

static void print_labels(const treadle_description *found) {
  print_label_column(stdout, found->dataset);
  if (found->class_count == 0)
    printf("labels     from %g to %g\n", found->least_label, found->greatest_label);
  else
    printf("classes    %d\n", found->class_count);
  for (int i = 0; i < found->class_count && i < MOST_LISTED_CLASSES; i++) {
    const treadle_class_size *each = &found->classes[i];
    const char *name = treadle_dataset_class_name(found->dataset, each->label);
    printf("           ");
    if (name)
      print_name(stdout, name);
    else
      printf("%d", each->label);
    printf(": %" PRId64 " row%s, %.3g%%\n", each->rows, each->rows == 1 ? "" : "s",
           100.0 * (double)each->rows / (double)treadle_dataset_rows(found->dataset));
  }
  if (found->class_count > MOST_LISTED_CLASSES)
    printf("           and %d more\n", found->class_count - MOST_LISTED_CLASSES);
}

static void print_text(const treadle_description *found) {
  const treadle_dataset *data = found->dataset;
  print_format(found);
  printf("rows       %" PRId64 "\n", treadle_dataset_rows(data));
  printf("columns    %" PRId64 " of features, %" PRId64 " in use\n", treadle_dataset_columns(data),
         found->columns_in_use);
  printf("entries    %" PRId64 ", %.4g a row\n", treadle_dataset_entries(data),
         (double)treadle_dataset_entries(data) / (double)treadle_dataset_rows(data));
  if (found->columns_in_use > 0)
    printf("values     from %g to %g, besides 0\nscale      a column's greatest magnitude is from %g to %g\n",
           found->least_value, found->greatest_value, found->least_scale, found->greatest_scale);
  print_labels(found);
  for (int i = 0; i < found->finding_count; i++) printf("suspicious %s\n", found->findings[i].message);
}

static void write_range(json_writer *json, const char *key, double least, double greatest) {
  json_open_object(json, key);
  json_number(json, "least", least);
  json_number(json, "greatest", greatest);
  json_close_object(json);
}

static void write_format(json_writer *json, const treadle_description *found) {
  json_text(json, "format", found->format);
  json_text(json, "compression", *found->compression ? found->compression : NULL);
  if (found->index_base >= 0) json_integer(json, "index_base", found->index_base);
  if (found->separator) {
    json_text(json, "separator", separator_name(found->separator));
    json_boolean(json, "decimal_comma", found->has_decimal_comma);
    json_boolean(json, "header", found->has_header);
  }
  json_text(json, "refusal", found->refusal);
  json_text(json, "needed_options", found->needed_options);
}

static void write_lists(json_writer *json, const treadle_description *found) {
  json_open_array(json, "classes");
  for (int i = 0; i < found->class_count; i++) {
    const char *name = treadle_dataset_class_name(found->dataset, found->classes[i].label);
    json_open_object(json, NULL);
    if (name)
      json_text(json, "label", name);
    else
      json_integer(json, "label", found->classes[i].label);
    json_integer(json, "rows", found->classes[i].rows);
    json_close_object(json);
  }
  json_close_array(json);
  json_open_array(json, "suspicious");
  for (int i = 0; i < found->finding_count; i++) {
    json_open_object(json, NULL);
    json_text(json, "kind", found->findings[i].kind);
    json_text(json, "message", found->findings[i].message);
    json_close_object(json);
  }
  json_close_array(json);
}

static void print_json(const treadle_description *found) {
  json_writer json = {0};
  json_open_object(&json, NULL);
  write_format(&json, found);
  write_reading_members(&json, found->dataset);
  json_integer(&json, "rows", treadle_dataset_rows(found->dataset));
  json_integer(&json, "columns", treadle_dataset_columns(found->dataset));
  json_integer(&json, "columns_in_use", found->columns_in_use);
  json_integer(&json, "entries", treadle_dataset_entries(found->dataset));
  write_range(&json, "values", found->least_value, found->greatest_value);
  write_range(&json, "scale", found->least_scale, found->greatest_scale);
  write_range(&json, "labels", found->least_label, found->greatest_label);
  write_lists(&json, found);
  json_close_object(&json);
}

void run_info(treadle_context *context, char **words) {
  reading_request reading = {0};
  const option options[] = {READING_OPTIONS(reading), {0}};
  const command_line line = read_command_line(context, &syntax, options, words);
  if (line.demands_gpu) require(context, treadle_device_check(context));
  const treadle_read_options chosen = reading_options(&reading);
  treadle_description found = TREADLE_DESCRIPTION_INIT;
  progress_follow(context, false);
  require(context, treadle_data_describe(context, line.files[0], &chosen, &found));
  progress_erase();
  if (line.json)
    print_json(&found);
  else
    print_text(&found);
  treadle_description_release(&found);
}
