/* Trains a spam filter on six messages held in memory, then scores a seventh.
 *
 *   cc examples/train_and_score.c -Iinclude -Lbuild -ltreadle -Wl,-rpath,build && ./a.out
 */
#include <treadle/treadle.h>

#include <stdio.h>
#include <stdlib.h>

enum { FREE, PRIZE, MEETING, REPORT, WORDS }; /* the columns */
enum { SPAM = 1, WANTED = -1, MESSAGES = 6 };

/* How often each word occurs in each message, as compressed sparse rows. */
static const int64_t row_start[MESSAGES + 1] = {0, 2, 3, 5, 7, 8, 10};
static const int32_t words[] = {FREE, PRIZE, PRIZE, FREE, REPORT, MEETING, REPORT, REPORT, FREE, MEETING};
static const double counts[] = {2, 1, 3, 4, 1, 1, 1, 2, 1, 2};
static const double labels[MESSAGES] = {SPAM, SPAM, SPAM, WANTED, WANTED, WANTED};

static treadle_status train(treadle_context *context, treadle_model **model) {
  treadle_dataset *dataset = NULL;
  treadle_status status =
      treadle_dataset_from_csr(context, MESSAGES, WORDS, row_start, words, counts, labels, &dataset);
  if (status != TREADLE_OK) return status;

  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.solver = TREADLE_L2R_LR;
  options.bias = 1;
  treadle_train_report report = TREADLE_TRAIN_REPORT_INIT;
  status = treadle_train(context, dataset, &options, model, &report);
  if (status == TREADLE_OK) printf("objective %g, gap %.1e, on the %s\n", report.objective, report.gap, report.device);
  treadle_dataset_destroy(dataset);
  return status;
}

static void score(const treadle_model *model) {
  const int32_t new_words[] = {FREE, PRIZE};
  const double new_counts[] = {1, 2};
  double scores[1], probabilities[2]; /* a model of two classes has one column */
  double label = treadle_predict_row(model, 2, new_words, new_counts, scores);
  treadle_predict_probabilities(model, scores, probabilities);
  int spam_class = treadle_model_labels(model)[0] == SPAM ? 0 : 1;
  printf("the new message is %s: P(spam) = %.2f\n", label == SPAM ? "spam" : "wanted", probabilities[spam_class]);
}

int main(void) {
  treadle_context *context = NULL;
  treadle_model *model = NULL;
  treadle_status status = treadle_context_create(&context);
  if (status == TREADLE_OK) status = train(context, &model);
  if (status == TREADLE_OK)
    score(model);
  else
    fprintf(stderr, "%s\n", treadle_context_message(context));
  treadle_model_destroy(model);
  treadle_context_destroy(context);
  return status == TREADLE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
