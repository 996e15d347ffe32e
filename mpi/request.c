/* What a request to train means for one rank. */
#include "cli/console.h"
#include "cli/files.h"
#include "cli/team.h"
#include "job.h"
#include "machine.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char PLACEHOLDER[] = "{rank";

/* The length of "{rank}" or "{rank:5}" at `text`, which also gives the least count of digits. */
static size_t read_placeholder(const char *path, const char *text, int *digits) {
  char *end = (char *)text + strlen(PLACEHOLDER);
  const long width = *end == ':' && isdigit((unsigned char)end[1]) ? strtol(end + 1, &end, 10) : 1;
  if (*end != '}' || width > NAME_MAX)
    fail("%s: write {rank} for the rank's number, or {rank:5} for five digits", path);
  *digits = (int)width;
  return (size_t)(end + 1 - text);
}

static char *shard_of(const char *path, int rank) {
  char *shard = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&shard, &length);
  if (!stream) fail("out of memory");
  const char *rest = path;
  for (const char *found = NULL; (found = strstr(rest, PLACEHOLDER));) {
    int digits = 0;
    const size_t skipped = read_placeholder(path, found, &digits);
    fprintf(stream, "%.*s%0*d", (int)(found - rest), rest, digits, rank);
    rest = found + skipped;
  }
  fputs(rest, stream);
  if (fclose(stream) != 0 || !shard) fail("out of memory");
  return shard;
}

/* Too few ranks would otherwise train on some of the data without a word. */
static void warn_of_spare_shard(const char *path) {
  char *spare = shard_of(path, team_size());
  if (access(spare, F_OK) == 0)
    print_warning("%s and any later shards are not read: the last rank is %d", spare, team_size() - 1);
  free(spare);
}

static treadle_share take_share(const char **path) {
  if (!*path || !strstr(*path, PLACEHOLDER)) return TREADLE_SHARE_PART;
  warn_of_spare_shard(*path);
  *path = shard_of(*path, job_rank());
  return TREADLE_SHARE_SHARD;
}

/* The launcher gives standard input to the first rank alone. A pipe's text would go to whichever ranks came first, and
 * the others would wait for another writer. */
static void refuse_stream(const char *flag, const char *path) {
  struct stat file;
  if (!path || team_size() == 1) return;
  if (is_standard_stream(path)) fail("%s: ranks cannot share standard input: name a file", flag);
  if (stat(path, &file) == 0 && S_ISFIFO(file.st_mode)) fail("%s: ranks cannot share a pipe: name a file", path);
}

void team_share_request(treadle_context *context, train_request *request) {
  refuse_stream("--costs", request->costs_path);
  refuse_stream("--weights", request->weights_path);
  refuse_stream("--start", request->start_path);
  refuse_stream("--restart", request->restart_path);
  if (request->model_path && !request->line.files[1] && strstr(request->data_path, PLACEHOLDER))
    fail("name the MODEL to write when the data are shards");
  request->data_share = take_share(&request->data_path);
  request->held_out_share = take_share(&request->selection.held_out_path);
  request->quiet |= !team_leads();
  machine_share_cards(context, request->line.device);
  machine_note_idle_cores();
}
