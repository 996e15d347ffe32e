#include "options.h"

#include "console.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char common_help[] =
    "  --device DEVICE  auto, cpu, gpu or gpu:N (default: $TREADLE_DEVICE, or auto)\n"
    "  --gpu-memory SIZE\n"
    "                   the most to take on the card, such as 500M or 2G (default: all that is free)\n"
    "  --threads N      CPU threads (default: $TREADLE_THREADS, or all that this process may use)\n"
    "  --json           print the report as one JSON object\n"
    "  --help           show this\n";

void read_integer(const char *name, const char *text, void *target) {
  char *end = NULL;
  long long number = strtoll(text, &end, 10);
  if (end == text || *end) fail("%s needs a whole number, not '%s'", name, text);
  if (number < INT_MIN || number > INT_MAX) fail("%s: %s is out of range", name, text);
  *(int *)target = (int)number;
}

void read_number(const char *name, const char *text, void *target) {
  char *end = NULL;
  double number = strtod(text, &end);
  if (end == text || *end || !isfinite(number)) fail("%s needs a finite number, not '%s'", name, text);
  *(double *)target = number;
}

/* The bytes in a unit such as "", "M", "MB" or "MiB", or 0 if it is none. */
static double unit_bytes(const char *unit) {
  static const char PREFIXES[] = "KMGT";
  if (!*unit || strcasecmp(unit, "B") == 0) return 1;
  const char *prefix = strchr(PREFIXES, toupper((unsigned char)*unit)), *rest = unit + 1;
  if (!prefix || (*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0)) return 0;
  return pow(1024, (double)(prefix - PREFIXES + 1));
}

void read_bytes(const char *name, const char *text, void *target) {
  char *unit = NULL;
  double bytes = strtod(text, &unit);
  bytes *= unit_bytes(unit + (*unit == ' '));
  if (!(bytes >= 1 && bytes < 0x1p63)) fail("%s needs a size such as 500M or 2G, not '%s'", name, text);
  *(int64_t *)target = (int64_t)bytes;
}

void read_text(const char *name, const char *text, void *target) {
  (void)name;
  *(const char **)target = text;
}

void word_list_append(word_list *list, const char *word) {
  list->words = reallocarray(list->words, (size_t)list->count + 1, sizeof *list->words);
  if (!list->words) fail("out of memory");
  list->words[list->count++] = word;
}

word_list split_word(const char *word, char separator) {
  word_list parts = {0};
  char *rest = strdup(word);
  if (!rest) fail("out of memory");
  while (rest) word_list_append(&parts, strsep(&rest, (char[]){separator, '\0'}));
  return parts;
}

void read_another(const char *name, const char *text, void *target) {
  (void)name;
  word_list_append(target, text);
}

/* A value of the context's, kept as text with its source until the last word has had its say. */
typedef struct {
  const char *source, *text;
} setting;

static setting setting_from_environment(const char *variable) {
  const char *text = getenv(variable);
  return (setting){variable, text && *text ? text : NULL};
}

static void read_setting(const char *name, const char *text, void *target) {
  *(setting *)target = (setting){name, text};
}

static void apply_settings(treadle_context *context, setting device, setting threads) {
  int count = 0;
  if (threads.text) read_integer(threads.source, threads.text, &count);
  if (count && treadle_context_set_threads(context, count) != TREADLE_OK)
    fail("%s: %s", threads.source, treadle_context_message(context));
  if (device.text && treadle_context_set_device(context, device.text) != TREADLE_OK)
    fail("%s: %s", device.source, treadle_context_message(context));
}

bool asks_for_help(const char *word) { return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0; }

static _Noreturn void finish_with_help(const command_syntax *syntax) {
  printf("Usage: treadle %s [OPTIONS]%s%s\n%s%s%s\nExamples:\n", syntax->name, *syntax->files ? " " : "", syntax->files,
         syntax->description, syntax->sequel ? syntax->sequel : "", common_help);
  finish_with(syntax->examples);
}

static const option *find_option(const option *options, const char *name) {
  for (const option *each = options; each->name; each++)
    if (each->takes_suffix ? strncmp(name, each->name, strlen(each->name)) == 0 : strcmp(name, each->name) == 0)
      return each;
  return NULL;
}

static const option *catch_all(const option *options, const char *name) {
  while (options->name) options++;
  return options->read && strncmp(name, "--", 2) == 0 ? options : NULL;
}

/* Cuts "--name=value" in two and returns the value, or NULL for any other word. */
static const char *split_value(char *word) {
  char *equals = strncmp(word, "--", 2) == 0 ? strchr(word, '=') : NULL;
  if (!equals) return NULL;
  *equals = '\0';
  return equals + 1;
}

/* Acts on the option at words[0], and returns how many words it took. */
static int read_option(const command_syntax *syntax, const option *own, const option *common, char **words) {
  const char *name = words[0], *attached = split_value(words[0]);
  if (asks_for_help(name)) finish_with_help(syntax);
  if (strcmp(name, "--version") == 0) finish_with_version();

  const option *found = find_option(own, name);
  if (!found) found = find_option(common, name);
  if (!found) found = catch_all(own, name);
  if (!found) fail("unknown option '%s' (see 'treadle %s --help')", name, syntax->name);
  if (!found->read) {
    if (attached) fail("%s takes no value", name);
    *(bool *)found->target = true;
    return 1;
  }
  bool lacks_value = !found->name && (!words[1] || strncmp(words[1], "--", 2) == 0);
  if (!attached && (found->is_switch || lacks_value)) attached = "";
  if (!attached && !words[1]) fail("%s needs a value", name);
  found->read(name, attached ? attached : words[1], found->target);
  return attached ? 1 : 2;
}

static bool is_option(const command_syntax *syntax, const option *own, const char *word) {
  if (word[0] != '-' || word[1] == '\0') return false;
  return !syntax->takes_formulas || word[1] == '-' || asks_for_help(word) || find_option(own, word);
}

command_line read_command_line(treadle_context *context, const command_syntax *syntax, const option *options,
                               char **words) {
  command_line line = {0};
  setting device = setting_from_environment("TREADLE_DEVICE"), threads = setting_from_environment("TREADLE_THREADS");
  int64_t gpu_memory = 0;
  const option common[] = {
      {.name = "--device", .read = read_setting, .target = &device},
      {.name = "--gpu-memory", .read = read_bytes, .target = &gpu_memory},
      {.name = "--threads", .read = read_setting, .target = &threads},
      {.name = "--json", .target = &line.json},
      {.name = syntax->threads_alias, .read = read_setting, .target = &threads},
      {0},
  };
  int files = 0;
  for (bool options_ended = false; *words;) {
    bool is_argument = options_ended || !is_option(syntax, options, *words);
    if (is_argument && syntax->takes_formulas) {
      word_list_append(&line.formulas, *words++);
    } else if (is_argument) {
      if (files == syntax->most_files) fail("unexpected argument '%s' (see 'treadle %s --help')", *words, syntax->name);
      line.files[files++] = *words++;
    } else if (strcmp(*words, "--") == 0) {
      options_ended = true;
      words++;
    } else {
      words += read_option(syntax, options, common, words);
    }
  }
  if (files < syntax->least_files)
    fail("%s needs %s (see 'treadle %s --help')", syntax->name, syntax->files, syntax->name);
  apply_settings(context, device, threads);
  require(context, treadle_context_set_gpu_memory(context, gpu_memory));
  line.device = device.text ? device.text : "auto";
  line.demands_gpu = strncmp(line.device, "gpu", 3) == 0;
  return line;
}
