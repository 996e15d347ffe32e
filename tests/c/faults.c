#include "faults.h"

#include "check.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_BLOCKS = 1 << 14 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
  bool is_armed, lasts;
  fault_kind kind;
  int64_t calls_left;
  const void *victim;
} fault;

/* Addresses are kept negated, so that this list does not hide a leak from LeakSanitizer. */
static struct {
  uintptr_t negated;
  const void *taker;
} held[MOST_BLOCKS];
static int held_count;

void faults_arm(fault_kind kind, int64_t turn, bool lasts) {
  pthread_mutex_lock(&lock);
  fault.is_armed = true;
  fault.lasts = lasts;
  fault.kind = kind;
  fault.calls_left = turn;
  fault.victim = NULL;
  pthread_mutex_unlock(&lock);
}

const void *faults_disarm(void) {
  pthread_mutex_lock(&lock);
  fault.is_armed = false;
  const void *victim = fault.victim;
  pthread_mutex_unlock(&lock);
  return victim;
}

bool fault_strikes(fault_kind kind, const void *caller) {
  pthread_mutex_lock(&lock);
  bool counts = fault.is_armed && (kind == fault.kind || (kind == FAULT_DISK && fault.kind == FAULT_PLAIN_DISK));
  bool strikes = counts && (fault.victim ? fault.lasts : fault.calls_left-- == 0);
  if (strikes && !fault.victim) fault.victim = caller;
  pthread_mutex_unlock(&lock);
  if (strikes) errno = kind == FAULT_DISK ? ENOSPC : ENOMEM;
  return strikes;
}

void *hold_block(void *block, const void *taker) {
  if (!block) return NULL;
  pthread_mutex_lock(&lock);
  CHECK(held_count < MOST_BLOCKS);
  held[held_count].negated = -(uintptr_t)block;
  held[held_count++].taker = taker;
  pthread_mutex_unlock(&lock);
  return block;
}

/* The library also frees blocks that are not on the list, such as those of open_memstream(). */
void drop_block(const void *block) {
  pthread_mutex_lock(&lock);
  int place = block ? held_count - 1 : -1;
  while (place >= 0 && held[place].negated != -(uintptr_t)block) place--;
  if (place >= 0) memmove(held + place, held + place + 1, (size_t)(--held_count - place) * sizeof *held);
  pthread_mutex_unlock(&lock);
}

int faults_held_blocks(const void **taker) {
  pthread_mutex_lock(&lock);
  int count = held_count;
  if (taker) *taker = count ? held[count - 1].taker : NULL;
  pthread_mutex_unlock(&lock);
  return count;
}

#define TAKE(call) (FAULT_STRIKES(FAULT_HOST) ? NULL : HOLD_BLOCK(call))

void *faulty_malloc(size_t bytes) { return TAKE(malloc(bytes)); }
void *faulty_calloc(size_t count, size_t bytes) { return TAKE(calloc(count, bytes)); }
void *faulty_aligned_alloc(size_t alignment, size_t bytes) { return TAKE(aligned_alloc(alignment, bytes)); }
char *faulty_strdup(const char *text) { return TAKE(strdup(text)); }
char *faulty_strndup(const char *text, size_t most) { return TAKE(strndup(text, most)); }

void *faulty_realloc(void *block, size_t bytes) {
  if (FAULT_STRIKES(FAULT_HOST)) return NULL;
  drop_block(block);
  return HOLD_BLOCK(realloc(block, bytes));
}

void *faulty_reallocarray(void *block, size_t count, size_t bytes) {
  if (FAULT_STRIKES(FAULT_HOST)) return NULL;
  drop_block(block);
  return HOLD_BLOCK(reallocarray(block, count, bytes));
}

int faulty_posix_memalign(void **block, size_t alignment, size_t bytes) {
  int error = FAULT_STRIKES(FAULT_HOST) ? ENOMEM : posix_memalign(block, alignment, bytes);
  if (!error) HOLD_BLOCK(*block);
  return error;
}

int faulty_asprintf(char **text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = FAULT_STRIKES(FAULT_HOST) ? -1 : vasprintf(text, format, arguments);
  va_end(arguments);
  if (length >= 0) HOLD_BLOCK(*text);
  return length;
}

void faulty_free(void *block) {
  drop_block(block);
  free(block);
}

void *faulty_mmap(void *place, size_t bytes, int protection, int flags, int descriptor, off_t offset) {
  void *block = FAULT_STRIKES(FAULT_HOST) ? MAP_FAILED : mmap(place, bytes, protection, flags, descriptor, offset);
  return block == MAP_FAILED ? block : HOLD_BLOCK(block);
}

int faulty_munmap(void *block, size_t bytes) {
  drop_block(block);
  return munmap(block, bytes);
}

FILE *faulty_fopen(const char *path, const char *mode) { return TAKE(fopen(path, mode)); }
FILE *faulty_open_memstream(char **text, size_t *length) { return TAKE(open_memstream(text, length)); }

int faulty_fclose(FILE *file) {
  drop_block(file);
  return fclose(file);
}

int faulty_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
  return FAULT_STRIKES(FAULT_HOST) ? EAGAIN : pthread_create(thread, attributes, run, argument);
}

int faulty_open(const char *path, int flags, ...) {
  bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
  va_list arguments;
  va_start(arguments, flags);
  mode_t mode = is_nameless || flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
  va_end(arguments);
  if (is_nameless && fault.is_armed && fault.kind == FAULT_PLAIN_DISK) {
    errno = EOPNOTSUPP;
    return -1;
  }
  return (flags & O_ACCMODE) != O_RDONLY && FAULT_STRIKES(FAULT_DISK) ? -1 : open(path, flags, mode);
}

/* Takes part of what it is given, as a disk that is filling up does. */
ssize_t faulty_write(int descriptor, const void *bytes, size_t count) {
  enum { SHORT_WRITE = 256 };
  return FAULT_STRIKES(FAULT_DISK) ? -1 : write(descriptor, bytes, count > SHORT_WRITE ? count - count / 4 : count);
}

int faulty_close(int descriptor) {
  bool was_written = (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY;
  int result = close(descriptor);
  return was_written && FAULT_STRIKES(FAULT_DISK) ? -1 : result;
}

int faulty_linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
  return FAULT_STRIKES(FAULT_DISK) ? -1 : linkat(from_folder, from, to_folder, to, flags);
}

int faulty_rename(const char *from, const char *to) { return FAULT_STRIKES(FAULT_DISK) ? -1 : rename(from, to); }
