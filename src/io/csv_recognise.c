/* Telling a table from LIBSVM text by its first lines. LIBSVM with a fault must stay LIBSVM, whose reader can name it.
 */
#include "io/csv.h"

#include "io/digits.h"
#include "io/tokens.h"

enum { MOST_VOTING_LINES = 64 }; /* enough to outvote a title and a header */

typedef enum { LINE_EMPTY, LINE_MARKED, LINE_NUMBER, LINE_WORD, LINE_ENTRIES, LINE_CELLS, LINE_KINDS } line_kind;

/* The first bytes of a file have no line end after them, so token_at() will not do. */
static token take_word(token *line) {
  while (line->begin < line->end && is_blank(*line->begin)) line->begin++;
  token word = {line->begin, line->begin};
  while (word.end < line->end && !is_blank(*word.end)) word.end++;
  line->begin = word.end;
  return word;
}

static bool ends_row(token word) { return token_is_empty(word) || *word.begin == '#'; }
static bool has_separator(token word) { return token_find(word, ',') || token_find(word, ';'); }

/* One number, or several between commas; not a date. */
static bool is_like_label(token word) {
  int points = 0;
  for (const char *at = word.begin; at < word.end; at++) {
    points = *at == ',' ? 0 : points + (*at == '.');
    if (!strchr("0123456789+-.,eE", *at) || points > 1) return false;
    if (*at == '-' && at > word.begin && is_digit(at[-1])) return false;
  }
  return word.end[-1] != ',';
}

static bool is_like_entry(token word) {
  const char *colon = token_find(word, ':');
  if (!colon || has_separator((token){word.begin, colon}) || token_find(word, '"')) return false;
  return colon + 1 == word.end || colon[1] != '/';
}

/* Has an index, and cannot be a time of day. */
static bool is_surely_entry(token word) {
  const char *colon = token_find(word, ':');
  if (!is_like_entry(word) || colon == word.begin) return false;
  if (token_equals((token){word.begin, colon}, "qid")) return true;
  for (const char *at = word.begin; at < colon; at++)
    if (!is_digit(*at)) return false;
  const bool has_minutes = word.end - colon > 2 && is_digit(colon[1]) && is_digit(colon[2]);
  return colon - word.begin > 2 || !has_minutes;
}

static line_kind kind_of_line(token line) {
  token first = take_word(&line), word = take_word(&line);
  if (ends_row(first)) return has_separator(first) ? LINE_MARKED : LINE_EMPTY; /* as in #ff0000,1 */
  const char *comment = token_find(first, '#');
  if (comment && is_like_label((token){first.begin, comment})) first.end = comment, word.end = word.begin;
  if (ends_row(word) && has_separator(first)) return LINE_CELLS;
  if (ends_row(word)) return is_surely_entry(first) ? LINE_ENTRIES : is_like_label(first) ? LINE_NUMBER : LINE_WORD;
  const bool is_labelled = is_like_label(first);
  if (is_surely_entry(word) && (is_labelled || !has_separator(first))) return LINE_ENTRIES;
  for (; !ends_row(word); word = take_word(&line))
    if (!is_like_entry(word)) return LINE_CELLS;
  return is_labelled ? LINE_ENTRIES : LINE_CELLS;
}

bool csv_recognises(const input_file *input) {
  int counts[LINE_KINDS] = {0}, voters = 0;
  line_kind first = LINE_EMPTY;
  const char *at = input->pending.bytes + input->pending_from, *limit = buffer_end(&input->pending);
  while (at < limit && voters < MOST_VOTING_LINES) {
    const char *line_end = memchr(at, '\n', (size_t)(limit - at));
    const line_kind kind = kind_of_line((token){at, line_end ? line_end : limit});
    if (voters == 0) first = kind;
    counts[kind]++;
    voters += kind != LINE_EMPTY && kind != LINE_MARKED;
    at = line_end ? line_end + 1 : limit;
  }
  if (voters == 0) return counts[LINE_MARKED] > 1;
  if (counts[LINE_ENTRIES] > 0) return first != LINE_ENTRIES && counts[LINE_CELLS] > counts[LINE_ENTRIES];
  if (first == LINE_WORD) return voters > 1; /* perhaps one column, under its name */
  return first == LINE_CELLS || counts[LINE_CELLS] > counts[LINE_NUMBER];
}
