/* What `treadle train` prints under -v, -C and --validate. Scripts parse these lines, so wherever LIBLINEAR has one it
 * is LIBLINEAR's to the letter. */
#ifndef TREADLE_CLI_TRAIN_SELECTION_REPORT_H
#define TREADLE_CLI_TRAIN_SELECTION_REPORT_H

#include "train_report.h"
#include "train_request.h"

void print_search_heading(FILE *stream, const selection_request *request);
void print_path_point(FILE *stream, const treadle_path_point *point);
void print_selection(FILE *stream, const selection_request *request, const treadle_validate_report *report);
void print_selection_json(const train_request *request, const train_outcome *outcome);

#endif
