/* Random numbers that are the same on every machine. Published figures depend on the exact order of the draws. */
#ifndef TREADLE_GENERATE_RANDOM_H
#define TREADLE_GENERATE_RANDOM_H

#include <math.h>
#include <stdint.h>

/* SplitMix64. Its state is a counter, so any thread can jump straight to its own rows' draws. */
typedef struct random_stream {
  uint64_t counter;
} random_stream;

static const uint64_t RANDOM_STRIDE = 0x9e3779b97f4a7c15;

/* Strictly between 0 and 1. */
static inline double random_uniform(random_stream *stream) {
  uint64_t bits = stream->counter += RANDOM_STRIDE;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  bits ^= bits >> 31;
  return ((double)(int64_t)(bits >> 11) + 0.5) * 0x1p-53;
}

/* Box and Muller's transform. */
static inline double random_normal(random_stream *stream) {
  const double radius = sqrt(-2 * log(random_uniform(stream)));
  return radius * cos(2 * M_PI * random_uniform(stream));
}

/* What random_normal() would return after `position` earlier calls. */
static inline double random_normal_at(random_stream stream, int64_t position) {
  stream.counter += 2 * (uint64_t)position * RANDOM_STRIDE;
  return random_normal(&stream);
}

/* Fills `order` with a permutation of 0 to count - 1. */
void random_permutation(uint32_t seed, uint32_t count, int32_t *order);

#endif
