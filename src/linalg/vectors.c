#include "linalg/vectors.h"

#include "base/error.h"

static int64_t stride_of(const vectors_request *request) {
  return round_up(greatest(1, request->length), VECTOR_PITCH);
}

treadle_status vectors_create(backend *owner, number_type type, const vectors_request *requests, int count,
                              void **memory) {
  int64_t numbers = 0;
  for (int i = 0; i < count; i++) numbers += stride_of(&requests[i]) * requests[i].width;
  TRY(owner->table->allocate(owner, (size_t)numbers * number_bytes(type), memory));
  void *next = *memory;
  for (int i = 0; i < count; i++) {
    *requests[i].block = (vectors){next, stride_of(&requests[i]), type};
    next = vectors_column(*requests[i].block, requests[i].width);
  }
  return TREADLE_OK;
}

void vectors_release(backend *owner, void **memory) {
  if (*memory) owner->table->release(owner, *memory);
  *memory = NULL;
}

treadle_status vectors_upload(backend *owner, vectors to, int column, const void *from, int64_t length) {
  return owner->table->upload(owner, vectors_column(to, column), from, (size_t)length * number_bytes(to.type));
}

treadle_status vectors_download(backend *owner, void *to, vectors from, int column, int64_t length) {
  return owner->table->download(owner, to, vectors_column(from, column), (size_t)length * number_bytes(from.type));
}
