/* What reports add about the ranks. Every rank makes the same all-reduces, so the first's count speaks for each. */
#include "cli/team.h"
#include "job.h"
#include "treadle/ranks.h"

#include <inttypes.h>

void team_print_summary(FILE *stream, const treadle_dataset *dataset) {
  int64_t calls = 0, bytes = 0;
  treadle_ranks_traffic(job_context(), &calls, &bytes);
  fprintf(stream, "ranks      %d, with %" PRId64 " rows and %" PRId64 " entries in all\n", team_size(),
          treadle_dataset_all_rows(dataset), treadle_dataset_all_entries(dataset));
  fprintf(stream, "traffic    %" PRId64 " all-reduces, of %" PRId64 " bytes in all\n", calls, bytes);
}

void team_write_members(json_writer *json) {
  int64_t calls = 0, bytes = 0;
  treadle_ranks_traffic(job_context(), &calls, &bytes);
  json_integer(json, "ranks", team_size());
  json_integer(json, "threads", treadle_context_threads(job_context()));
  json_open_object(json, "traffic");
  json_integer(json, "calls", calls);
  json_integer(json, "bytes", bytes);
  json_close_object(json);
}
