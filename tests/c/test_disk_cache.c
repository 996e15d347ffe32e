#include "formulas.h"
#include "io/disk_cache.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The answers are those of Python's hashlib.blake2b(digest_size=32). */
static void the_digest_is_blake2b(void) {
  const struct {
    size_t length;
    const char *answer;
  } cases[] = {{0, "0e5751c026e543b2e8ab2eb06099daa1d1e5df47778f7787faab45cdf12fe3a8"},
               {3, "3d8c3d594928271f44aad7a04b177154806867bcf918e1549c0bc16f9da2b09b"},
               {128, "c3582f71ebb2be66fa5dd750f80baae97554f3b015663c8be377cfcb2488c1d1"},
               {129, "f7f3c46ba2564ff4c4c162da1f5b605f9f1c4aa6a20652a9f9a337c1a2f5b9c9"},
               {1000, "b372d0608f720c8c3dd41e9c8eecb10143b41abe520b616607e754bf79c08331"}};
  unsigned char bytes[1000];
  for (int i = 0; i < COUNT(bytes); i++) bytes[i] = (unsigned char)(i % 251);
  for (int i = 0; i < COUNT(cases); i++) {
    size_t first = cases[i].length / 3;
    digester running = digest_start();
    digest_add(&running, bytes, first);
    digest_add(&running, bytes + first, cases[i].length - first);
    digest result = digest_finish(&running);
    char digits[2 * sizeof result + 1];
    for (size_t k = 0; k < sizeof result; k++) snprintf(digits + 2 * k, 3, "%02x", result.bytes[k]);
    CHECK_CONTAINS(digits, cases[i].answer);
  }
}

static const digest KEY = {{1}}, OTHER_KEY = {{2}};

static bool holds_text(const digest *key) {
  size_t count = 0;
  char *bytes = cache_read(key, &count);
  if (!bytes) return false;
  CHECK(count == 4 && memcmp(bytes, "text", 4) == 0);
  free(bytes);
  return true;
}

/* Of the one file that matches. */
static void find_path(const char *pattern, char path[PATH_MAX]) {
  glob_t found;
  CHECK(glob(pattern, 0, NULL, &found) == 0 && found.gl_pathc == 1);
  snprintf(path, PATH_MAX, "%s", found.gl_pathv[0]);
  globfree(&found);
}

static void a_damaged_entry_is_a_miss(void) {
  char path[PATH_MAX], other[PATH_MAX];
  CHECK(!holds_text(&KEY));
  for (int length = 0; length < 40; length += 7) {
    cache_write(&KEY, "text", 4);
    CHECK(holds_text(&KEY) && count_files() == 1);
    find_path("*", path);
    CHECK(truncate(path, length) == 0 && !holds_text(&KEY));
  }
  cache_write(&KEY, "text", 4);
  int file = open(path, O_WRONLY);
  CHECK(file >= 0 && write(file, "n", 1) == 1 && close(file) == 0 && !holds_text(&KEY));

  cache_write(&OTHER_KEY, "text", 4);
  find_path("*-02*", other);
  CHECK(rename(other, path) == 0 && !holds_text(&KEY));
  CHECK(unlink(path) == 0 && mkfifo(path, S_IRWXU) == 0 && !holds_text(&KEY));
  CHECK(unlink(path) == 0);
}

static void a_cache_that_is_off_or_unwritable_keeps_nothing(void) {
  const char *const folders[] = {"", "plain-file/below"};
  write_text("plain-file", "");
  for (int i = 0; i < COUNT(folders); i++) {
    CHECK(setenv("TREADLE_CACHE_DIR", folders[i], 1) == 0);
    cache_write(&KEY, "text", 4);
    CHECK(!holds_text(&KEY) && count_files() == 1);
  }
  CHECK(unlink("plain-file") == 0);
}

static void the_default_folder_is_made(void) {
  char here[PATH_MAX], path[PATH_MAX];
  CHECK(getcwd(here, sizeof here) && unsetenv("TREADLE_CACHE_DIR") == 0 && setenv("HOME", here, 1) == 0);
  CHECK(setenv("XDG_CACHE_HOME", here, 1) == 0);
  cache_write(&KEY, "text", 4);
  find_path("treadle/*", path);
  CHECK(unlink(path) == 0 && rmdir("treadle") == 0 && unsetenv("XDG_CACHE_HOME") == 0);
  cache_write(&KEY, "text", 4);
  find_path(".cache/treadle/*", path);
  CHECK(unlink(path) == 0 && rmdir(".cache/treadle") == 0 && rmdir(".cache") == 0);
}

static void make_old(const char *path, time_t when, off_t bytes) {
  const struct timespec times[] = {{when, 0}, {when, 0}};
  CHECK((bytes == 0 || truncate(path, bytes) == 0) && utimensat(AT_FDCWD, path, times, 0) == 0);
}

static void only_the_least_recently_used_entries_are_removed(void) {
  char path[PATH_MAX];
  CHECK(setenv("TREADLE_CACHE_DIR", ".", 1) == 0);
  make_old(write_text("treadle-cache-notes", ""), 1, CACHE_MOST_BYTES);
  cache_write(&KEY, "text", 4);
  cache_write(&OTHER_KEY, "text", 4);
  find_path("*-01*", path);
  make_old(path, 2, 0);
  find_path("*-02*", path);
  make_old(path, 3, CACHE_MOST_BYTES);
  CHECK(holds_text(&KEY));
  cache_write(&(digest){{3}}, "text", 4);
  CHECK(access(path, F_OK) != 0 && holds_text(&KEY));
  CHECK_EQUAL(count_files(), 3);

  for (int i = 0; i < CACHE_MOST_ENTRIES; i++) {
    snprintf(path, sizeof path, "treadle-cache-%064x", i);
    make_old(write_text(path, ""), 4, 0);
  }
  cache_write(&OTHER_KEY, "text", 4);
  CHECK(holds_text(&KEY) && holds_text(&OTHER_KEY));
  CHECK_EQUAL(count_files(), CACHE_MOST_ENTRIES + 1);
}

int main(void) {
  enter_scratch_folder();
  CHECK(setenv("TREADLE_CACHE_DIR", ".", 1) == 0);
  RUN(the_digest_is_blake2b);
  RUN(a_damaged_entry_is_a_miss);
  RUN(a_cache_that_is_off_or_unwritable_keeps_nothing);
  RUN(the_default_folder_is_made);
  RUN(only_the_least_recently_used_entries_are_removed);
  return 0;
}
