/* The blocks are rewritten where they lie, in the data set's own storage. */
#include "io/csv_settle.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"
#include "data/survey.h"

#include <stdlib.h>

typedef struct {
  bool is_category;
  int32_t first_feature;
  double fill;
} source_rule;

typedef struct {
  long double sum; /* whose range holds any sum of doubles */
  int64_t gaps;
} column_total;

/* On one thread and in row order, so that a mean does not depend on how the file was cut. */
static bool find_means(const csv_plan *plan, treadle_dataset *dataset) {
  column_total *totals = allocate_zeroed(plan->source_count + 1, sizeof *totals);
  if (!totals) return false;
  for (const row_block *block = dataset->blocks; block < dataset->blocks + dataset->block_count; block++)
    for (int64_t k = 0; k < block_entries(block); k++) {
      column_total *total = &totals[block->column[k]];
      if (isnan(block->value[k]))
        total->gaps++;
      else
        total->sum += block->value[k];
    }
  for (int64_t source = 0; source < plan->source_count; source++) {
    schema_column *column = &dataset->schema.columns[plan->sources[source]];
    const int64_t present = dataset->rows - totals[source].gaps;
    if (column->role == COLUMN_NUMBER && present > 0)
      column->fill = (double)(totals[source].sum / (long double)present);
  }
  free(totals);
  return true;
}

static number_survey settle_block(const treadle_dataset *dataset, const source_rule *rules, row_block *block) {
  int64_t *start = (int64_t *)block->start, kept = 0;
  int32_t *column = (int32_t *)block->column;
  double *value = (double *)block->value;
  number_survey survey = EMPTY_SURVEY;
  for (int64_t row = 0, k = 0; row < block->rows; row++) {
    for (; value && k < start[row + 1]; k++) { /* only a block without entries lacks values */
      const source_rule *rule = &rules[column[k]];
      column[kept] = rule->first_feature + (rule->is_category ? (int32_t)value[k] : 0);
      value[kept] = rule->is_category ? 1 : isnan(value[k]) ? rule->fill : value[k];
      kept += value[kept] != 0;
    }
    start[row + 1] = kept;
    survey_row(&survey, dataset_line(dataset, block->first_row + row), block->label[row], kept - start[row],
               value ? value + start[row] : NULL);
  }
  block_forget_ones(block);
  return survey;
}

treadle_status csv_settle(treadle_context *context, const csv_plan *plan, treadle_dataset *dataset) {
  source_rule *rules = allocate_zeroed(plan->source_count + 1, sizeof *rules);
  number_survey *surveys = allocate(dataset->block_count, sizeof *surveys);
  const bool fits = rules && surveys && (dataset->schema.missing != TREADLE_MISSING_MEAN || find_means(plan, dataset));
  for (int64_t source = 0, feature = 0; fits && source < plan->source_count; source++) {
    const schema_column *column = &dataset->schema.columns[plan->sources[source]];
    rules[source] = (source_rule){column->role == COLUMN_CATEGORY, (int32_t)feature, column->fill};
    feature += column_features(column);
  }
  const int64_t blocks = fits ? dataset->block_count : 0;
#pragma omp parallel for schedule(dynamic) num_threads(threads_for(context->threads, blocks, 1))
  for (int64_t i = 0; i < blocks; i++) surveys[i] = settle_block(dataset, rules, &dataset->blocks[i]);
  dataset->entries = 0;
  dataset->all_ones = true;
  for (int64_t i = 0; i < blocks; i++) {
    dataset->blocks[i].first_entry = dataset->entries;
    dataset->entries += block_entries(&dataset->blocks[i]);
    dataset->all_ones &= !dataset->blocks[i].value;
    survey_extend(&dataset->survey, &surveys[i], 0);
  }
  free(rules);
  free(surveys);
  return fits ? TREADLE_OK : OUT_OF_MEMORY(context);
}
