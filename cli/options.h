/* Reads a command line against a table of options. A mistake ends the process, with a message that names it. */
#ifndef TREADLE_CLI_OPTIONS_H
#define TREADLE_CLI_OPTIONS_H

#include "treadle/context.h"

/* Stores what `text` means in `target`, or fails. `name` is the option as it was typed. */
typedef void value_reader(const char *name, const char *text, void *target);

value_reader read_integer; /* into an int */
value_reader read_number;  /* into a double; it must be finite */
value_reader read_bytes;   /* into an int64_t, from a size such as 500M or 2G */
value_reader read_text;    /* into a const char * */
value_reader read_another; /* onto the end of a word_list, for an option that may be repeated */

/* Start from {0}. */
typedef struct {
  const char **words;
  int count;
} word_list;

void word_list_append(word_list *list, const char *word);

/* Copies of the parts between separators: at least one. */
word_list split_word(const char *word, char separator);

typedef struct {
  const char *name;
  value_reader *read; /* NULL for a flag, which takes no value and sets a bool */
  void *target;
  bool is_switch;    /* it has a value only after "=", and otherwise is read as "" */
  bool takes_suffix; /* as -w does in -w3 */
} option;

enum { MOST_FILES = 3 };

typedef struct {
  const char *name;
  const char *files; /* as the usage line shows them */
  int least_files, most_files;
  bool takes_formulas;                /* in place of files: any number of words, which may start with one minus */
  const char *threads_alias;          /* another name for --threads; NULL for none */
  const char *description, *examples; /* what --help prints before and after the options of every command */
  const char *sequel;                 /* of a description that is too long for one string in C; NULL for none */
} command_syntax;

typedef struct {
  const char *files[MOST_FILES]; /* NULL where none was given */
  word_list formulas;
  bool json;
  const char *device; /* as treadle_context_set_device() took it */
  bool demands_gpu;
} command_line;

/* `options` ends with one that has no name. If that has a reader, it takes every other long option, with "" for a
 * missing value. This adds the options of every command, and sets the context's device and threads. */
command_line read_command_line(treadle_context *context, const command_syntax *syntax, const option *options,
                               char **words);

bool asks_for_help(const char *word);

#endif
