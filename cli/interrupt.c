#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <unistd.h>

/* A call that is waiting on a silent pipe never asks whether to go on. */
enum { GRACE_MICROSECONDS = 500000 };

static atomic_int pending;
static atomic_bool is_patient, is_overdue;

bool interrupt_is_pending(void) { return pending != 0; }

void interrupt_deliver(void) {
  int number = pending;
  if (!number) return;
  signal(number, SIG_DFL);
  raise(number);
}

static void on_end_of_grace(int number) {
  static const char NOTE[] = "\ntreadle: note: saving the run; interrupt again to abandon it\n";
  (void)number;
  if (!is_patient) interrupt_deliver();
  is_overdue = pending != 0;
  if (is_overdue) (void)!write(STDERR_FILENO, NOTE, sizeof NOTE - 1);
}

static void on_signal(int number) {
  if (is_overdue)
    interrupt_deliver();
  else if (!atomic_exchange(&pending, number))
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = GRACE_MICROSECONDS}, NULL);
}

/* A signal that the caller ignores, as nohup does, stays ignored. */
static void catch_signal(int number) {
  struct sigaction before, action = {.sa_handler = on_signal};
  if (sigaction(number, NULL, &before) == 0 && before.sa_handler != SIG_IGN) sigaction(number, &action, NULL);
}

void interrupt_defer(void) {
  catch_signal(SIGINT);
  catch_signal(SIGTERM);
  catch_signal(SIGHUP);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_end_of_grace}, NULL);
  signal(SIGXFSZ, SIG_IGN); /* a file size limit then fails the write, like a full disk */
}

void interrupt_be_patient(void) { is_patient = true; }
