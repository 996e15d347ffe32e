/* A list of texts, which can be looked up by content. Threads may share one that no longer changes. */
#ifndef TREADLE_DATA_NAMES_H
#define TREADLE_DATA_NAMES_H

#include <stdbool.h>
#include <stdint.h>

/* Starts as zeros. */
typedef struct {
  int64_t count;
  struct name_store *store;
} name_list;

/* The number of the first such name, or -1. */
int64_t names_find(const name_list *names, const char *text, int64_t length);

/* Adds a name at the end, even if it is there already. False when memory runs out. */
bool names_append(name_list *names, const char *text, int64_t length);

/* The number of the first such name, which is added if there is none; -1 when memory runs out. */
int64_t names_include(name_list *names, const char *text, int64_t length);

/* Ends with a NUL, and has none inside. Valid until the list changes. */
const char *names_at(const name_list *names, int64_t number);

void names_release(name_list *names);

#endif
