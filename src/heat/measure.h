/* What is read off a body and its temperatures, on the host. No result depends on the number of threads. */
#ifndef TREADLE_HEAT_MEASURE_H
#define TREADLE_HEAT_MEASURE_H

#include "backend/body.h"

/* The longest explicit step that is sure to be stable, whatever the faces do. It may be infinite. */
double heat_stable_step(const body *b, int threads);

typedef struct {
  double energy, least, mean, greatest;
} field_summary;

field_summary heat_summarise(const body *b, const field *temperatures, int threads);

/* The terms of every face at one time. Release them after a failure too. */
typedef struct {
  face_terms *terms[FACES];
} face_state;

treadle_status face_state_make(treadle_context *context, const body *b, double time, face_state *state);
void face_state_release(face_state *state);

/* At the side of a cell that lies on the face, given the temperature there. */
face_flow face_state_flow(const face_state *state, const body *b, int face, int64_t cell, double temperature);

/* The watts coming in at that time, laid out as a ledger's joules are. */
treadle_status heat_measure_flows(treadle_context *context, const body *b, const field *temperatures, double time,
                                  heat_ledger *flows);

/* The rest is in probe.c. */

enum { PROBE_CELLS = 1 << AXES };

/* Those that a probe reads; some may repeat. */
void heat_probe_cells(const body *b, const double *place, int64_t *cells);

double heat_probe(const body *b, const face_state *faces, const field *temperatures, const double *place);

#endif
