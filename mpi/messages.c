/* Nothing here allocates, since a lack of memory may be what there is to tell. */
#include "messages.h"

#include "cli/progress.h"
#include "cli/team.h"
#include "job.h"

#include <mpi.h>
#include <string.h>

enum {
  LINE_BYTES = 8 << 10, /* more than any of the library's messages */
  LIST_BYTES = 64 << 10 /* some hundreds of notices; a rank other than the first drops any more */
};

/* Texts that each end with a NUL. */
typedef struct {
  char text[LIST_BYTES];
  int length;
} notice_list;

static char own_failure[LINE_BYTES];
static notice_list known;

/* False if it is there already. */
static bool remember(const char *notice) {
  for (const char *each = known.text; each < known.text + known.length; each += strlen(each) + 1)
    if (strcmp(each, notice) == 0) return false;
  const int bytes = (int)strlen(notice) + 1;
  if (bytes > LIST_BYTES - known.length) return true;
  memcpy(known.text + known.length, notice, (size_t)bytes);
  known.length += bytes;
  return true;
}

static void print_line(const char *origin, const char *text) {
  progress_erase();
  fprintf(stderr, "treadle: %s%s\n", origin, text);
}

bool team_takes_message(const char *level, const char *format, va_list arguments) {
  char notice[LINE_BYTES], *line = *level ? notice : own_failure;
  const int taken = snprintf(line, LINE_BYTES, "%s", level);
  vsnprintf(line + taken, (size_t)(LINE_BYTES - taken), format, arguments);
  if (!*level) return true;
  remember(notice);
  if (team_leads()) print_line("", notice);
  return true;
}

const char *messages_failure(void) { return own_failure; }
void messages_print_failure(const char *failure) { print_line("", failure); }

static void print_news_of(int rank) {
  static notice_list theirs;
  MPI_Status received;
  MPI_Recv(theirs.text, LIST_BYTES, MPI_CHAR, rank, 0, MPI_COMM_WORLD, &received);
  MPI_Get_count(&received, MPI_CHAR, &theirs.length);
  char origin[32];
  snprintf(origin, sizeof origin, "rank %d: ", rank);
  for (const char *each = theirs.text; each < theirs.text + theirs.length; each += strlen(each) + 1)
    if (remember(each)) print_line(origin, each);
}

void messages_collect(void) {
  if (!team_leads()) MPI_Send(known.text, known.length, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
  for (int rank = 1; team_leads() && rank < team_size(); rank++) print_news_of(rank);
}
