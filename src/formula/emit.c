#include "formula/emit.h"

#include "formula/graph.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const NAMES[OPERATION_COUNT] = {
#define OPERATION(name, ...) #name,
#include "formula/operations.inc"
};

static uint64_t bits_of(double value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

/* A node that is computed once, by the constructor. Constants are written where they are used. */
static bool is_member(const node *n) { return !n->varies && n->kind != LEAF_CONSTANT; }

static void write_operand(FILE *out, const formula *f, int index, const char *algebra) {
  const node *n = &f->nodes[index];
  if (n->kind == LEAF_CONSTANT)
    fprintf(out, "%s::lift(__longlong_as_double(0x%016" PRIx64 "LL))", algebra, bits_of(n->constant));
  else if (n->varies)
    fprintf(out, "n%d", index);
  else
    fprintf(out, "%s::lift(n%d)", algebra, index);
}

static void write_assignment(FILE *out, const formula *f, int index, const char *algebra) {
  const node *n = &f->nodes[index];
  fprintf(out, "    %sn%d = ", n->varies ? "const number " : "", index);
  if (n->kind == LEAF_VARIABLE || n->kind == LEAF_PARAMETER) {
    fprintf(out, "%s[%d];\n", n->varies ? "variables" : "parameters", n->input);
    return;
  }
  fprintf(out, "%s::%s(", algebra, NAMES[n->kind]);
  for (int k = 0; k < MOST_OPERANDS; k++) {
    write_operand(out, f, n->operands[k], algebra);
    fputs(k + 1 < MOST_OPERANDS ? ", " : ");\n", out);
  }
}

static void write_formula(FILE *out, const formula *f) {
  fputs("struct compiled_formula {\n", out);
  for (int i = 0; i < f->node_count; i++)
    if (is_member(&f->nodes[i])) fprintf(out, "  double n%d;\n", i);

  fputs("  __forceinline__ explicit compiled_formula(const double *parameters) {\n", out);
  for (int i = 0; i < f->node_count; i++)
    if (is_member(&f->nodes[i])) write_assignment(out, f, i, "plain_algebra");

  fputs("  }\n"
        "  template <class algebra, class given>\n"
        "  __forceinline__ typename algebra::number walk(const given *variables, given *others = nullptr) const {\n"
        "    using number = typename algebra::number;\n",
        out);
  for (int i = 0; i < f->node_count; i++)
    if (f->nodes[i].varies) write_assignment(out, f, i, "algebra");
  for (int k = 1; k < f->result_count; k++) {
    fprintf(out, "    others[%d] = ", k - 1);
    write_operand(out, f, f->results[k], "algebra");
    fputs(";\n", out);
  }
  fputs("    return ", out);
  write_operand(out, f, f->results[0], "algebra");
  fputs(";\n  }\n};\n", out);
}

char *formula_emit(const formula *f) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  if (!out) return NULL;
  write_formula(out, f);
  bool failed = ferror(out);
  if (fclose(out) == 0 && !failed) return text;
  free(text);
  return NULL;
}

void formula_add_to_digest(const formula *f, digester *running) {
  _Static_assert(FORMULA_MOST_NODES <= UINT16_MAX && FORMULA_MOST_NAMES <= UINT16_MAX, "a field takes 16 bits");
  digest_add(running, &f->node_count, sizeof f->node_count);
  if (f->result_count > 1) digest_add(running, f->results, (size_t)f->result_count * sizeof *f->results);
  for (const node *n = f->nodes; n < f->nodes + f->node_count; n++) {
    const uint16_t fields[] = {n->kind, n->input, n->operands[0], n->operands[1], n->operands[2]};
    digest_add(running, fields, sizeof fields);
    if (n->kind == LEAF_CONSTANT) digest_add(running, &n->constant, sizeof n->constant);
  }
}
