#include "data/solvers.h"

#include <string.h>

static const solver_facts SOLVERS[] = {
    {"L2R_LR", TREADLE_L2R_LR, TASK_CLASSIFICATION, true},
    {"L2R_L2LOSS_SVC_DUAL", TREADLE_L2R_L2LOSS_SVC_DUAL, TASK_CLASSIFICATION, false},
    {"L2R_L2LOSS_SVC", TREADLE_L2R_L2LOSS_SVC, TASK_CLASSIFICATION, false},
    {"L2R_L1LOSS_SVC_DUAL", TREADLE_L2R_L1LOSS_SVC_DUAL, TASK_CLASSIFICATION, false},
    {"MCSVM_CS", TREADLE_MCSVM_CS, TASK_CLASSIFICATION, false},
    {"L1R_L2LOSS_SVC", TREADLE_L1R_L2LOSS_SVC, TASK_CLASSIFICATION, false},
    {"L1R_LR", TREADLE_L1R_LR, TASK_CLASSIFICATION, true},
    {"L2R_LR_DUAL", TREADLE_L2R_LR_DUAL, TASK_CLASSIFICATION, true},
    {"L2R_L2LOSS_SVR", TREADLE_L2R_L2LOSS_SVR, TASK_REGRESSION, false},
    {"L2R_L2LOSS_SVR_DUAL", TREADLE_L2R_L2LOSS_SVR_DUAL, TASK_REGRESSION, false},
    {"L2R_L1LOSS_SVR_DUAL", TREADLE_L2R_L1LOSS_SVR_DUAL, TASK_REGRESSION, false},
    {"ONECLASS_SVM", TREADLE_ONECLASS_SVM, TASK_ONE_CLASS, false},
};

enum { SOLVER_COUNT = sizeof SOLVERS / sizeof *SOLVERS };

const solver_facts *solver_numbered(treadle_solver number) {
  for (int i = 0; i < SOLVER_COUNT; i++)
    if (SOLVERS[i].number == number) return &SOLVERS[i];
  return NULL;
}

const solver_facts *solver_named(const char *name, size_t length) {
  for (int i = 0; i < SOLVER_COUNT; i++)
    if (strlen(SOLVERS[i].name) == length && memcmp(SOLVERS[i].name, name, length) == 0) return &SOLVERS[i];
  return NULL;
}
