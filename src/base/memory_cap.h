/* Living under ulimit -v or -d, which count memory that is reserved and never touched. */
#ifndef TREADLE_BASE_MEMORY_CAP_H
#define TREADLE_BASE_MEMORY_CAP_H

/* The cap in bytes, and what is left of it. Both are infinite if there is none. */
double memory_cap(void);
double memory_under_cap(void);

/* Under a cap, starts as many of `threads` as have room for their stacks, and returns how many: libgomp ends the
 * process if it cannot start one later. Without a cap it only returns `threads`. */
int threads_under_cap(int threads);

#endif
