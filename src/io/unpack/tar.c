/* A tar archive is blocks of 512 bytes: for each member a header and then its bytes, and at the end zeros. */
#include "io/unpack/tar.h"

#include "base/integers.h"
#include "io/unpack/members.h"

#include <errno.h>

enum { BLOCK_BYTES = 512, SEARCH_BYTES = 1 << 30 /* a second or so, in which a second file may turn up */ };

typedef struct {
  char name[100], mode_and_owners[24];
  unsigned char size[12], time[12], checksum[8];
  char type, link[100], magic[6];
} tar_header;

typedef struct {
  byte_stream base;
  int64_t to_give, to_skip; /* before the next header */
  bool has_file, is_past_members;
} tar_reader;

/* Octal or, after a first byte of 0x80, binary. Negative if it is too large. */
static int64_t number_in(const unsigned char *field, int bytes) {
  int64_t number = 0;
  for (int i = field[0] == 0x80; i < bytes; i++) {
    if (number > INT64_MAX >> 9) return -1;
    if (field[0] == 0x80)
      number = number << 8 | field[i];
    else if (field[i] >= '0' && field[i] <= '7')
      number = number << 3 | (field[i] - '0');
  }
  return number;
}

static bool checksum_is_right(const tar_header *header) {
  int64_t sum = 0;
  for (int i = 0; i < BLOCK_BYTES; i++) sum += ((const unsigned char *)header)[i];
  for (size_t i = 0; i < sizeof header->checksum; i++) sum += ' ' - header->checksum[i];
  return sum == number_in(header->checksum, sizeof header->checksum);
}

bool tar_starts(const char *head, int64_t length) {
  const tar_header *header = (const tar_header *)head;
  return length >= BLOCK_BYTES && STARTS_WITH(header->magic, sizeof header->magic, "ustar") &&
         checksum_is_right(header);
}

static int refuse_as_cut(tar_reader *self) { return stream_refuse(&self->base, "the tar archive is cut short"); }

static int take_header(tar_reader *self) {
  static const char ZEROS[BLOCK_BYTES];
  byte_stream *stream = &self->base;
  if (stream_held_bytes(stream) < BLOCK_BYTES) return refuse_as_cut(self);
  const tar_header *header = (const tar_header *)stream_held(stream);
  stream->held_from += BLOCK_BYTES;
  self->is_past_members = memcmp(header, ZEROS, BLOCK_BYTES) == 0;
  if (self->is_past_members) return self->has_file ? 0 : stream_refuse(stream, "the tar archive holds no file");
  int64_t size = number_in(header->size, sizeof header->size);
  if (size < 0 || !checksum_is_right(header)) return stream_refuse(stream, "the tar archive is damaged");
  bool is_file = (header->type == '0' || header->type == '\0') &&
                 !member_is_clutter(header->name, (int64_t)strnlen(header->name, sizeof header->name));
  if (is_file && self->has_file)
    return stream_refuse(stream, "the tar archive holds several files: pipe one in with tar -xOf ARCHIVE FILE");
  self->has_file |= is_file;
  self->to_give = is_file ? size : 0;
  self->to_skip = round_up(size, BLOCK_BYTES) - self->to_give;
  return 0;
}

static int read_member(byte_stream *stream, char *to, int64_t bytes, int64_t *got) {
  tar_reader *self = (tar_reader *)stream;
  while (*got == 0) {
    int error = stream_hold(stream, BLOCK_BYTES);
    int64_t held = stream_held_bytes(stream);
    if (error) return error;
    if (held == 0) return self->is_past_members ? 0 : refuse_as_cut(self);
    if (self->to_give > 0) {
      *got = least(least(bytes, held), self->to_give);
      memcpy(to, stream_held(stream), (size_t)*got);
      stream->held_from += *got;
      self->to_give -= *got;
    } else if (self->to_skip > 0) {
      stream->held_from += least(held, self->to_skip);
      self->to_skip -= least(held, self->to_skip);
    } else if ((error = take_header(self)) != 0) {
      return error;
    }
  }
  return 0;
}

int tar_push(byte_stream **top, buffer *head) {
  byte_stream *stream = stream_push(top, sizeof(tar_reader), head);
  if (!stream) return ENOMEM;
  stream->read = read_member;
  if (stream->search_bytes == 0) stream->search_bytes = SEARCH_BYTES;
  return 0;
}
