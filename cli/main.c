/* Chooses the command, from the program's own name or from its first argument. */
#include "commands.h"
#include "console.h"
#include "files.h"
#include "options.h"
#include "process.h"

#include <string.h>

static const char help[] =
    "Usage: treadle COMMAND [OPTIONS] ARGUMENTS\n"
    "Trains and applies linear models, with LIBLINEAR's options and files, integrates, and solves for the flow of\n"
    "heat, on a GPU or the CPU.\n"
    "\n"
    "  train      fit a model to a LIBSVM file\n"
    "  predict    score a LIBSVM file with a model\n"
    "  info       say how a file of data is understood, and what looks wrong with it\n"
    "  integrate  integrate a formula, or samples from a file\n"
    "  heat       find the temperatures in a rod, a plate or a block\n"
    "  matvec     multiply a Matrix Market matrix by a vector\n"
    "  devices    list what this machine can compute on\n"
    "  bench      measure it, and find the size from which its GPU pays\n"
    "\n"
    "  --help     show this, or after a command its options\n"
    "  --version  show the version\n"
    "\n"
    "Examples:\n"
    "  treadle train -s 0 news.train news.model\n"
    "  treadle predict news.test news.model news.labels\n"
    "  treadle integrate 'exp(-x^2)' x=-inf:inf\n"
    "  treadle heat --size 1,1 --xmin fixed:100 --ymin fixed:0 --steady -o plate.png\n";

typedef struct {
  const char *name;
  const char *debian_name; /* of LIBLINEAR's program for the same job, if it has one */
  void (*run)(treadle_context *context, char **words);
} command;

static const command commands[] = {
    {"train", "liblinear-train", run_train},
    {"predict", "liblinear-predict", run_predict},
    {"info", NULL, run_info},
    {"integrate", NULL, run_integrate},
    {"heat", NULL, run_heat},
    {"matvec", NULL, run_matvec},
    {"devices", NULL, run_devices},
    {"bench", NULL, run_bench},
    {0},
};

/* The command that a link by this name stands for, or NULL. */
static const command *command_linked_as(const char *name) {
  for (const command *each = commands; each->name; each++)
    if (each->debian_name && (strcmp(name, each->name) == 0 || strcmp(name, each->debian_name) == 0)) return each;
  return NULL;
}

static const command *command_named(const char *name) {
  if (!name)
    fail("name a command: train, predict, info, integrate, heat, matvec, devices or bench (see 'treadle --help')");
  for (const command *each = commands; each->name; each++)
    if (strcmp(name, each->name) == 0) return each;
  if (asks_for_help(name) || strcmp(name, "help") == 0) finish_with(help);
  if (strcmp(name, "--version") == 0) finish_with_version();
  fail("unknown command '%s': choose train, predict, info, integrate, heat, matvec, devices or bench", name);
}

int main(int count, char **words) {
  prepare_process();
  const command *chosen = count > 0 ? command_linked_as(base_name(*words++)) : NULL;
  if (!chosen) chosen = command_named(*words++);

  treadle_context *context = NULL;
  require(NULL, treadle_context_create(&context));
  show_notices(context);
  chosen->run(context, words);
  finish();
}
