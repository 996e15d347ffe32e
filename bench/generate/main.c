/* treadle-generate: synthetic classification sets for the demo, the tests and the benchmark. */
#include "base/integers.h"
#include "writer.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS_PER_TEST_ROW = 5 };

typedef struct request {
  const set_shape *shape;
  const char *path, *test_path, *prefix;
  int64_t rows; /* 0 for the shape's own */
  bool help;
} request;

static void print_help(void) {
  puts("usage: treadle-generate SHAPE PATH [--rows N] [--test PATH] [--arrays PREFIX]\n\n"
       "Writes a synthetic two-class set as LIBSVM text: Zipf columns, topics, uneven rows, and noisy labels from a\n"
       "planted model. Shapes have the sizes of well-known sets and none of their data. The bytes are the same on\n"
       "every run, for any number of threads.\n\n"
       "  --rows N         write the first N rows, rather than the shape's own number\n"
       "  --test PATH      also write held-out rows from the same model, a fifth as many\n"
       "  --arrays PREFIX  also write compressed sparse rows: PREFIX.start and PREFIX.index (int32, from 0),\n"
       "                   PREFIX.value and PREFIX.label (float32)\n\n"
       "  shape       rows   columns  entries a row  values");
  for (const set_shape *shape = SHAPES; shape < SHAPES + SHAPE_COUNT; shape++)
    printf("  %-6s %9d %9d %14d  %s\n", shape->name, shape->rows, shape->columns, shape->mean_length,
           shape->binary ? "all 1" : "tf-idf");
}

static bool refuse(const char *problem, const char *argument) {
  fprintf(stderr, "treadle-generate: %s%s; see --help\n", problem, argument);
  return false;
}

static bool parse_rows(const char *text, int64_t *rows) {
  char *rest = NULL;
  *rows = strtoll(text, &rest, 10);
  return (!*rest && *rows >= 1 && *rows <= INT32_MAX) || refuse("--rows takes a count from 1 to 2^31 - 1, not ", text);
}

static bool parse_request(int count, char **arguments, request *job) {
  static const struct option options[] = {{"rows", required_argument, NULL, 'r'},
                                          {"test", required_argument, NULL, 't'},
                                          {"arrays", required_argument, NULL, 'a'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  for (int option = 0; (option = getopt_long(count, arguments, "h", options, NULL)) != -1;) {
    switch (option) {
    case 'r':
      if (!parse_rows(optarg, &job->rows)) return false;
      break;
    case 't': job->test_path = optarg; break;
    case 'a': job->prefix = optarg; break;
    case 'h': job->help = true; return true;
    default: return false; /* getopt has said why */
    }
  }
  if (count - optind != 2) return refuse("expected a shape and a path", "");
  job->path = arguments[optind + 1];
  job->shape = shape_named(arguments[optind]);
  return job->shape || refuse("there is no shape called ", arguments[optind]);
}

static bool generate(const request *job) {
  const int64_t rows = job->rows ? job->rows : job->shape->rows;
  population source;
  bool done = population_create(job->shape, &source);
  if (!done) fputs("treadle-generate: out of memory\n", stderr);
  if (done) done = write_set(&source, 0, rows, job->path, job->prefix);
  if (done && job->test_path) done = write_set(&source, rows, divide_up(rows, ROWS_PER_TEST_ROW), job->test_path, NULL);
  population_release(&source);
  return done;
}

int main(int count, char **arguments) {
  request job = {0};
  if (!parse_request(count, arguments, &job)) return EXIT_FAILURE;
  if (job.help) print_help();
  return job.help || generate(&job) ? EXIT_SUCCESS : EXIT_FAILURE;
}
