/* Why the LIBSVM parser stopped at the word that starts at `text`. Both record a cause and return false. */
#ifndef TREADLE_IO_LIBSVM_FAULTS_H
#define TREADLE_IO_LIBSVM_FAULTS_H

#include "io/text_scan.h"

bool refuse_label(const text_piece *piece, const char *text, piece_outcome *outcome);
bool refuse_entry(const text_piece *piece, const char *text, piece_outcome *outcome);

#endif
