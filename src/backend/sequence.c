#include "backend/sequence.h"

void sequence_point(const sequence_task *task, int dimensions, int replicate, int64_t number, double *point) {
  uint64_t position = sequence_position(task, (number - 1) / LATTICE_CELLS);
  for (int v = 0; v < dimensions; v++) {
    lattice_phase phase = lattice_block_phase(&task->axes[v], task->shifts[replicate * dimensions + v], position);
    point[v] = lattice_map(&task->axes[v], (int)((phase.entry + number - 1) % LATTICE_CELLS), phase.fraction).place;
  }
}
