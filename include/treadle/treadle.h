/* Treadle: linear models, integrals and heat on a GPU or a CPU. This header includes the whole API. */
#ifndef TREADLE_TREADLE_H
#define TREADLE_TREADLE_H

#include "treadle/context.h"
#include "treadle/dataset.h"
#include "treadle/describe.h"
#include "treadle/devices.h"
#include "treadle/heat.h"
#include "treadle/integrate.h"
#include "treadle/loss.h"
#include "treadle/matrix.h"
#include "treadle/matrix_files.h"
#include "treadle/model.h"
#include "treadle/output.h"
#include "treadle/predict.h"
#include "treadle/ranks.h"
#include "treadle/reading.h"
#include "treadle/samples.h"
#include "treadle/status.h"
#include "treadle/table.h"
#include "treadle/train.h"
#include "treadle/validate.h"
#include "treadle/vector.h"

#endif
