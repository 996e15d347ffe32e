/* treadle-mpi: `treadle train` on the ranks of an MPI job. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/process.h"
#include "job.h"

#include <string.h>

static const char help[] =
    "Usage: mpirun -n RANKS treadle-mpi train [OPTIONS] DATA [MODEL]\n"
    "Trains one linear model on rows that are split among the ranks. 'treadle-mpi train --help' lists the options,\n"
    "which are those of 'treadle train'. The first rank prints, and writes MODEL.\n"
    "\n"
    "DATA, and the FILE of --validate, take two forms:\n"
    "  one file   Every rank reads its own part of plain LIBSVM text. It must read all of any other file, such as\n"
    "             CSV or a compressed one, and then keeps its part. A pipe cannot be shared.\n"
    "  shards     {rank} in the name stands for each rank's number, from 0, and {rank:5} for that in five digits.\n"
    "             A shard may be compressed or empty. Shards of a table need the same columns, and cannot take\n"
    "             --missing mean. MODEL must be named.\n"
    "Every rank reads the whole files of --weights, --costs and --start. The weights follow the shards' order.\n"
    "\n"
    "The ranks of a machine share its cores, unless --threads or OMP_NUM_THREADS gives the count for each, and take\n"
    "its GPUs in turn, unless --device names one by number. Open MPI keeps each of one or two ranks to a single core\n"
    "unless it is given --bind-to none.\n"
    "\n"
    "  --help     show this\n"
    "  --version  show the version\n"
    "\n"
    "Examples:\n"
    "  mpirun -n 4 treadle-mpi train -s 0 clicks.svm clicks.model\n"
    "  mpirun -n 16 --hostfile hosts treadle-mpi train -s 0 --device gpu 'part-{rank:5}.zst' clicks.model\n"
    "  mpirun -n 2 --bind-to none treadle-mpi train -s 0 -C --refit news.train news.model\n";

int main(int count, char **words) {
  prepare_process();
  treadle_context *context = job_start(&count, &words);
  const char *name = count > 1 ? words[1] : NULL;
  if (!name) fail("name the command: train (see 'treadle-mpi --help')");
  if (asks_for_help(name) || strcmp(name, "help") == 0) finish_with(help);
  if (strcmp(name, "--version") == 0) finish_with_version();
  if (strcmp(name, "train") != 0) fail("unknown command '%s': treadle-mpi has only train", name);
  run_train(context, words + 2);
  finish();
}
