#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

void *library_open(const char *path) { return dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE); }

/* ISO C has no cast from an object's pointer to a function's. */
bool library_bind(void *library, const char *name, void *function) {
  void *address = dlsym(library, name);
  memcpy(function, &address, sizeof address);
  return address != NULL;
}

bool library_load(const char *path, const library_symbol *symbols) {
  void *library = library_open(path);
  if (!library) return false;
  while (symbols->name && library_bind(library, symbols->name, symbols->function)) symbols++;
  dlclose(library);
  return !symbols->name;
}
