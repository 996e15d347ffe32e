#include "data/losses.h"

#include "base/text.h"

#include <string.h>

#define CLASSES TREADLE_TASK_CLASSIFICATION
#define VALUES TREADLE_TASK_REGRESSION
#define NONE TREADLE_NO_SOLVER

static const loss_facts LOSSES[] = {
    [TREADLE_LOSS_HINGE] = {"hinge", CLASSES, TREADLE_L2R_L1LOSS_SVC_DUAL, LOSS_KINKED},
    [TREADLE_LOSS_SQUARED_HINGE] = {"squared-hinge", CLASSES, TREADLE_L2R_L2LOSS_SVC_DUAL, LOSS_PIECEWISE},
    [TREADLE_LOSS_HUBER_HINGE] = {"huber-hinge", CLASSES, NONE, LOSS_PIECEWISE, PARAMETER_POSITIVE, 0.5},
    [TREADLE_LOSS_LOGISTIC] = {"logistic", CLASSES, TREADLE_L2R_LR, LOSS_SMOOTH},
    [TREADLE_LOSS_EXPONENTIAL] = {"exponential", CLASSES, NONE, LOSS_SMOOTH},
    [TREADLE_LOSS_NOVELTY] = {"novelty", TREADLE_TASK_ONE_CLASS, NONE, LOSS_KINKED, PARAMETER_POSITIVE, 1},
    [TREADLE_LOSS_SQUARED] = {"squared", VALUES, TREADLE_L2R_L2LOSS_SVR, LOSS_PIECEWISE},
    [TREADLE_LOSS_ABSOLUTE] = {"absolute", VALUES, TREADLE_L2R_L1LOSS_SVR_DUAL, LOSS_KINKED},
    [TREADLE_LOSS_EPSILON_INSENSITIVE] = {"epsilon-insensitive", VALUES, TREADLE_L2R_L1LOSS_SVR_DUAL, LOSS_KINKED,
                                          PARAMETER_TUBE},
    [TREADLE_LOSS_SQUARED_EPSILON_INSENSITIVE] = {"squared-epsilon-insensitive", VALUES, TREADLE_L2R_L2LOSS_SVR,
                                                  LOSS_PIECEWISE, PARAMETER_TUBE},
    [TREADLE_LOSS_QUANTILE] = {"quantile", VALUES, NONE, LOSS_KINKED, PARAMETER_FRACTION, 0.5},
    [TREADLE_LOSS_HUBER] = {"huber", VALUES, NONE, LOSS_PIECEWISE, PARAMETER_POSITIVE, 1},
    [TREADLE_LOSS_POISSON] = {"poisson", VALUES, NONE, LOSS_SMOOTH},
    [TREADLE_LOSS_MULTICLASS_HINGE] = {"multiclass-hinge", CLASSES, TREADLE_MCSVM_CS, LOSS_KINKED},
    [TREADLE_LOSS_ROC_AREA] = {"roc-area", CLASSES, NONE, LOSS_KINKED},
    [TREADLE_LOSS_RANKING] = {"ranking", TREADLE_TASK_RANKING, NONE, LOSS_KINKED},
    [TREADLE_LOSS_F_BETA] = {"f-beta", CLASSES, NONE, LOSS_KINKED, PARAMETER_POSITIVE, 1},
    [TREADLE_LOSS_FORMULA] = {"formula", TREADLE_TASK_OF_LOSS, NONE, LOSS_KINKED},
    [TREADLE_LOSS_CALLBACK] = {"callback", TREADLE_TASK_OF_LOSS, NONE, LOSS_KINKED},
    [TREADLE_LOSS_SOFTMAX] = {"softmax", CLASSES, NONE, LOSS_SMOOTH},
    [TREADLE_LOSS_ONE_CLASS] = {"one-class", TREADLE_TASK_ONE_CLASS, TREADLE_ONECLASS_SVM, LOSS_KINKED,
                                PARAMETER_FRACTION, 0.5},
};

enum { LOSS_COUNT = sizeof LOSSES / sizeof *LOSSES };

static const struct {
  const char *name;
  treadle_loss loss;
} ALIASES[] = {
    {"least-squares", TREADLE_LOSS_SQUARED},
    {"pinball", TREADLE_LOSS_QUANTILE},
    {"multiclass", TREADLE_LOSS_MULTICLASS_HINGE},
    {"crammer-singer", TREADLE_LOSS_MULTICLASS_HINGE},
    {"roc", TREADLE_LOSS_ROC_AREA},
    {"auc", TREADLE_LOSS_ROC_AREA},
    {"pairwise", TREADLE_LOSS_RANKING},
    {"f1", TREADLE_LOSS_F_BETA},
};

const loss_facts *loss_numbered(treadle_loss loss) {
  return (int)loss > TREADLE_LOSS_OF_SOLVER && (int)loss < LOSS_COUNT ? &LOSSES[loss] : NULL;
}

const char *treadle_loss_name(treadle_loss loss) { return loss_numbered(loss) ? LOSSES[loss].name : NULL; }

/* `known` is in lower case. */
static bool spells(const char *given, const char *known) {
  for (;; given++, known++) {
    given += strspn(given, "-_ ");
    known += strspn(known, "-");
    if (lower_case(*given) != *known) return false;
    if (!*known) return true;
  }
}

treadle_loss treadle_loss_named(const char *name) {
  for (int loss = TREADLE_LOSS_OF_SOLVER + 1; loss < LOSS_COUNT; loss++)
    if (spells(name, LOSSES[loss].name)) return (treadle_loss)loss;
  for (size_t i = 0; i < sizeof ALIASES / sizeof *ALIASES; i++)
    if (spells(name, ALIASES[i].name)) return ALIASES[i].loss;
  return TREADLE_LOSS_OF_SOLVER;
}
