/* Results, files and messages are the same in a program that has chosen a locale. Turkish writes a half as 0,5, and
 * its capital of "i" is not "I". */
#include "files.h"
#include "small_jobs.h"

#include <ctype.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static treadle_context *context;

/* Few machines have it installed, so it is compiled into the scratch folder. */
static void choose_turkish(void) {
  char folder[PATH_MAX];
  CHECK(getcwd(folder, sizeof folder) && setenv("LOCPATH", folder, 1) == 0);
  /* NOLINTNEXTLINE(cert-env33-c): the commands are fixed */
  bool is_chosen = system("localedef -i tr_TR -f ISO-8859-9 ./tr_TR") == 0 && setlocale(LC_ALL, "tr_TR");
  CHECK(system("rm -rf tr_TR") == 0); /* NOLINT(cert-env33-c) */
  if (!is_chosen) check_skip("localedef cannot make a Turkish locale: install the package locales");
  CHECK(strcmp(localeconv()->decimal_point, ",") == 0 && tolower('I') != 'i');
}

static void messages_have_decimal_points(void) {
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.cost = -0.5;
  CHECK_STATUS(context, treadle_train_check(context, &options), TREADLE_ERROR_ARGUMENT);
  CHECK_CONTAINS(treadle_context_message(context), "-0.5");

  treadle_vector *x = NULL;
  CHECK_STATUS(context, treadle_vector_read(context, write_text("huge", "1.5e99\n"), TREADLE_FLOAT, &x),
               TREADLE_ERROR_INPUT);
  CHECK_CONTAINS(treadle_context_message(context), "1.5e+99");
  CHECK_STATUS(context, treadle_vector_read(context, "absent", TREADLE_FLOAT, &x), TREADLE_ERROR_FILE);
  CHECK_CONTAINS(treadle_context_message(context), "No such file");

  const treadle_integral pole = {
      sizeof pole, "1/(x - 0.25)^2", NULL, NULL, &(treadle_range){"x", 0, 1, NULL, NULL}, 1, NULL, 0};
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  CHECK_OK(context, treadle_integrate(context, &pole, NULL, NULL, &report));
  CHECK_CONTAINS(report.reason, "0.25");
}

static void capitals_are_those_of_english(void) { CHECK_EQUAL(treadle_loss_named("HINGE"), TREADLE_LOSS_HINGE); }

static void the_program_keeps_its_locale(void) {
  char text[8];
  snprintf(text, sizeof text, "%g", 0.5);
  CHECK_CONTAINS(text, "0,5");
}

int main(void) {
  int count = 0;
  const small_job *jobs = small_jobs_set_up(&count);
  static job_result expected[MOST_SMALL_JOBS];
  context = cpu_context(2);
  for (int i = 0; i < count; i++) expected[i] = small_job_result(context, &jobs[i]);
  choose_turkish();
  for (int i = 0; i < count; i++) check_job_repeats(context, &jobs[i], &expected[i]);
  RUN(messages_have_decimal_points);
  RUN(capitals_are_those_of_english);
  RUN(the_program_keeps_its_locale);
  treadle_context_destroy(context);
}
