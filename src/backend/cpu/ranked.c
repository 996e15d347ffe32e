/* The passes of ranked_passes.h. Each thread takes a fixed share, and the shares' results are combined in order. */
#include "backend/cpu/cpu.h"
#include "backend/ranked_passes.h"
#include "base/threads.h"

enum {
  RANKED_GRAIN = 1 << 13, /* members that pay for waking a thread */
  DIGIT_BITS = 8,         /* a thread writes to this many bits' worth of cache lines at once */
  DIGIT_VALUES = 1 << DIGIT_BITS
};

/* The work space has one for each part. */
typedef union {
  uint32_t digit_place[DIGIT_VALUES];
  int32_t uppers;
  labelling worst;
  sweep_sums sums;
} part_result;

static int parts_for(const backend *self, int64_t count) {
  return threads_for(((const cpu_backend *)self)->threads, count, RANKED_GRAIN);
}

static treadle_status measure_work(backend *self, int64_t members, size_t *bytes) {
  *bytes = (size_t)parts_for(self, members) * sizeof(part_result);
  return TREADLE_OK;
}

static treadle_status find_frame(backend *self, const ranked_pass *pass) {
  (void)self;
  double sample[FRAME_SAMPLES], sorted[FRAME_SAMPLES] = {0};
  for (int k = 0; k < FRAME_SAMPLES; k++) sample[k] = frame_sample(pass, k);
  for (int k = 0; k < FRAME_SAMPLES; k++) sorted[frame_sample_place(sample, k)] = sample[k];
  *pass->frame = frame_of_sorted(sorted);
  return TREADLE_OK;
}

/* Finds where each part's first key with each digit belongs. Returns whether the keys differ in this digit. */
static bool place_digits(const ranked_pass *pass, int parts, int shift) {
  part_result *result = pass->work;
  int64_t members = pass->list.members;
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; part++) {
    uint32_t *count = memset(result[part].digit_place, 0, sizeof result[part].digit_place);
    for (int64_t i = share_start(members, part, parts), last = share_start(members, part + 1, parts); i < last; i++)
      count[(pass->key[0][i] >> shift) % DIGIT_VALUES]++;
  }
  uint32_t place = 0;
  for (int digit = 0; digit < DIGIT_VALUES; digit++) {
    for (int part = 0; part < parts; part++) {
      uint32_t count = result[part].digit_place[digit];
      result[part].digit_place[digit] = place;
      place += count;
    }
    if (place - result[0].digit_place[digit] == members) return false;
  }
  return true;
}

static void move_by_digit(ranked_pass *pass, int parts, int shift) {
  part_result *result = pass->work;
  int64_t members = pass->list.members;
  uint32_t *key = pass->key[0], *order = pass->order[0], *new_key = pass->key[1], *new_order = pass->order[1];
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; part++)
    for (int64_t i = share_start(members, part, parts), last = share_start(members, part + 1, parts); i < last; i++) {
      uint32_t place = result[part].digit_place[(key[i] >> shift) % DIGIT_VALUES]++;
      new_key[place] = key[i];
      new_order[place] = order[i];
    }
  pass->key[0] = new_key, pass->key[1] = key;
  pass->order[0] = new_order, pass->order[1] = order;
}

static treadle_status sort_by_word(backend *self, ranked_pass *pass, int word, int bits) {
  int parts = parts_for(self, pass->list.members);
#pragma omp parallel for num_threads(parts)
  for (int64_t place = 0; place < pass->list.members; place++) set_key(pass, place, word);
  for (int shift = 0; shift < bits; shift += DIGIT_BITS)
    if (place_digits(pass, parts, shift)) move_by_digit(pass, parts, shift);
  return TREADLE_OK;
}

static treadle_status tally_pairs(backend *self, const ranked_pass *pass) {
  part_result *result = pass->work;
  int64_t members = pass->list.members;
  int parts = parts_for(self, members);
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; part++) {
    int32_t uppers = 0;
    for (int64_t i = share_start(members, part, parts), last = share_start(members, part + 1, parts); i < last; i++)
      uppers += is_upper(pass->order[0][i]);
    result[part].uppers = uppers;
  }
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; part++) {
    int32_t uppers = 0;
    for (int earlier = 0; earlier < part; earlier++) uppers += result[earlier].uppers;
    for (int64_t i = share_start(members, part, parts), last = share_start(members, part + 1, parts); i < last; i++) {
      uppers += is_upper(pass->order[0][i]);
      tally_member_pairs(pass, i, uppers);
    }
  }
  return TREADLE_OK;
}

/* Fetching the gains is most of the work, so only that is shared. */
static void sum_gains(const ranked_pass *pass, int parts, bool positive) {
  int64_t first = positive ? 0 : positives_of(pass), count = positive ? positives_of(pass) : negatives_of(pass);
  double *sum = gain_sums(pass, positive);
#pragma omp parallel for num_threads(parts)
  for (int64_t k = 0; k < count; k++) sum[k + 1] = gain_at(pass, first + k);
  for (int64_t k = 0; k < count; k++) sum[k + 1] += sum[k];
}

static treadle_status tally_labelling(backend *self, const ranked_pass *pass) {
  part_result *result = pass->work;
  int parts = parts_for(self, pass->list.members);
  sum_gains(pass, parts, true);
  sum_gains(pass, parts, false);
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; part++) result[part].worst = worst_labelling_of_part(pass, part, parts);
  *pass->worst = no_labelling();
  for (int part = 0; part < parts; part++) *pass->worst = worse_labelling(*pass->worst, result[part].worst);
#pragma omp parallel for num_threads(parts)
  for (int64_t place = 0; place < pass->list.members; place++) tally_member_label(pass, place);
  return TREADLE_OK;
}

static treadle_status sum_rows(backend *self, const ranked_pass *pass) {
  part_result *result = pass->work;
  int64_t rows = pass->list.rows;
  int parts = parts_for(self, pass->list.members);
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; part++) {
    sweep_sums sums = {0};
    for (int64_t row = share_start(rows, part, parts), last = share_start(rows, part + 1, parts); row < last; row++)
      sums = sums_add(sums, ranked_row(pass, row));
    result[part].sums = sums;
  }
  sweep_sums total = {0};
  for (int part = 0; part < parts; part++) total = sums_add(total, result[part].sums);
  store_ranked_sums(pass, total);
  return TREADLE_OK;
}

const ranked_table cpu_ranked_table = {measure_work, find_frame, sort_by_word, tally_pairs, tally_labelling, sum_rows};
