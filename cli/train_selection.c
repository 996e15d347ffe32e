#include "train_selection.h"

#include "console.h"
#include "progress.h"
#include "tables.h"
#include "train_selection_report.h"

#include <stdlib.h>

void settle_selection(selection_request *request) {
  treadle_validate_options *options = &request->options;
  const char *dependent = request->refits          ? "--refit"
                          : request->path_path     ? "--path"
                          : request->metrics.count ? "--metric"
                                                   : NULL;
  if (dependent && !selection_is_wanted(request)) fail("%s needs -v, -C or --validate", dependent);
  if (request->held_out_path && request->folds) fail("-v and --validate both say which rows to hold out: give one");
  if (options->stratifies && (request->held_out_path || !selection_is_wanted(request)))
    fail("--stratify deals the folds of -v or -C, and there are none");
  if (request->metrics.count > 1) fail("--metric takes one metric here, by which the models are compared");
  if (request->folds) read_integer("-v", request->folds, &options->folds);
  options->metric = request->metrics.metrics[0];
}

/* A table's cells are doubles. */
struct path_row {
  double cost, parameter, score, objective, gap, nonzeros, iterations, seconds;
};

void record_point(void *data, const treadle_path_point *point) {
  search_path *path = data;
  path->rows = reallocarray(path->rows, (size_t)path->count + 1, sizeof *path->rows);
  if (!path->rows) fail("out of memory");
  path->rows[path->count++] = (struct path_row){point->cost,
                                                point->parameter,
                                                point->score,
                                                point->objective,
                                                point->gap,
                                                point->nonzero_weights,
                                                (double)point->iterations,
                                                point->seconds};
  if (!path->stream) return;
  progress_erase();
  print_path_point(path->stream, point);
  fflush(path->stream);
}

void write_path(treadle_context *context, const search_path *path, const char *file) {
  const struct path_row *first = path->rows;
  const size_t stride = sizeof *first;
  const treadle_column columns[] = {
      {"C", &first->cost, stride, NULL},
      {"p", &first->parameter, stride, NULL},
      {"score", &first->score, stride, NULL},
      {"objective", &first->objective, stride, NULL},
      {"gap", &first->gap, stride, NULL},
      {"nonzeros", &first->nonzeros, stride, NULL},
      {"iterations", &first->iterations, stride, NULL},
      {"seconds", &first->seconds, stride, NULL},
  };
  write_table(context, columns, sizeof columns / sizeof *columns, path->count, file);
}
