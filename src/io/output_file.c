/* The helpers here return 0 or an errno value. */
#include "io/output_file.h"

#include "io/file_error.h"
#include "io/tokens.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The length of the path up to and including its last slash. */
static int folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (int)(slash + 1 - path) : 0;
}

/* The open descriptor that a path names, or -1. Opening it anew would lose its place in a redirected file. */
static int descriptor_named(const char *path) {
  const char *number = path + folder_length(path);
  token folder = {path, number};
  if (!token_equals(folder, "/dev/fd/") && !token_equals(folder, "/proc/self/fd/")) return -1;
  char *end = NULL;
  long descriptor = strtol(number, &end, 10);
  return end > number && !*end && descriptor >= 0 && descriptor <= INT_MAX ? (int)descriptor : -1;
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static int follow_links(const char *path, char target[PATH_MAX]) {
  enum { MOST_LINKS = 40 }; /* as in the kernel */
  if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX) return ENAMETOOLONG;
  for (int links = 0; links < MOST_LINKS; links++) {
    char link[PATH_MAX];
    ssize_t length = descriptor_named(target) < 0 ? readlink(target, link, sizeof link) : -1;
    if (length <= 0) return 0;
    int kept = link[0] == '/' ? 0 : folder_length(target);
    if (kept + length >= PATH_MAX) return ENAMETOOLONG;
    memcpy(target + kept, link, (size_t)length);
    target[kept + length] = '\0';
  }
  return ELOOP;
}

static int hold(output_file *output, int descriptor) {
  output->descriptor = descriptor;
  return descriptor < 0 ? errno : 0;
}

static int link_nameless(const output_file *output) {
  char open_file[32];
  snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", output->descriptor);
  return linkat(AT_FDCWD, open_file, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
}

/* Gives the nameless file a temporary name, or creates a file under one.
 * Not mkstemp(), whose files ignore the umask, which a library cannot read without changing it. */
static int name_temporary(output_file *output, mode_t mode) {
  enum { MOST_ATTEMPTS = 10000 }; /* each one taken is another thread's, or was left by a killed process */
  int error = EEXIST;
  for (int attempt = 0; attempt < MOST_ATTEMPTS && error == EEXIST; attempt++) {
    if (snprintf(output->temporary, PATH_MAX, "%.*s.treadle-%ld-%d.tmp", folder_length(output->target), output->target,
                 (long)getpid(), attempt) >= PATH_MAX)
      error = ENAMETOOLONG;
    else if (output->nameless)
      error = link_nameless(output);
    else
      error = hold(output, open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  }
  if (error) output->temporary[0] = '\0';
  return error;
}

static int create_temporary(output_file *output, mode_t mode) {
  char folder[PATH_MAX + 1];
  snprintf(folder, sizeof folder, "%.*s.", folder_length(output->target), output->target);
  output->nameless =
      access("/proc/self/fd", X_OK) == 0 && hold(output, open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode)) == 0;
  return output->nameless ? 0 : name_temporary(output, mode);
}

static int create_replacement(output_file *output, const struct stat *old) {
  if (faccessat(AT_FDCWD, output->target, W_OK, AT_EACCESS) != 0) return errno; /* a rename would not ask */
  mode_t mode = old->st_mode & ACCESSPERMS;
  int error = create_temporary(output, mode);
  if (error) return error;
  /* Only root may give a file away, and some file systems have no modes: keep what can be kept. */
  if (fchown(output->descriptor, old->st_uid, old->st_gid) != 0) (void)!fchown(output->descriptor, -1, old->st_gid);
  fchmod(output->descriptor, mode);
  return 0;
}

static int share_descriptor(output_file *output, int descriptor) {
  int flags = fcntl(descriptor, F_GETFL);
  return flags < 0 || (flags & O_ACCMODE) == O_RDONLY ? EBADF : hold(output, fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

static int open_path(output_file *output, const char *path) {
  int error = follow_links(path, output->target);
  if (error) return error;
  int descriptor = descriptor_named(output->target);
  if (descriptor >= 0) return share_descriptor(output, descriptor);
  struct stat old;
  if (stat(path, &old) != 0) return errno == ENOENT && *path ? create_temporary(output, DEFFILEMODE) : errno;
  if (S_ISREG(old.st_mode)) return create_replacement(output, &old);
  return hold(output, (int)TEMP_FAILURE_RETRY(open(path, O_WRONLY | O_CLOEXEC))); /* a pipe waits for its reader */
}

treadle_status output_open(treadle_context *context, const char *path, output_file *output) {
  bool standard = strcmp(path, "-") == 0;
  *output = (output_file){.context = context, .name = standard ? "standard output" : path};
  int error = open_path(output, standard ? "/dev/fd/1" : path);
  return error ? fail_on_file(context, output->name, "write", error) : TREADLE_OK;
}

treadle_status output_write(output_file *output, const char *bytes, int64_t count) {
  for (int64_t done = 0; done < count;) {
    ssize_t written = write(output->descriptor, bytes + done, (size_t)(count - done));
    if (written >= 0)
      done += written;
    else if (errno == EINTR || errno == EAGAIN)
      poll(&(struct pollfd){.fd = output->descriptor, .events = POLLOUT}, 1, -1);
    else
      return fail_on_file(output->context, output->name, "write", errno);
  }
  return TREADLE_OK;
}

treadle_status output_finish(output_file *output, treadle_status status) {
  int error = status == TREADLE_OK && output->nameless ? name_temporary(output, 0) : 0;
  bool replacing = output->temporary[0] != '\0';
  if (close(output->descriptor) != 0) error = errno; /* a network file system may report a full disk only now */
  if (status == TREADLE_OK && !error && replacing && rename(output->temporary, output->target) != 0) error = errno;
  if (status == TREADLE_OK && error) status = fail_on_file(output->context, output->name, "write", error);
  if (status != TREADLE_OK && replacing) unlink(output->temporary);
  return status;
}

/* It makes the temporary file and drops it, since permissions do not tell all: root passes them even in /proc.
 * A pipe or a device is not opened, since whatever is at its other end would notice. */
treadle_status treadle_output_check(treadle_context *context, const char *path) {
  struct stat old;
  bool is_special = strcmp(path, "-") != 0 && stat(path, &old) == 0 && !S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode);
  if (is_special) return TREADLE_OK;
  output_file trial;
  TRY(output_open(context, path, &trial));
  output_finish(&trial, TREADLE_CANCELLED);
  return TREADLE_OK;
}
