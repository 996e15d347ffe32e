#include "machine.h"

#include "cli/console.h"
#include "treadle/ranks.h"

#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
  int rank, ranks;
  int own_cores, own_share; /* that this rank may use, and that it would get if each were divided among its users */
  int used_cores;           /* that any rank may use */
} machine;

static cpu_set_t cores_of(pid_t process) {
  cpu_set_t cores;
  if (sched_getaffinity(process, sizeof cores, &cores) != 0) CPU_ZERO(&cores);
  return cores;
}

/* Probing for networks and devices takes Open MPI a quarter of a second. The transports are set together, since a
 * site's file may have turned off shared memory in favour of a layer that this passes over. */
void machine_shorten_start(void) {
  const char *all = getenv("OMPI_COMM_WORLD_SIZE"), *here = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  if (!all || !here || strcmp(all, here) != 0) return;
  if (getenv("OMPI_MCA_pml") || getenv("OMPI_MCA_btl") || getenv("OMPI_MCA_mtl")) return;
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self,vader", 0);
  setenv("HWLOC_COMPONENTS", "-linuxio,-pci,-opencl,-gl", 0);
}

void machine_survey(void) {
  MPI_Comm neighbours;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &neighbours);
  MPI_Comm_rank(neighbours, &machine.rank);
  MPI_Comm_size(neighbours, &machine.ranks);
  const cpu_set_t own = cores_of(0);
  int users[CPU_SETSIZE], most_users = 1;
  for (int core = 0; core < CPU_SETSIZE; core++) users[core] = CPU_ISSET(core, &own) != 0;
  MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, neighbours);
  MPI_Comm_free(&neighbours);
  for (int core = 0; core < CPU_SETSIZE; core++) {
    machine.used_cores += users[core] > 0;
    if (CPU_ISSET(core, &own) && users[core] > most_users) most_users = users[core];
  }
  machine.own_cores = CPU_COUNT(&own);
  machine.own_share = machine.own_cores / most_users;
}

/* OMP_NUM_THREADS speaks of one process. Any other default that is not the count of cores is a quota on all. */
void machine_share_cores(treadle_context *context) {
  if (getenv("OMP_NUM_THREADS")) return;
  const int usual = treadle_context_threads(context);
  int share = usual == machine.own_cores ? machine.own_share : usual / machine.ranks;
  require(context, treadle_context_set_threads(context, share > 1 ? share : 1));
}

void machine_share_cards(treadle_context *context, const char *device) {
  if (!strchr(device, ':')) require(context, treadle_ranks_take_card(context, machine.rank));
}

/* Open MPI binds each of one or two ranks to a single core, and says so in these variables. */
void machine_note_idle_cores(void) {
  if (!getenv("OMPI_MCA_orte_bound_at_launch") || getenv("OMPI_MCA_hwloc_base_binding_policy") ||
      getenv("OMPI_MCA_rmaps_base_mapping_policy"))
    return;
  const cpu_set_t launchers = cores_of(getppid());
  if (machine.rank == 0 && machine.used_cores < CPU_COUNT(&launchers))
    print_note("mpirun has bound the ranks to %d of the machine's %d cores: give it --bind-to none to use all",
               machine.used_cores, CPU_COUNT(&launchers));
}
