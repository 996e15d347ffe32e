#include "treadle/describe.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/describe/findings.h"
#include "io/describe/lenient_read.h"

#include <stdlib.h>
#include <string.h>

/* fmin() and fmax() pass over the NaN that these start from. */
static void summarise_features(const data_census *census, treadle_description *description) {
  description->least_value = description->greatest_value = description->least_scale = description->greatest_scale = NAN;
  for (const column_facts *facts = census->features; facts < census->features + census->count; facts++) {
    if (facts->count == 0) continue;
    description->columns_in_use++;
    description->least_value = fmin(description->least_value, facts->least);
    description->greatest_value = fmax(description->greatest_value, facts->greatest);
    description->least_scale = fmin(description->least_scale, scale_of(facts));
    description->greatest_scale = fmax(description->greatest_scale, scale_of(facts));
  }
}

static treadle_status describe(treadle_context *context, data_census *census, treadle_description *description) {
  const treadle_dataset *data = description->dataset;
  description->has_header = data->schema.headings.count > 0;
  description->index_base = strcmp(description->format, "libsvm") == 0 ? !data->schema.zero_based : -1;
  TRY(census_take(context, data, census));
  summarise_features(census, description);
  const double zero = census->labels.count < data->rows ? 0 : NAN;
  description->least_label = fmin(census->labels.least, zero);
  description->greatest_label = fmax(census->labels.greatest, zero);
  if (!add_findings(census, description)) return OUT_OF_MEMORY(context);
  if (!labels_are_classes(data, census)) return TREADLE_OK;
  description->class_count = census->class_count;
  description->classes = census->classes;
  census->classes = NULL;
  return TREADLE_OK;
}

treadle_status treadle_data_describe(treadle_context *context, const char *path, const treadle_read_options *options,
                                     treadle_description *description) {
  if (!path) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the path is NULL");
  if (!description || description->size < sizeof *description)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the description must start from TREADLE_DESCRIPTION_INIT");
  treadle_description made = TREADLE_DESCRIPTION_INIT;
  data_census census = {0};
  treadle_status status = lenient_read(context, path, options, &made);
  if (status == TREADLE_OK) status = describe(context, &census, &made);
  census_release(&census);
  if (status != TREADLE_OK) treadle_description_release(&made);
  copy_versioned(description, &made);
  return status;
}

void treadle_description_release(treadle_description *description) {
  if (!description) return;
  for (int i = 0; i < description->finding_count; i++) free((void *)description->findings[i].message);
  free((void *)description->findings);
  free((void *)description->classes);
  free((void *)description->refusal);
  free((void *)description->needed_options);
  treadle_dataset_destroy(description->dataset);
  *description = (treadle_description){.size = description->size};
}
