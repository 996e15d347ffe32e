#ifndef TREADLE_TRAIN_CLASS_TEXT_H
#define TREADLE_TRAIN_CLASS_TEXT_H

#include "data/schema.h"
#include "io/tokens.h"

#include <stdio.h>

/* A class as a message should call it: by its name in quotes, or by its number if it has none. */
static inline quotation class_text(const data_schema *schema, int label) {
  const char *name = schema_class_name(schema, label);
  if (name) return quote_text(name);
  quotation number;
  snprintf(number.text, sizeof number.text, "%d", label);
  return number;
}

#endif
