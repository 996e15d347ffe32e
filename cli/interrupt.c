#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* A call that is waiting on a silent pipe never asks whether to go on. */
enum { GRACE_SECONDS = 2 };

static atomic_int pending;
static atomic_bool is_patient, is_overdue;

bool interrupt_is_pending(void) { return pending != 0; }

void interrupt_deliver(void) {
  int number = pending;
  if (!number) return;
  signal(number, SIG_DFL);
  raise(number);
}

static void on_signal(int number) {
  if (number == SIGALRM && is_patient)
    is_overdue = pending != 0;
  else if (number == SIGALRM || is_overdue)
    interrupt_deliver();
  else if (!atomic_exchange(&pending, number))
    alarm(GRACE_SECONDS);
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
  catch_signal(SIGALRM);
  signal(SIGXFSZ, SIG_IGN); /* a file size limit then fails the write, like a full disk */
}

void interrupt_defer_patiently(void) {
  is_patient = true;
  interrupt_defer();
}
