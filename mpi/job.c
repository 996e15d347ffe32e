/* Every rank ends in team_leave(). One that fails by itself tells the others there, in the place of the collective call
 * that they are making. MPI's own errors end the whole job, as they do by default. */
#include "job.h"

#include "cli/console.h"
#include "cli/team.h"
#include "machine.h"
#include "messages.h"
#include "treadle/ranks.h"

#include <mpi.h>
#include <stdlib.h>

static struct {
  int rank, ranks;
  treadle_context *context; /* NULL until it has joined */
  bool all_have_failed;
} job;

int job_rank(void) { return job.rank; }
int team_size(void) { return job.ranks; }
const treadle_context *job_context(void) { return job.context; }
bool team_leads(void) { return job.rank == 0; }
void team_has_failed(void) { job.all_have_failed = true; }

static bool all_reduce(void *user, void *numbers, int64_t count, treadle_number_type type,
                       treadle_reduction reduction) {
  (void)user;
  return MPI_Allreduce(MPI_IN_PLACE, numbers, (int)count, type == TREADLE_DOUBLE ? MPI_DOUBLE : MPI_FLOAT,
                       reduction == TREADLE_SUM ? MPI_SUM : MPI_MAX, MPI_COMM_WORLD) == MPI_SUCCESS;
}

treadle_context *job_start(int *count, char ***words) {
  int threading = 0;
  machine_shorten_start();
  MPI_Init_thread(count, words, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &job.ranks);
  machine_survey();

  treadle_context *context = NULL;
  require(NULL, treadle_context_create(&context));
  require(context, treadle_context_join(context, job.rank, job.ranks, all_reduce, NULL));
  job.context = context;
  if (!team_leads() && !freopen("/dev/null", "w", stdout)) fail("/dev/null: cannot open it");
  show_notices(context);
  machine_share_cores(context);
  return context;
}

int team_leave(int status) {
  const char *failure = messages_failure();
  if (!job.context) {
    messages_print_failure(failure);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }
  const treadle_status own = status == EXIT_SUCCESS ? TREADLE_OK : TREADLE_ERROR_ARGUMENT;
  const bool has_failed = job.all_have_failed || treadle_ranks_agree(job.context, own, failure) != TREADLE_OK;
  messages_collect();
  if (has_failed && team_leads())
    messages_print_failure(status == EXIT_SUCCESS ? treadle_context_message(job.context) : failure);
  MPI_Barrier(MPI_COMM_WORLD); /* once a rank has exited with a failure, the launcher kills the rest */
  MPI_Finalize();
  return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
