/* A zip archive is its members, each after a header of its own, then a directory of them, then a record that says
 * where that is. Under zip64, a size or offset of all ones stands for one of 64 bits that is kept elsewhere. */
#include "io/unpack/zip.h"

#include "base/integers.h"
#include "io/unpack/codec.h"
#include "io/unpack/members.h"

#include <errno.h>

enum { HEADER_BYTES = 30, ENTRY_BYTES = 46, END_BYTES = 22, LOCATOR_BYTES = 20, WIDE_END_BYTES = 56 };
enum { STORED = 0, DEFLATED = 8, BZIP2_METHOD = 12, ZSTD_METHOD = 93, XZ_METHOD = 95 };
enum { ZIP64_FIELD = 1 };

/* Negative if it is too large. */
static int64_t number_at(const char *bytes, int count) {
  uint64_t number = 0;
  while (count-- > 0) number = number << 8 | (unsigned char)bytes[count];
  return (int64_t)number;
}

/* NULL unless that many bytes are there, and start with `magic`. */
static const char *record_at(const buffer *archive, int64_t offset, int64_t bytes, const char *magic) {
  bool fits = offset >= 0 && bytes >= 0 && bytes <= archive->length - offset;
  return fits && memcmp(archive->bytes + offset, magic, strlen(magic)) == 0 ? archive->bytes + offset : NULL;
}

bool zip_starts(const char *head, int64_t length) {
  return STARTS_WITH(head, length, "PK\3\4") || STARTS_WITH(head, length, "PK\5\6");
}

/* The last record ends with a comment of up to 65,535 bytes. */
static bool find_directory(const buffer *archive, int64_t *offset, int64_t *bytes) {
  for (int64_t comment = 0; comment <= UINT16_MAX; comment++) {
    int64_t at = archive->length - comment - END_BYTES;
    const char *end = record_at(archive, at, END_BYTES, "PK\5\6");
    if (!end || number_at(end + 20, 2) != comment) continue;
    const char *locator = record_at(archive, at - LOCATOR_BYTES, LOCATOR_BYTES, "PK\6\7");
    const char *wide = locator ? record_at(archive, number_at(locator + 8, 8), WIDE_END_BYTES, "PK\6\6") : NULL;
    *bytes = wide ? number_at(wide + 40, 8) : number_at(end + 12, 4);
    *offset = wide ? number_at(wide + 48, 8) : number_at(end + 16, 4);
    return record_at(archive, *offset, *bytes, "") && *offset + *bytes == (wide ? wide : end) - archive->bytes;
  }
  return false;
}

/* Replaces each of the three numbers that is all ones from the entry's extra fields. */
static void widen(const char *extra, int64_t length, int64_t *const numbers[3]) {
  for (int64_t at = 0, end = 0; at + 4 <= length; at = end) {
    end = least(length, at + 4 + number_at(extra + at + 2, 2));
    if (number_at(extra + at, 2) != ZIP64_FIELD) continue;
    for (int64_t i = 0, next = at + 4; i < 3 && next + 8 <= end; i++) {
      if (*numbers[i] != UINT32_MAX) continue;
      *numbers[i] = number_at(extra + next, 8);
      next += 8;
    }
  }
}

/* Reads the directory's entry at `offset`, and moves on to the next. */
static bool read_entry(const buffer *archive, int64_t *offset, zip_member *member) {
  const char *entry = record_at(archive, *offset, ENTRY_BYTES, "PK\1\2");
  if (!entry) return false;
  *member = (zip_member){.name = entry + ENTRY_BYTES,
                         .name_length = (int)number_at(entry + 28, 2),
                         .is_encrypted = entry[8] & 1,
                         .method = (int)number_at(entry + 10, 2),
                         .crc = (uint32_t)number_at(entry + 16, 4),
                         .packed_bytes = number_at(entry + 20, 4),
                         .bytes = number_at(entry + 24, 4)};
  int64_t extra_length = number_at(entry + 30, 2), start = number_at(entry + 42, 4);
  *offset += ENTRY_BYTES + member->name_length + extra_length + number_at(entry + 32, 2);
  if (*offset > archive->length) return false;
  widen(member->name + member->name_length, extra_length, (int64_t *[]){&member->bytes, &member->packed_bytes, &start});
  const char *header = record_at(archive, start, HEADER_BYTES, "PK\3\4");
  if (!header || number_at(header + 26, 2) != member->name_length) return false;
  start += HEADER_BYTES + member->name_length + number_at(header + 28, 2);
  member->packed = record_at(archive, start, member->packed_bytes, "");
  /* No checksum covers a name, but it stands twice. */
  return member->packed && member->bytes >= 0 &&
         memcmp(header + HEADER_BYTES, member->name, (size_t)member->name_length) == 0;
}

int zip_list(const buffer *archive, buffer *members) {
  int64_t offset = 0, bytes = 0;
  if (!find_directory(archive, &offset, &bytes)) return EINVAL;
  for (int64_t end = offset + bytes; offset < end;) {
    zip_member member;
    if (!read_entry(archive, &offset, &member) || offset > end) return EINVAL;
    if (!member_is_clutter(member.name, member.name_length) && !buffer_append(members, &member, sizeof member))
      return ENOMEM;
  }
  return 0;
}

/* A member is three streams: its packed bytes, a decoder unless it is stored, and a check of what comes out. */
typedef struct {
  byte_stream base;
  zip_member left; /* its pointer and counts move on with the reading */
  crc_function *add_to_crc;
  unsigned long crc;
} member_reader;

static int read_packed(byte_stream *stream, char *to, int64_t bytes, int64_t *got) {
  zip_member *left = &((member_reader *)stream)->left;
  *got = least(bytes, left->packed_bytes);
  memcpy(to, left->packed, (size_t)*got);
  left->packed += *got;
  left->packed_bytes -= *got;
  return 0;
}

static int read_checked(byte_stream *stream, char *to, int64_t bytes, int64_t *got) {
  member_reader *self = (member_reader *)stream;
  int error = stream_read(stream->inner, to, least(bytes, MOST_STEP_BYTES), got);
  if (error) return error;
  self->crc = self->add_to_crc(self->crc, (const unsigned char *)to, (unsigned)*got);
  self->left.bytes -= *got;
  bool is_right = *got > 0 ? self->left.bytes >= 0 : self->left.bytes == 0 && self->crc == self->left.crc;
  return is_right ? 0 : stream_refuse(stream, "the zip archive is damaged");
}

static member_reader *push_reader(byte_stream **top, const zip_member *member, buffer *owned) {
  member_reader *reader = stream_push(top, sizeof *reader, owned);
  if (!reader) return NULL;
  reader->left = *member;
  if (reader->base.search_bytes == 0) reader->base.search_bytes = DEFLATE_CODEC.search_bytes;
  return reader;
}

static int push_decoder(byte_stream **top, const zip_member *member) {
  if (member->is_encrypted) return stream_refuse(*top, "the zip archive is encrypted: unpack it");
  switch (member->method) {
  case STORED: return 0;
  case DEFLATED: return decoder_push(top, &DEFLATE_CODEC, &(buffer){0});
  case BZIP2_METHOD: return decoder_push(top, &BZIP2_CODEC, &(buffer){0});
  case ZSTD_METHOD: return decoder_push(top, &ZSTD_CODEC, &(buffer){0});
  case XZ_METHOD: return decoder_push(top, &XZ_CODEC, &(buffer){0});
  default: return stream_refuse(*top, "the zip archive uses method %d, which is not read: unpack it", member->method);
  }
}

int zip_push(byte_stream **top, const zip_member *member, buffer *owned) {
  member_reader *packed = push_reader(top, member, owned);
  if (!packed) return ENOMEM;
  packed->base.read = read_packed;
  crc_function *add_to_crc = load_crc();
  int error = add_to_crc ? push_decoder(top, member) : codec_refuse_missing(*top, &DEFLATE_CODEC);
  if (error) return error;
  member_reader *checked = push_reader(top, member, &(buffer){0});
  if (!checked) return ENOMEM;
  checked->base.read = read_checked;
  checked->add_to_crc = add_to_crc;
  return 0;
}
