/* Books a new plane, solves the inner problem, and makes room for the next. A team runs it: see inner_solver.h. */
#include "backend/inner_solver.h"

/* Each plane's products have been made in `parts` parts. Gives the summary's `highest`. */
TEAM_FUNCTION double planes_enter(const plane_job *job, const inner_problem *p, int fresh, int parts) {
  plane_book *book = job->book;
  nominee highest = no_nominee();
  TEAM_FOR(j, p->count) {
    double with_fresh = 0, with_weights = 0;
    for (int part = 0; part < parts; part++) {
      with_fresh += *plane_part(job, part, j, 0);
      with_weights += *plane_part(job, part, j, 1);
    }
    if (j == fresh) {
      with_fresh *= 1 + GRAM_RIDGE;
      book->height[j] = job->tangent->third;
      book->share[j] = p->count == 1;
      book->idle[j] = 0;
    }
    gram_row(p, fresh)[j] = gram_row(p, j)[fresh] = with_fresh;
    p->space->is_member[j] = book->share[j] > 0;
    p->space->height[j] =
        book->height[j] + (job->bias < 0 ? 0 : book->slope[j][job->bias] * (job->weight[job->bias] + job->push));
    double height = book->height[j], rounding = PLANE_ROUNDING * (fabs(height) + fabs(with_weights));
    highest = nominate(highest, rounding - height - with_weights, j);
  }
  return -team_least(highest).key;
}

/* The plane with the least share, other than `spared`. */
TEAM_FUNCTION int planes_slightest(const inner_problem *p, int spared) {
  nominee slightest = no_nominee();
  TEAM_FOR(j, p->count) if (j != spared) slightest = nominate(slightest, p->share[j], j);
  return team_least(slightest).index;
}

/* Replaces two planes by their mean, weighted by their shares, which leaves the solution as it is. */
TEAM_FUNCTION void planes_merge(plane_book *book, inner_problem *p, plane_summary *summary) {
  int gone = planes_slightest(p, -1), kept = planes_slightest(p, gone);
  double ratio = p->share[gone] / p->share[kept], part = ratio / (1 + ratio);
  basis_restrict(p, gone, kept, ratio);
  TEAM_FOR(j, p->count) gram_row(p, kept)[j] += part * (gram_row(p, gone)[j] - gram_row(p, kept)[j]);
  team_wait();
  TEAM_FOR(j, p->count) gram_row(p, j)[kept] += part * (gram_row(p, j)[gone] - gram_row(p, j)[kept]);
  if (team_rank() == 0) {
    book->height[kept] += part * (book->height[gone] - book->height[kept]);
    p->share[kept] += p->share[gone];
    p->share[gone] = 0;
  }
  team_wait();
  summary->vacancy = gone, summary->merged = kept, summary->merged_share = part;
}

/* The slot of a plane that has long been idle, or a new one; failing those, that of any idle plane, or a merger's. */
TEAM_FUNCTION void planes_make_room(const plane_job *job, inner_problem *p, plane_summary *summary) {
  int *idle = job->book->idle;
  nominee idlest = no_nominee();
  TEAM_FOR(j, p->count) {
    idle[j] = p->share[j] > 0 ? 0 : idle[j] + 1;
    idlest = nominate(idlest, -idle[j], j);
  }
  idlest = team_least(idlest);
  if (-idlest.key < IDLE_LIMIT && p->count < job->capacity)
    summary->vacancy = p->count;
  else if (-idlest.key > 0)
    summary->vacancy = idlest.index;
  else
    planes_merge(job->book, p, summary);
}

/* Sets all of the summary but its squares. */
TEAM_FUNCTION void planes_keep(const plane_job *job, int parts, inner_space *space) {
  plane_book *book = job->book;
  inner_problem p = {job->gram, job->basis, book->share, job->pitch, job->count, book->directions, space};
  plane_summary summary = book->summary;
  summary.count = p.count;
  summary.merged_share = 0;
  summary.highest = planes_enter(job, &p, summary.vacancy, parts);
  inner_solve(&p, job->tolerance);
  planes_make_room(job, &p, &summary);
  summary.height = inner_dot(&p, p.share, book->height);
  if (team_rank() == 0) book->summary = summary, book->directions = p.directions;
}
