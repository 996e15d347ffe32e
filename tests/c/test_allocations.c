/* Fails each host allocation and each write of each small job in turn. An argument chooses jobs by name. */
#include "fault_turns.h"

int main(int count, char **words) {
  static const fault_series SERIES[] = {{"one allocation failing", FAULT_HOST, false},
                                        {"memory running out", FAULT_HOST, true},
                                        {"one write failing", FAULT_DISK, false},
                                        {"a plain disk filling up", FAULT_PLAIN_DISK, true},
                                        {0}};
  return fail_each_call_in_turn(&(fault_plan){"cpu", 0, SERIES, NULL}, count > 1 ? words[1] : NULL);
}
