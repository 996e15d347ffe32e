#include "population.h"

#include "base/integers.h"

#include <stdlib.h>
#include <string.h>

/* Indices are printed with at most eight digits, so a shape has under 10^8 columns. */
const set_shape SHAPES[SHAPE_COUNT] = {
    {"demo", 100000, 20000, 40, false},   {"rcv1", 677399, 47236, 73, false},    {"news20", 19996, 1355191, 455, false},
    {"url", 2396130, 3231961, 116, true}, {"kdda", 8407752, 20216830, 36, true},
};

const set_shape *shape_named(const char *name) {
  for (const set_shape *shape = SHAPES; shape < SHAPES + SHAPE_COUNT; shape++)
    if (strcmp(shape->name, name) == 0) return shape;
  return NULL;
}

enum { LENGTH_SEED = 1, COLUMN_SEED = 2, MODEL_SEED = 5 };
static const uint64_t ROW_SEED_STRIDE = 0x2545f4914f6cdd1d;

/* Each row has a topic, which moves a share of its words to a range of ranks of its own. */
enum { TOPICS = 100, FIRST_TOPIC_RANK = 200, TOPIC_SPACING = 97 };
static const double TOPICAL_SHARE = 0.3;

static const double ZIPF_OFFSET = 4;     /* a rank's frequency falls as 1 / (rank + this) */
static const double LENGTH_SPREAD = 0.6; /* the standard deviation of a row's log length */
static const double PLANTED_SHARE = 0.3; /* of the weights, those that are not 0 */
static const double LABEL_NOISE = 0.08;  /* beside the margin of a unit row */

typedef struct word {
  int32_t column, rank;
} word;

/* Room to draw one row. */
typedef struct workspace {
  word *drawn, *sorted;
  int32_t *buckets;
  int32_t *ranks_seen; /* an open hash table of rank + 1 */
} workspace;

bool population_create(const set_shape *shape, population *source) {
  *source = (population){.shape = *shape,
                         .column_of_rank = calloc(shape->columns, sizeof(int32_t)),
                         .planted = calloc(shape->columns, sizeof(float)),
                         .noise = {MODEL_SEED}};
  if (!source->column_of_rank || !source->planted) return false;
  random_permutation(COLUMN_SEED, shape->columns, source->column_of_rank);
  for (int32_t column = 0; column < shape->columns; column++)
    if (random_uniform(&source->noise) < PLANTED_SHARE) source->planted[column] = (float)random_normal(&source->noise);
  return true;
}

/* Log-normal. A normal from 53 bits is under 9, which keeps every shape's rows well short of its columns. */
static int32_t row_length(const set_shape *shape, int64_t row) {
  const double normal = random_normal_at((random_stream){LENGTH_SEED}, row);
  const double factor = exp(LENGTH_SPREAD * normal - LENGTH_SPREAD * LENGTH_SPREAD / 2);
  return (int32_t)greatest(1, lround(shape->mean_length * factor));
}

/* A power of two that leaves the table at most an eighth full. */
static size_t table_slots(int32_t length) { return (size_t)8 << (32 - __builtin_clz(length)); }

static bool insert_if_new(int32_t *table, size_t slots, int32_t rank) {
  size_t slot = (((uint64_t)rank * RANDOM_STRIDE) >> 32) & (slots - 1);
  for (; table[slot]; slot = (slot + 1) & (slots - 1))
    if (table[slot] == rank + 1) return false;
  table[slot] = rank + 1;
  return true;
}

static void draw_words(const population *source, random_stream *stream, int32_t length, const workspace *room) {
  const int32_t columns = source->shape.columns, topic = (int32_t)(TOPICS * random_uniform(stream));
  const double log_range = log(columns / ZIPF_OFFSET + 1);
  const size_t slots = table_slots(length);
  memset(room->ranks_seen, 0, slots * sizeof(int32_t));
  for (int32_t count = 0; count < length;) {
    int32_t rank = (int32_t)(ZIPF_OFFSET * (exp(log_range * random_uniform(stream)) - 1));
    rank += (random_uniform(stream) < TOPICAL_SHARE) * (FIRST_TOPIC_RANK + TOPIC_SPACING * topic);
    if (rank >= columns) rank %= columns;
    room->drawn[count].rank = rank;
    count += insert_if_new(room->ranks_seen, slots, rank);
  }
  /* A loop of its own lets the cache misses overlap. */
  for (int32_t k = 0; k < length; k++) room->drawn[k].column = source->column_of_rank[room->drawn[k].rank];
}

/* Shuffled columns are evenly spread, so a counting sort into buckets leaves the insertion sort next to nothing. */
enum { BUCKETS_PER_WORD = 4 };
static void sort_words(int32_t columns, int32_t length, const workspace *room) {
  const int32_t buckets = BUCKETS_PER_WORD * length;
  const int64_t scale = ((int64_t)buckets << 32) / columns;
  memset(room->buckets, 0, ((size_t)buckets + 1) * sizeof(int32_t));
  for (int32_t k = 0; k < length; k++) room->buckets[((room->drawn[k].column * scale) >> 32) + 1]++;
  for (int32_t bucket = 0; bucket < buckets; bucket++) room->buckets[bucket + 1] += room->buckets[bucket];
  for (int32_t k = 0; k < length; k++)
    room->sorted[room->buckets[(room->drawn[k].column * scale) >> 32]++] = room->drawn[k];
  for (int32_t k = 1; k < length; k++) {
    const word item = room->sorted[k];
    int32_t place = k;
    for (; place > 0 && room->sorted[place - 1].column > item.column; place--)
      room->sorted[place] = room->sorted[place - 1];
    room->sorted[place] = item;
  }
}

static double euclidean_norm(const float *value, int32_t length) {
  double sum = 0;
  for (int32_t k = 0; k < length; k++) sum += value[k] * value[k];
  return sqrt(sum);
}

static void weigh_by_tf_idf(random_stream *stream, const word *words, int32_t length, float *value) {
  for (int32_t k = 0; k < length; k++)
    value[k] = (float)(log(2 + words[k].rank / ZIPF_OFFSET) * (1 - log(random_uniform(stream)) / 2));
  const double norm = euclidean_norm(value, length);
  for (int32_t k = 0; k < length; k++) value[k] = (float)(value[k] / norm);
}

/* Returns the row's label. */
static float draw_row(const population *source, int64_t row, int32_t length, const workspace *room, int32_t *column,
                      float *value) {
  random_stream stream = {(uint64_t)row * ROW_SEED_STRIDE};
  draw_words(source, &stream, length, room);
  sort_words(source->shape.columns, length, room);
  for (int32_t k = 0; k < length; k++) {
    column[k] = room->sorted[k].column;
    value[k] = 1;
  }
  if (!source->shape.binary) weigh_by_tf_idf(&stream, room->sorted, length, value);

  double margin = 0;
  for (int32_t k = 0; k < length; k++) margin += source->planted[column[k]] * value[k];
  return margin / euclidean_norm(value, length) + LABEL_NOISE * random_normal_at(source->noise, row) > 0 ? 1 : -1;
}

bool population_draw(const population *source, int64_t first_row, int32_t rows, row_block *block) {
  *block = (row_block){.rows = rows};
  int32_t longest = 1;
  for (int32_t i = 0; i < rows; i++) {
    const int32_t length = row_length(&source->shape, first_row + i);
    block->start[i + 1] = block->start[i] + length;
    longest = (int32_t)greatest(longest, length);
  }
  block->column = malloc(greatest(1, block->start[rows]) * sizeof(int32_t));
  block->value = malloc(greatest(1, block->start[rows]) * sizeof(float));
  const workspace room = {.drawn = calloc(longest, sizeof(word)),
                          .sorted = calloc(longest, sizeof(word)),
                          .buckets = calloc((size_t)longest * BUCKETS_PER_WORD + 1, sizeof(int32_t)),
                          .ranks_seen = calloc(table_slots(longest), sizeof(int32_t))};
  const bool allocated = block->column && block->value && room.drawn && room.sorted && room.buckets && room.ranks_seen;
  for (int32_t i = 0; allocated && i < rows; i++) {
    const int32_t start = block->start[i], length = block->start[i + 1] - start;
    block->label[i] = draw_row(source, first_row + i, length, &room, block->column + start, block->value + start);
  }
  free(room.drawn);
  free(room.sorted);
  free(room.buckets);
  free(room.ranks_seen);
  return allocated;
}

void population_release(population *source) {
  free(source->column_of_rank);
  free(source->planted);
}

void row_block_release(row_block *block) {
  free(block->column);
  free(block->value);
}
