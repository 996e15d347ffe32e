/* Double to text, byte for byte as printf's "%.*g" in the C locale. */
#ifndef TREADLE_IO_FORMAT_NUMBER_H
#define TREADLE_IO_FORMAT_NUMBER_H

enum {
  FULL_PRECISION = 17,   /* "%.17g", which reads back as the same double */
  DEFAULT_PRECISION = 6, /* "%g" */
  NUMBER_BYTES = 24      /* the longest result, and the most that is overwritten on the way to a shorter one */
};

/* `precision` is 1 to FULL_PRECISION. Returns the end of the text, which is not terminated. */
char *format_number(char *text, double value, int precision);

#endif
