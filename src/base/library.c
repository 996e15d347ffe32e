#include "base/library.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

void *library_open(const char *path) { return dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE); }

void *library_open_matching(const char *folder, const char *pattern) {
  char path[2 * PATH_MAX];
  size_t length = 0;
  if (strlen(folder) >= PATH_MAX) return NULL;
  for (; *folder; folder++) {
    if (strchr("*?[\\", *folder)) path[length++] = '\\';
    path[length++] = *folder;
  }
  if (length + (size_t)snprintf(path + length, sizeof path - length, "/%s", pattern) >= sizeof path) return NULL;

  glob_t found = {0};
  void *library = NULL;
  if (glob(path, 0, NULL, &found) == 0)
    for (size_t i = 0; !library && i < found.gl_pathc; i++) library = library_open(found.gl_pathv[i]);
  globfree(&found);
  return library;
}

/* ISO C has no cast from an object's pointer to a function's. */
bool library_bind(void *library, const char *name, void *function) {
  void *address = dlsym(library, name);
  memcpy(function, &address, sizeof address);
  return address != NULL;
}

const char *library_holding(library_address address) {
  void *pointer = NULL;
  Dl_info holder;
  memcpy(&pointer, &address, sizeof pointer);
  return dladdr(pointer, &holder) ? holder.dli_fname : NULL;
}

bool library_bind_beside(library_address neighbour, const char *name, void *function) {
  const char *path = library_holding(neighbour);
  void *library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  if (!library) return false;
  bool is_bound = library_bind(library, name, function);
  dlclose(library);
  return is_bound;
}

bool library_load(const char *path, const library_symbol *symbols) {
  void *library = library_open(path);
  if (!library) return false;
  while (symbols->name && library_bind(library, symbols->name, symbols->function)) symbols++;
  dlclose(library);
  return !symbols->name;
}
