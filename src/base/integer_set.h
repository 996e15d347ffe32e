/* A growing set of 32-bit integers, for counting and listing the different ones among many. */
#ifndef TREADLE_BASE_INTEGER_SET_H
#define TREADLE_BASE_INTEGER_SET_H

#include <stdbool.h>
#include <stdint.h>

/* Start from {0}, and free() the slots. */
typedef struct {
  int64_t count, slot_count;
  uint64_t *slots; /* 0 where empty */
} integer_set;

/* False when memory runs out. */
bool integer_set_add(integer_set *set, int32_t number);

/* Writes the set's `count` members, from the least. */
void integer_set_list(const integer_set *set, int32_t *members);

#endif
