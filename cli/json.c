#include "json.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The length of the UTF-8 character at `bytes`, or 0 if it is cut short, overlong, a surrogate or beyond Unicode. */
static int character_length(const unsigned char *bytes) {
  static const uint32_t least_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  if (bytes[0] < 0x80) return 1;
  if (bytes[0] < 0xC0 || bytes[0] >= 0xF8) return 0;
  int length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
  uint32_t code = bytes[0] & (0x7FU >> length);
  for (int i = 1; i < length; i++) {
    if ((bytes[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (bytes[i] & 0x3F);
  }
  bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= least_code[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

/* Returns how many bytes it used. */
static int print_character(const unsigned char *bytes) {
  int length = character_length(bytes);
  if (length == 0)
    fputs("\\ufffd", stdout);
  else if (*bytes < ' ')
    printf("\\u%04x", *bytes);
  else if (*bytes == '"' || *bytes == '\\')
    printf("\\%c", *bytes);
  else
    fwrite(bytes, 1, (size_t)length, stdout);
  return length ? length : 1;
}

static void print_string(const char *text) {
  putchar('"');
  while (*text) text += print_character((const unsigned char *)text);
  putchar('"');
}

static void start_value(json_writer *json, const char *key) {
  if (json->needs_comma) fputs(", ", stdout);
  if (key) {
    print_string(key);
    fputs(": ", stdout);
  }
  json->needs_comma = true;
}

static void open_bracket(json_writer *json, const char *key, char bracket) {
  start_value(json, key);
  putchar(bracket);
  json->depth++;
  json->needs_comma = false;
}

static void close_bracket(json_writer *json, char bracket) {
  putchar(bracket);
  json->needs_comma = true;
  if (--json->depth == 0) putchar('\n');
}

void json_open_object(json_writer *json, const char *key) { open_bracket(json, key, '{'); }
void json_close_object(json_writer *json) { close_bracket(json, '}'); }
void json_open_array(json_writer *json, const char *key) { open_bracket(json, key, '['); }
void json_close_array(json_writer *json) { close_bracket(json, ']'); }

static void json_word(json_writer *json, const char *key, const char *word) {
  start_value(json, key);
  fputs(word, stdout);
}

void json_text(json_writer *json, const char *key, const char *text) {
  json_word(json, key, text ? "" : "null");
  if (text) print_string(text);
}

spelt_number spell_number(double number) {
  spelt_number spelt = {"nan"};
  for (int digits = DBL_DIG; !isnan(number) && digits <= DBL_DECIMAL_DIG; digits++) {
    snprintf(spelt.text, sizeof spelt.text, "%.*g", digits, number);
    if (strtod(spelt.text, NULL) == number) break;
  }
  return spelt;
}

void json_number(json_writer *json, const char *key, double number) {
  json_word(json, key, isfinite(number) ? spell_number(number).text : "null");
}

void json_integer(json_writer *json, const char *key, int64_t number) {
  start_value(json, key);
  printf("%" PRId64, number);
}

void json_boolean(json_writer *json, const char *key, bool truth) { json_word(json, key, truth ? "true" : "false"); }
