/* The processes that run one command together. For `treadle` there is only one, and alone.c answers; treadle-mpi links
 * the files of mpi/ in its place. */
#ifndef TREADLE_CLI_TEAM_H
#define TREADLE_CLI_TEAM_H

#include "json.h"
#include "train_request.h"

#include <stdarg.h>
#include <stdio.h>

int team_size(void);

/* Whether this is the one that prints, and writes the outputs. */
bool team_leads(void);

/* True if the team will see to a message. If not, `arguments` are untouched. `level` is empty for a failure. */
bool team_takes_message(const char *level, const char *format, va_list arguments);

/* The failure that is about to be told came from a collective call, so the others know of it. */
void team_has_failed(void);

/* Waits for the others, and returns the status with which all exit. */
int team_leave(int status);

/* Gives this process its share of the files and of the machine. */
void team_share_request(treadle_context *context, train_request *request);

/* What reports say of the team. */
void team_print_summary(FILE *stream, const treadle_dataset *dataset);
void team_write_members(json_writer *json);

#endif
