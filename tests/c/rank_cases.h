/* Fits and validations that ranks share, each against the same job in one context. */
#ifndef TREADLE_TESTS_RANK_CASES_H
#define TREADLE_TESTS_RANK_CASES_H

/* The first rank works on that device. */
void check_shared_fits(const char *first_device);
void check_shared_validations(const char *first_device);

void failures_end_every_rank(void);

#endif
