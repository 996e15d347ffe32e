/* Makes the library's allocations and writes fail on demand.
 *
 * A test that includes this links a copy of the library in which each call of malloc() has become one of
 * faulty_malloc(), and so on: tests/CMakeLists.txt has the list. So the library itself needs no hook, and neither the
 * test's own calls nor those of CUDA and OpenMP are touched. */
#ifndef TREADLE_TESTS_FAULTS_H
#define TREADLE_TESTS_FAULTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
  FAULT_HOST,       /* an allocation of host memory, or of a thread */
  FAULT_CARD,       /* one of CUDA's */
  FAULT_DISK,       /* creating, writing, closing or renaming a file */
  FAULT_PLAIN_DISK, /* likewise, on a file system that has no nameless files */
} fault_kind;

/* From now on, call `turn` of that kind fails, counting from 0; and if the fault `lasts`, so does every later one. */
void faults_arm(fault_kind kind, int64_t turn, bool lasts);

/* Returns the address in the library of the call that failed first, or NULL if none did. */
const void *faults_disarm(void);

/* The blocks that the library holds, on the host and the card; and the address that took the newest of them. */
int faults_held_blocks(const void **taker);

/* For the faulty_ functions. Each counts its call with the first, and records a block that it hands out. */
#define FAULT_STRIKES(kind) fault_strikes(kind, __builtin_return_address(0))
#define HOLD_BLOCK(block) hold_block(block, __builtin_return_address(0))
bool fault_strikes(fault_kind kind, const void *caller);
void *hold_block(void *block, const void *taker);
void drop_block(const void *block);

#endif
