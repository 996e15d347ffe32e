/* An entry is a file named by its key, which holds the bytes and then a digest of the key and the bytes. */
#include "io/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The folder may hold the user's own files, which must never be taken for entries. */
static const char PREFIX[] = "treadle-cache-";

static bool find_folder(char folder[PATH_MAX]) {
  const char *chosen = secure_getenv("TREADLE_CACHE_DIR"), *caches = secure_getenv("XDG_CACHE_HOME");
  const char *home = secure_getenv("HOME");
  if (chosen) return *chosen && snprintf(folder, PATH_MAX, "%s", chosen) < PATH_MAX;
  if (caches && *caches == '/') return snprintf(folder, PATH_MAX, "%s/treadle", caches) < PATH_MAX;
  return home && *home && snprintf(folder, PATH_MAX, "%s/.cache/treadle", home) < PATH_MAX;
}

static bool name_entry(const char *folder, const digest *key, const char *suffix, char path[PATH_MAX]) {
  char digits[2 * sizeof key->bytes + 1];
  for (size_t i = 0; i < sizeof key->bytes; i++) snprintf(digits + 2 * i, 3, "%02x", key->bytes[i]);
  return snprintf(path, PATH_MAX, "%s/%s%s%s", folder, PREFIX, digits, suffix) < PATH_MAX;
}

static digest seal_of(const digest *key, const void *bytes, size_t count) {
  digester running = digest_start();
  digest_add(&running, key, sizeof *key);
  digest_add(&running, bytes, count);
  return digest_finish(&running);
}

static void *read_entry(int file, const digest *key, size_t *count) {
  struct stat about;
  if (fstat(file, &about) != 0 || !S_ISREG(about.st_mode) || about.st_uid != geteuid()) return NULL;
  if (about.st_size < (off_t)sizeof(digest) || about.st_size > CACHE_MOST_BYTES) return NULL;
  *count = (size_t)about.st_size - sizeof(digest);
  char *bytes = malloc((size_t)about.st_size);
  if (bytes && read(file, bytes, (size_t)about.st_size) == about.st_size) {
    digest seal = seal_of(key, bytes, *count);
    if (memcmp(&seal, bytes + *count, sizeof seal) == 0) return bytes;
  }
  free(bytes);
  return NULL;
}

void *cache_read(const digest *key, size_t *count) {
  char folder[PATH_MAX], path[PATH_MAX];
  if (!find_folder(folder) || !name_entry(folder, key, "", path)) return NULL;
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return NULL;
  void *bytes = read_entry(file, key, count);
  if (bytes) futimens(file, NULL); /* marks it as used */
  close(file);
  return bytes;
}

typedef struct {
  struct timespec used;
  off_t bytes;
  const char *name;
} entry;

static int is_entry(const struct dirent *file) {
  const char *name = file->d_name;
  size_t length = sizeof PREFIX - 1;
  return strncmp(name, PREFIX, length) == 0 && strspn(name + length, "0123456789abcdef") == 2 * sizeof(digest);
}

static int newest_first(const void *first, const void *second) {
  struct timespec a = ((const entry *)first)->used, b = ((const entry *)second)->used;
  return a.tv_sec != b.tv_sec ? (a.tv_sec < b.tv_sec) - (a.tv_sec > b.tv_sec) : (int)(b.tv_nsec - a.tv_nsec);
}

static void remove_oldest(int folder, struct dirent **files, int count) {
  entry *entries = calloc((size_t)count, sizeof *entries);
  if (!entries) return;
  for (int i = 0; i < count; i++) {
    struct stat about = {0};
    fstatat(folder, files[i]->d_name, &about, AT_SYMLINK_NOFOLLOW);
    entries[i] = (entry){about.st_mtim, about.st_size, files[i]->d_name};
  }
  qsort(entries, (size_t)count, sizeof *entries, newest_first);
  off_t total = 0;
  for (int i = 0; i < count; i++) {
    total += entries[i].bytes;
    if (i >= CACHE_MOST_ENTRIES || total > CACHE_MOST_BYTES) unlinkat(folder, entries[i].name, 0);
  }
  free(entries);
}

static void trim(const char *path) {
  int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  struct dirent **files = NULL;
  int count = scandirat(folder, ".", &files, is_entry, NULL);
  if (count > 0) remove_oldest(folder, files, count);
  for (int i = 0; i < count; i++) free(files[i]);
  free(files);
  close(folder);
}

static void make_folders(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
  mkdir(path, S_IRWXU);
}

void cache_write(const digest *key, const void *bytes, size_t count) {
  char folder[PATH_MAX], path[PATH_MAX], temporary[PATH_MAX];
  if (count > CACHE_MOST_BYTES - sizeof(digest) || !find_folder(folder)) return;
  if (!name_entry(folder, key, "", path) || !name_entry(folder, key, ".XXXXXX", temporary)) return;
  make_folders(folder);
  int file = mkostemp(temporary, O_CLOEXEC);
  if (file < 0) return;
  digest seal = seal_of(key, bytes, count);
  bool whole = write(file, bytes, count) == (ssize_t)count && write(file, &seal, sizeof seal) == (ssize_t)sizeof seal;
  if (close(file) != 0 || !whole || rename(temporary, path) != 0) unlink(temporary);
  trim(folder);
}
