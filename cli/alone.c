/* A team of one, which has nothing to share and nobody to wait for. */
#include "team.h"

int team_size(void) { return 1; }
bool team_leads(void) { return true; }

bool team_takes_message(const char *level, const char *format, va_list arguments) {
  (void)level, (void)format, (void)arguments;
  return false;
}

void team_has_failed(void) {}
int team_leave(int status) { return status; }
void team_share_request(treadle_context *context, train_request *request) { (void)context, (void)request; }
void team_print_summary(FILE *stream, const treadle_dataset *dataset) { (void)stream, (void)dataset; }
void team_write_members(json_writer *json) { (void)json; }
