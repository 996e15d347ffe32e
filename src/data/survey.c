#include "data/survey.h"

#include <limits.h>

static bool is_outdone(const sighting *largest, double value) {
  return !largest->line || fabs(value) > fabs(largest->value);
}

static bool is_class(double label) { return label >= INT_MIN && label <= INT_MAX && label == (int)label; }

static void survey_values(number_survey *survey, int64_t line, int64_t count, const double *values) {
  double largest = 0, smallest = survey->smallest_value;
#pragma omp simd reduction(max : largest) reduction(min : smallest)
  for (int64_t i = 0; i < count; i++) {
    double magnitude = fabs(values[i]), above_zero = magnitude > 0 ? magnitude : INFINITY;
    largest = largest > magnitude ? largest : magnitude;
    smallest = smallest < above_zero ? smallest : above_zero;
  }
  survey->smallest_value = smallest;
  if (!is_outdone(&survey->largest_value, largest)) return;
  while (fabs(*values) < largest) values++;
  survey->largest_value = (sighting){*values, line};
}

void survey_row(number_survey *survey, int64_t line, double label, int64_t entries, const double *values) {
  if (is_outdone(&survey->largest_label, label)) survey->largest_label = (sighting){label, line};
  if (!survey->non_class_label.line && !is_class(label)) survey->non_class_label = (sighting){label, line};
  const double one = 1;
  if (entries > 0) survey_values(survey, line, values ? entries : 1, values ? values : &one);
}

static void take_over(sighting *held, const sighting *next, int64_t lines_before) {
  if (next->line) *held = (sighting){next->value, lines_before + next->line};
}

void survey_extend(number_survey *survey, const number_survey *next, int64_t lines_before) {
  if (is_outdone(&survey->largest_value, next->largest_value.value))
    take_over(&survey->largest_value, &next->largest_value, lines_before);
  if (is_outdone(&survey->largest_label, next->largest_label.value))
    take_over(&survey->largest_label, &next->largest_label, lines_before);
  if (!survey->non_class_label.line) take_over(&survey->non_class_label, &next->non_class_label, lines_before);
  survey->smallest_value = fmin(survey->smallest_value, next->smallest_value);
}

void survey_again(treadle_dataset *dataset) {
  dataset->survey = EMPTY_SURVEY;
  for (int64_t i = 0; i < dataset->block_count; i++) {
    const row_block *block = &dataset->blocks[i];
    for (int64_t row = 0; row < block->rows; row++)
      survey_row(&dataset->survey, dataset_line(dataset, block->first_row + row), block->label[row],
                 block->start[row + 1] - block->start[row], block->value ? block->value + block->start[row] : NULL);
  }
}
