#include "backend/ranked_passes.h"
#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

/* The bits of a score in a short key. Keys of width h misorder about h of the pairs, each by about h, so few are
 * needed. Groups may lie far apart, and F-beta has no margin to set the scale, so several contests get more. */
enum { SCORE_BITS_OF_ONE_CONTEST = 16, SCORE_BITS_OF_SEVERAL = 23 };

enum { MOST_RANKED_ARRAYS = 16 };

struct ranked_risk {
  backend *owner;
  ranked_pass pass;
  int arrays;
  void *array[MOST_RANKED_ARRAYS];
};

/* Zeroed, unless there are `contents`. */
static treadle_status take_array(ranked_risk *risk, void **array, size_t bytes, const void *contents) {
  backend *owner = risk->owner;
  TRY(owner->table->allocate(owner, bytes, array));
  risk->array[risk->arrays++] = *array;
  return contents ? owner->table->upload(owner, *array, contents, bytes) : TREADLE_OK;
}
#define TAKE_ARRAY(risk, pointer, count, contents)                                                                     \
  take_array(risk, (void **)&(pointer), (size_t)(count) * sizeof *(pointer), contents)

static treadle_status upload_contests(ranked_risk *risk, const contest_list *list) {
  contest_list *copy = &risk->pass.list;
  *copy = *list;
  TRY(TAKE_ARRAY(risk, copy->first_member, list->rows + 1, list->first_member));
  TRY(TAKE_ARRAY(risk, copy->sided_row, list->members, list->sided_row));
  TRY(TAKE_ARRAY(risk, copy->contest, list->members, list->contest));
  return TAKE_ARRAY(risk, copy->start, list->contests + 1, list->start);
}

static treadle_status take_working_arrays(ranked_risk *risk) {
  ranked_pass *pass = &risk->pass;
  int64_t members = pass->list.members;
  for (int i = 0; i < 2; i++) {
    TRY(TAKE_ARRAY(risk, pass->key[i], members, NULL));
    TRY(TAKE_ARRAY(risk, pass->order[i], members, NULL));
  }
  TRY(TAKE_ARRAY(risk, pass->frame, 1, NULL));
  TRY(TAKE_ARRAY(risk, pass->tally, members, NULL));
  if (pass->f_beta) {
    TRY(TAKE_ARRAY(risk, pass->gain, members + 2, NULL));
    TRY(TAKE_ARRAY(risk, pass->worst, 1, NULL));
  }
  TRY(risk->owner->table->ranked->measure_work(risk->owner, members, &pass->work_bytes));
  return take_array(risk, &pass->work, pass->work_bytes, NULL);
}

treadle_status ranked_risk_create(backend *owner, const ranked_task *task, ranked_risk **risk) {
  ranked_risk *made = *risk = allocate_zeroed(1, sizeof *made);
  if (!made) return OUT_OF_MEMORY(owner->context);
  made->owner = owner;
  contest_list list;
  treadle_status status = contests_list(owner->context, task, &list);
  if (status == TREADLE_OK) status = upload_contests(made, &list);
  contests_release(&list);
  TRY(status);

  ranked_pass *pass = &made->pass;
  pass->f_beta = task->loss == TREADLE_LOSS_F_BETA;
  pass->beta_squared = task->beta * task->beta;
  pass->unit = pass->f_beta ? task->cost : task->cost * (double)task->rows / (double)pass->list.pairs;
  while ((pass->list.contests - 1) >> pass->contest_bits) pass->contest_bits++;
  return take_working_arrays(made);
}

void ranked_risk_destroy(ranked_risk *risk) {
  if (!risk) return;
  for (int i = 0; i < risk->arrays; i++) risk->owner->table->release(risk->owner, risk->array[i]);
  free(risk);
}

/* A sort takes a byte of the key at a time, so the score may as well fill the last one. */
static int short_score_bits(int contest_bits) {
  int wanted = contest_bits ? SCORE_BITS_OF_SEVERAL : SCORE_BITS_OF_ONE_CONTEST;
  return (int)round_up(contest_bits + wanted, 8) - contest_bits;
}

treadle_status ranked_risk_tangent(ranked_risk *risk, const ranked_tangent *at) {
  backend *owner = risk->owner;
  const ranked_table *table = owner->table->ranked;
  ranked_pass *pass = &risk->pass;
  pass->at = *at;
  pass->score_bits = at->exact ? EXACT_SCORE_BITS : short_score_bits(pass->contest_bits);

  TRY(table->find_frame(owner, pass));
  for (int word = 0, left = pass->contest_bits + pass->score_bits; left > 0; word++, left -= KEY_WORD_BITS)
    TRY(table->sort_by_word(owner, pass, word, (int)least(left, KEY_WORD_BITS)));
  TRY(pass->f_beta ? table->tally_labelling(owner, pass) : table->tally_pairs(owner, pass));
  return table->sum_rows(owner, pass);
}
