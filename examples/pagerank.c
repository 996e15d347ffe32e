/* PageRank by power iteration: one matrix, prepared once and multiplied until the ranks settle.
 * In the Matrix Market file, an entry (i, j) is a link from page i to page j. Usage: pagerank LINKS.mtx [DEVICE] */
#include <treadle/treadle.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const double DAMPING = 0.85; /* the chance that a reader follows a link, rather than jump to any page */
static const double TOLERANCE = 1e-12;
enum { MOST_STEPS = 200, PAGES_SHOWN = 5 }; /* each step shrinks the error by DAMPING or more */

static treadle_context *context;

static void require(bool condition, const char *problem) {
  if (condition) return;
  fprintf(stderr, "pagerank: %s\n", problem);
  exit(1);
}

static void check(treadle_status status) {
  if (status != TREADLE_OK) require(false, context ? treadle_context_message(context) : "out of memory");
}

static double *new_numbers(int64_t count) {
  double *numbers = calloc((size_t)count, sizeof *numbers);
  require(numbers, "out of memory");
  return numbers;
}

/* Cell (i, j) is the chance that a reader who follows a link from page i comes to page j. */
static treadle_matrix *prepare_chances(treadle_matrix_arrays links) {
  const int32_t *source = links.row_of;
  double *links_from = new_numbers(links.rows), *chance = new_numbers(links.entries);
  for (int64_t i = 0; i < links.entries; i++) links_from[source[i]]++;
  for (int64_t i = 0; i < links.entries; i++) chance[i] = 1 / links_from[source[i]];
  links.values = chance;
  treadle_matrix *chances = NULL;
  check(treadle_matrix_prepare(context, &links, &chances));
  free(links_from);
  free(chance);
  return chances;
}

/* The vectors stay on the device: only two numbers a step come back. */
static void find_ranks(treadle_matrix *chances, int64_t pages, double *ranks) {
  treadle_vector *even = NULL, *rank = NULL, *next = NULL;
  check(treadle_vector_create(context, TREADLE_DOUBLE, pages, 1, &even));
  check(treadle_vector_create(context, TREADLE_DOUBLE, pages, 1, &rank));
  check(treadle_vector_create(context, TREADLE_DOUBLE, pages, 1, &next));
  for (int64_t i = 0; i < pages; i++) ranks[i] = 1 / (double)pages;
  check(treadle_vector_upload(context, even, ranks));
  check(treadle_vector_upload(context, rank, ranks));

  double followed = 0, change = 1;
  for (int step = 0; step < MOST_STEPS && change > TOLERANCE; step++) {
    check(treadle_matrix_multiply_transposed(context, DAMPING, chances, rank, 0, next));
    check(treadle_vector_sum(context, next, &followed));
    check(treadle_vector_axpy(context, 1 - followed, even, next)); /* the rest jump, as do those at a dead end */
    check(treadle_vector_axpy(context, -1, next, rank));
    check(treadle_vector_norm(context, rank, &change));
    treadle_vector *spare = rank;
    rank = next;
    next = spare;
  }
  check(treadle_vector_download(context, ranks, rank));
  treadle_vector_destroy(even);
  treadle_vector_destroy(rank);
  treadle_vector_destroy(next);
}

static void show_best(double *ranks, int64_t pages) {
  for (int64_t shown = 0; shown < PAGES_SHOWN && shown < pages; shown++) {
    int64_t best = 0;
    for (int64_t i = 1; i < pages; i++)
      if (ranks[i] > ranks[best]) best = i;
    printf("page %" PRId64 " has rank %.8f\n", best + 1, ranks[best]);
    ranks[best] = 0;
  }
}

int main(int count, char **words) {
  require(count == 2 || count == 3, "give a Matrix Market file, and perhaps a device");
  check(treadle_context_create(&context));
  if (count == 3) check(treadle_context_set_device(context, words[2]));

  treadle_matrix_arrays links = TREADLE_MATRIX_ARRAYS_INIT;
  check(treadle_matrix_arrays_read(context, words[1], TREADLE_DOUBLE, &links));
  require(links.entries > 0 && links.rows == links.columns, "the links must be a square matrix, by coordinates");
  treadle_matrix *chances = prepare_chances(links);
  treadle_matrix_arrays_release(&links);

  double *ranks = new_numbers(links.rows);
  find_ranks(chances, links.rows, ranks);
  show_best(ranks, links.rows);
  free(ranks);
  treadle_matrix_destroy(chances);
  treadle_context_destroy(context);
}
