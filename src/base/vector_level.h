/* Which vector instructions to use. Code for each level is compiled apart, and chosen at run time. */
#ifndef TREADLE_BASE_VECTOR_LEVEL_H
#define TREADLE_BASE_VECTOR_LEVEL_H

typedef enum { VECTOR_PLAIN, VECTOR_AVX2, VECTOR_AVX512 } vector_level;

/* The best that the processor has and TREADLE_VECTOR_LEVEL allows. */
vector_level vector_level_best(void);

#endif
