#include "small_jobs.h"

#include "files.h"

#include <stdio.h>
#include <string.h>

const small_job *small_jobs_set_up(int *count) {
  static small_job all[MOST_SMALL_JOBS + 1];
  enter_scratch_folder();
  const small_job *files = file_jobs();
  const small_job *lists[] = {files, archive_jobs(), training_jobs(), algebra_jobs(), integration_jobs(), heat_jobs(),
                              NULL};
  *count = 0;
  for (size_t list = 0; lists[list]; list++)
    for (const small_job *job = lists[list]; job->name; job++) {
      CHECK(*count < MOST_SMALL_JOBS);
      all[(*count)++] = *job;
    }
  return all;
}

digest digest_of_file(const char *path) {
  char bytes[BUFSIZ];
  digester running = digest_start();
  FILE *file = fopen(path, "rb");
  if (!file) check_fail(__FILE__, __LINE__, "%s is missing", path);
  while (!feof(file) && !ferror(file)) digest_add(&running, bytes, fread(bytes, 1, sizeof bytes, file));
  CHECK(fclose(file) == 0);
  return digest_finish(&running);
}

job_result small_job_result(treadle_context *context, const small_job *job) {
  job_result result = {0};
  if (job->run(context, job, &result.figure) != TREADLE_OK)
    check_fail(__FILE__, __LINE__, "%s: %s", job->name, treadle_context_message(context));
  for (int i = 0; i < MOST_JOB_OUTPUTS && job->outputs[i]; i++) result.outputs[i] = digest_of_file(job->outputs[i]);
  return result;
}

void check_job_repeats(treadle_context *context, const small_job *job, const job_result *expected) {
  job_result result = small_job_result(context, job);
  check_close(__FILE__, __LINE__, job->name, result.figure, expected->figure, 0);
  for (int i = 0; i < MOST_JOB_OUTPUTS; i++)
    if (memcmp(&result.outputs[i], &expected->outputs[i], sizeof(digest)) != 0)
      check_fail(__FILE__, __LINE__, "%s: %s has changed", job->name, job->outputs[i]);
}

double figure_of(const double *numbers, int64_t count) {
  double sum = 0;
  for (int64_t i = 0; i < count; i++) sum += numbers[i] * (1 + (double)i / (double)count);
  return sum;
}
