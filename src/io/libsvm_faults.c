#include "io/libsvm_faults.h"

#include "base/charconv.h"
#include "data/dataset.h"
#include "io/digits.h"
#include "io/tokens.h"

#include <inttypes.h>

static token word_at(const char *text) {
  token word = token_at(text);
  const char *comment = token_find(word, '#');
  return (token){word.begin, comment ? comment : word.end};
}

static bool is_binary(token word) {
  for (const char *at = word.begin; at < word.end; at++)
    if ((unsigned char)*at < ' ') return true;
  return false;
}

static bool refuse_binary(token word, piece_outcome *outcome) {
  return refuse_line(outcome, "%s is binary data, not text", quote(word).text);
}

/* Whether the file stops at this word, and one more digit would have made a number or an entry of it. */
static bool is_cut_off(const text_piece *piece, token word) {
  return piece->lacked_line_end && word.end + 1 == piece->end && strchr(":+-.eE", word.end[-1]);
}

static bool refuse_cut_off(token word, piece_outcome *outcome) {
  return refuse_line(outcome, "the file is cut off in the middle of %s", quote(word).text);
}

bool refuse_label(const text_piece *piece, const char *text, piece_outcome *outcome) {
  token label = word_at(text);
  double first = 0;
  const char *rest = parse_any_number(text, &first);
  if (is_binary(label)) return refuse_binary(label, outcome);
  if (is_cut_off(piece, label)) return refuse_cut_off(label, outcome);
  if (rest && *rest == ':') return refuse_line(outcome, "the label is missing before %s", quote(label).text);
  if (rest && *rest == ',' && token_find(token_at(label.end), ':'))
    return refuse_line(outcome, "several labels on one row, or a comma in a number: %s", quote(label).text);
  if (token_find(label, ',') || token_find(label, ';'))
    return refuse_line(outcome, "%s looks like CSV or several labels: expected LABEL INDEX:VALUE ...",
                       quote(label).text);
  return refuse_line(outcome, "the label %s: %s", number_fault(label), quote(label).text);
}

/* True if the index is good, in which case it is left in `index`. */
static bool check_index(token word, uint64_t *index, piece_outcome *outcome) {
  const char *digits = word.begin + (*word.begin == '+'), *end = digits;
  while (is_digit(*end)) end++;
  if (end == digits || end != word.end)
    return refuse_line(outcome, "the index %s is not a whole number from 0 up", quote(word).text);
  if (append_digits(digits, index) != end || *index > MOST_COLUMNS)
    return refuse_line(outcome, "index too large: %s is above %" PRId64, quote(word).text, MOST_COLUMNS);
  return true;
}

bool refuse_entry(const text_piece *piece, const char *text, piece_outcome *outcome) {
  token entry = word_at(text);
  const char *colon = token_find(entry, ':');
  if (is_binary(entry)) return refuse_binary(entry, outcome);
  if (is_cut_off(piece, entry) || (!colon && piece->lacked_line_end && entry.end + 1 == piece->end))
    return refuse_cut_off(entry, outcome);
  if (!colon) return refuse_line(outcome, "expected INDEX:VALUE, found %s", quote(entry).text);

  token index_word = {entry.begin, colon}, value = word_at(colon + 1);
  if (token_equals(index_word, "qid"))
    return refuse_line(outcome, "%s: a qid is a whole number within 64 signed bits, once, right after the label",
                       quote(entry).text);
  uint64_t index = 0;
  if (!check_index(index_word, &index, outcome)) return false;
  if (token_is_empty(value) || (value.begin > colon + 1 && token_find(value, ':')))
    return refuse_line(outcome, "index %" PRIu64 " has no value", index);
  return refuse_line(outcome, "the value %s: %s, at index %" PRIu64, number_fault(value), quote(value).text, index);
}
