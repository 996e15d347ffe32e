/* Output files appear whole or not at all. */
#include "files.h"
#include "io/output_file.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static treadle_context *context;

static treadle_status put(const char *path, const char *text) {
  output_file output;
  treadle_status status = output_open(context, path, &output);
  return status == TREADLE_OK ? output_finish(&output, output_write(&output, text, (int64_t)strlen(text))) : status;
}

static void check_failure(const char *path, const char *message) {
  int files = count_files();
  CHECK_STATUS(context, put(path, "more than eight bytes"), TREADLE_ERROR_FILE);
  CHECK_CONTAINS(treadle_context_message(context), message);
  CHECK_EQUAL(count_files(), files);
}

static mode_t mode_of(const char *path) {
  struct stat facts = {0};
  CHECK(lstat(path, &facts) == 0);
  return facts.st_mode;
}

static void keeps_the_old_file_until_the_end(void) {
  output_file first, second;
  CHECK_OK(context, output_open(context, write_text("file", "old"), &first));
  CHECK_OK(context, output_open(context, "file", &second));
  CHECK_OK(context, output_write(&first, "first", 5));
  CHECK_OK(context, output_write(&second, "second", 6));
  CHECK_STATUS(context, output_finish(&first, TREADLE_CANCELLED), TREADLE_CANCELLED);
  check_file_holds("file", "old");
  CHECK_OK(context, output_finish(&second, TREADLE_OK));
  check_file_holds("file", "second");
  CHECK_EQUAL(count_files(), 1);
}

static void keeps_modes_and_links(void) {
  umask(027);
  CHECK(mkdir("folder", 0700) == 0 && symlink("../real", "folder/link") == 0 && symlink("folder/link", "link") == 0);
  CHECK_OK(context, put("link", "new"));
  CHECK_EQUAL(mode_of("real"), S_IFREG | 0640);
  CHECK(chmod("real", 0606) == 0);
  CHECK_OK(context, put("link", "newer"));
  CHECK_EQUAL(mode_of("real"), S_IFREG | 0606);
  check_file_holds("real", "newer");
  CHECK(S_ISLNK(mode_of("link")) && S_ISLNK(mode_of("folder/link")) && unlink("folder/link") == 0);
}

static void writes_pipes_and_descriptors_directly(void) {
  char text[32] = "";
  CHECK(mkfifo("pipe", 0600) == 0);
  int reader = open("pipe", O_RDONLY | O_NONBLOCK);
  CHECK_OK(context, put("pipe", "piped"));
  CHECK(read(reader, text, sizeof text) == 5 && S_ISFIFO(mode_of("pipe")) && close(reader) == 0);

  int log = open("log", O_WRONLY | O_CREAT, 0600);
  snprintf(text, sizeof text, "/dev/fd/%d", log);
  CHECK_EQUAL(write(log, "before ", 7), 7);
  CHECK_OK(context, put(text, "between"));
  CHECK(write(log, " after", 6) == 6 && close(log) == 0);
  check_file_holds("log", "before between after");
}

static void reports_what_cannot_be_opened(void) {
  check_failure("absent/file", "absent/file: cannot write: No such file");
  check_failure("", "No such file");
  check_failure(".", "it is a folder");
  CHECK(symlink("loop", "loop") == 0);
  check_failure("loop", "symbolic links");
  CHECK(chmod(write_text("locked", "old"), 0444) == 0);
  if (geteuid() != 0) check_failure("locked", "Permission denied");
}

/* A limit on the size of files stands in for a full disk. */
static void keeps_the_old_file_when_writing_fails(void) {
  struct rlimit usual;
  write_text("file", "old");
  CHECK(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &usual) == 0);
  CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, usual.rlim_max}) == 0);
  check_failure("file", "file: cannot write: File too large");
  CHECK(setrlimit(RLIMIT_FSIZE, &usual) == 0);
  check_file_holds("file", "old");
}

int main(void) {
  enter_scratch_folder();
  context = cpu_context(1);
  RUN(keeps_the_old_file_until_the_end);
  RUN(keeps_modes_and_links);
  RUN(writes_pipes_and_descriptors_directly);
  RUN(reports_what_cannot_be_opened);
  RUN(keeps_the_old_file_when_writing_fails);
  treadle_context_destroy(context);
  return 0;
}
