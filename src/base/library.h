/* Libraries that are loaded on first use, so that they neither slow the start nor have to be installed. */
#ifndef TREADLE_BASE_LIBRARY_H
#define TREADLE_BASE_LIBRARY_H

#include <stdbool.h>

/* NULL on failure. The library stays for the life of the process, even after dlclose(), so loading it again costs
 * nothing and no handle need be kept. */
void *library_open(const char *path);

/* Opens the first library that matches a pattern of the shell's, such as "lib*", within `folder`. */
void *library_open_matching(const char *folder, const char *pattern);

/* `function` is the address of a pointer to a function. */
bool library_bind(void *library, const char *name, void *function);

/* Any function, by way of a cast. */
typedef void (*library_address)(void);

/* The path by which the library or program that holds this function was loaded, or NULL. */
const char *library_holding(library_address address);

/* Binds from the very library that holds `neighbour`, though the process may have several copies of it. */
bool library_bind_beside(library_address neighbour, const char *name, void *function);

typedef struct {
  const char *name;
  void *function;
} library_symbol;

/* For a struct with a pointer named after each function: its member, and its entry in a list of symbols. */
#define LIBRARY_FUNCTION(name) __typeof__(name) *name /* NOLINT(bugprone-macro-parentheses) */
#define LIBRARY_SYMBOL(holder, name) ((library_symbol){#name, &(holder)->name})

/* Opens a library and binds a list of symbols, which ends with one of zeros. */
bool library_load(const char *path, const library_symbol *symbols);

#endif
