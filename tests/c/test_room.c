/* How a card's memory is divided between the vectors and a matrix that does not fit. */
#include "check.h"
#include "train/room.h"

#define GB (INT64_C(1) << 30)

static treadle_dataset data = {.rows = 20000000, .columns = 1000000, .entries = 800000000};

static train_problem problem_of(int classes, int ranks) {
  train_problem problem = {.data = &data, .options = TREADLE_TRAIN_OPTIONS_INIT, .fit_count = classes, .fit_width = 1};
  problem.options.method = TREADLE_METHOD_NEWTON;
  problem.all.entries = ranks * data.entries;
  problem.all.ranks = ranks;
  return problem;
}

static int64_t room_of(const train_problem *problem, int64_t unused, int64_t failed, bool is_demanded) {
  return room_for_matrix(problem, &(room_request){MOST_WIDTH, unused, failed, is_demanded});
}

/* Newton's least: a label for each row and, for each class, three doubles and a float. */
static int64_t row_vector_bytes(int classes) { return data.rows * (8 + 28 * classes); }

static void the_matrix_gets_most_of_a_large_card(void) {
  const train_problem problem = problem_of(1, 1);
  int64_t room = room_of(&problem, 80 * GB, 0, false);
  CHECK(room > 76 * GB && room < 80 * GB - row_vector_bytes(1));
}

static void ranks_leave_room_for_a_whole_block(void) {
  const train_problem alone = problem_of(8, 1), among_ranks = problem_of(8, 2);
  CHECK(room_of(&alone, 8 * GB, 0, false) > 3 * GB);
  int64_t room = room_of(&among_ranks, 8 * GB, 0, false);
  CHECK(room > 0 && room < 8 * GB - row_vector_bytes(8));
}

static void vectors_that_cannot_fit_are_tried_only_on_demand(void) {
  const train_problem problem = problem_of(16, 2);
  CHECK_EQUAL(room_of(&problem, 8 * GB, 0, false), 0);
  CHECK(room_of(&problem, 8 * GB, 0, true) > 0);
}

static void retreats_end(void) {
  const train_problem problem = problem_of(3, 1);
  for (int64_t unused = -GB; unused < 100 * GB; unused = unused < 0 ? unused / 3 : 3 * unused + 1) {
    int64_t first = room_of(&problem, unused, 0, true), second = first ? room_of(&problem, unused, first, true) : 0;
    CHECK(first >= 0 && first <= greatest(0, unused) && second < GB / 2);
    CHECK(second == 0 || (second < first && room_of(&problem, unused, second, true) == 0));
  }
}

int main(void) {
  RUN(the_matrix_gets_most_of_a_large_card);
  RUN(ranks_leave_room_for_a_whole_block);
  RUN(vectors_that_cannot_fit_are_tried_only_on_demand);
  RUN(retreats_end);
  return 0;
}
