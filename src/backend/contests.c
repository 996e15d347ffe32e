#include "backend/contests.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

typedef struct {
  int64_t group;
  double label;
  int32_t row;
  uint32_t level; /* the number of distinct labels below its own in its group */
} graded_row;

static treadle_status refuse_size(treadle_context *context) {
  return FAIL(context, TREADLE_ERROR_INPUT,
              "this loss would have to sort more than %d scores at once: use fewer rows, or fewer distinct labels",
              INT32_MAX);
}

/* Makes room for the members and contests that have been counted. */
static treadle_status make_room(treadle_context *context, contest_list *list) {
  if (list->members > INT32_MAX) return refuse_size(context);
  list->sided_row = allocate(list->members, sizeof *list->sided_row);
  list->contest = allocate(list->members, sizeof *list->contest);
  list->start = allocate_zeroed(list->contests + 1, sizeof *list->start);
  return list->sided_row && list->contest && list->start ? TREADLE_OK : OUT_OF_MEMORY(context);
}

static void close_contest(contest_list *list, int64_t contest, int64_t uppers, int64_t lowers) {
  contest_start start = list->start[contest];
  list->start[contest + 1] = (contest_start){start.uppers + (int32_t)uppers, start.lowers + (int32_t)lowers};
}

static treadle_status list_two_classes(treadle_context *context, const ranked_task *task, contest_list *list) {
  bool apart = task->loss == TREADLE_LOSS_F_BETA;
  list->members = task->rows;
  list->contests = apart ? 2 : 1;
  TRY(make_room(context, list));

  double positive_label = -INFINITY;
  for (int64_t row = 0; row < task->rows; row++)
    if (task->label[row] > positive_label) positive_label = task->label[row];
  int64_t positives = 0;
  for (int64_t row = 0; row < task->rows; row++) {
    bool positive = task->label[row] == positive_label;
    positives += positive;
    list->first_member[row + 1] = (int32_t)row + 1;
    list->sided_row[row] = with_side(row, positive);
    list->contest[row] = apart && !positive ? NEGATIVES_CONTEST : POSITIVES_CONTEST;
  }
  int64_t negatives = task->rows - positives;
  close_contest(list, POSITIVES_CONTEST, positives, apart ? 0 : negatives);
  if (apart) close_contest(list, NEGATIVES_CONTEST, 0, negatives);
  list->positives = positives;
  list->pairs = positives * negatives;
  if (list->pairs == 0) return FAIL(context, TREADLE_ERROR_INPUT, "this loss needs rows of two classes");
  return TREADLE_OK;
}

static int compare_graded(const void *first, const void *second) {
  const graded_row *a = first, *b = second;
  if (a->group != b->group) return a->group < b->group ? -1 : 1;
  return (a->label > b->label) - (a->label < b->label);
}

/* Sorts the rows by group and label, and returns the highest level. */
static uint32_t grade_rows(const ranked_task *task, graded_row *graded) {
  for (int32_t row = 0; row < task->rows; row++)
    graded[row] = (graded_row){task->group ? task->group[row] : 0, task->label[row], row, 0};
  qsort(graded, (size_t)task->rows, sizeof *graded, compare_graded);
  uint32_t highest = 0;
  for (int64_t i = 1; i < task->rows; i++) {
    if (graded[i].group != graded[i - 1].group) continue;
    graded[i].level = graded[i - 1].level + (graded[i].label != graded[i - 1].label);
    if (graded[i].level > highest) highest = graded[i].level;
  }
  return highest;
}

/* Takes a contest of `count` rows, of which the first `lowers` are its lower side. */
typedef void contest_visitor(contest_list *list, const graded_row *graded, int64_t lowers, int64_t count);

/* Two rows of a group meet at the highest bit in which their levels differ. */
static void visit_contests(contest_list *list, const graded_row *graded, uint32_t highest, contest_visitor *visit) {
  list->contests = 0;
  for (int bit = 0; highest >> bit; bit++)
    for (int64_t first = 0, last = 0; first < list->rows; first = last) {
      int64_t lowers = 0;
      for (; last < list->rows && graded[last].group == graded[first].group; last++) {
        if ((graded[last].level ^ graded[first].level) >> bit > 1) break;
        lowers += !(graded[last].level >> bit & 1);
      }
      if (lowers == last - first) continue;
      visit(list, graded + first, lowers, last - first);
      list->contests++;
    }
}

static void count_members(contest_list *list, const graded_row *graded, int64_t lowers, int64_t count) {
  for (int64_t i = 0; i < count; i++) list->first_member[graded[i].row]++;
  list->members += count;
  list->pairs += lowers * (count - lowers);
}

/* Fills each row's members from its last, which brings `first_member` down from the row's end to its start. */
static void enter_members(contest_list *list, const graded_row *graded, int64_t lowers, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    int32_t member = --list->first_member[graded[i].row];
    list->sided_row[member] = with_side(graded[i].row, i >= lowers);
    list->contest[member] = (uint32_t)list->contests;
  }
  close_contest(list, list->contests, count - lowers, lowers);
}

static treadle_status list_graded(treadle_context *context, const ranked_task *task, graded_row *graded,
                                  contest_list *list) {
  uint32_t highest = grade_rows(task, graded);
  if (highest == 0)
    return FAIL(context, TREADLE_ERROR_INPUT, "there is nothing to rank: no group has two rows whose labels differ");
  visit_contests(list, graded, highest, count_members);
  TRY(make_room(context, list));
  for (int64_t row = 0; row < list->rows; row++) list->first_member[row + 1] += list->first_member[row];
  visit_contests(list, graded, highest, enter_members);
  return TREADLE_OK;
}

treadle_status contests_list(treadle_context *context, const ranked_task *task, contest_list *list) {
  *list = (contest_list){.rows = task->rows};
  if (task->rows > INT32_MAX) return refuse_size(context);
  list->first_member = allocate_zeroed(task->rows + 1, sizeof *list->first_member);
  if (!list->first_member) return OUT_OF_MEMORY(context);
  if (task->loss != TREADLE_LOSS_RANKING) return list_two_classes(context, task, list);

  graded_row *graded = allocate(task->rows, sizeof *graded);
  treadle_status status = graded ? list_graded(context, task, graded, list) : OUT_OF_MEMORY(context);
  free(graded);
  return status;
}

void contests_release(contest_list *list) {
  free(list->first_member);
  free(list->sided_row);
  free(list->contest);
  free(list->start);
}
