/* Data sets in archives and in binary: the compressed formats, tar, zip, .npy and .npz. */
#include "base/error.h"
#include "contents.h"
#include "io/unpack/codec.h"
#include "io/unpack/zip.h"

#include <stdio.h>

enum { ZIP_CRC_BEFORE_NAME = 30, TAR_BLOCK = 512, TAR_CHECKSUM_AT = 148, TAR_CHECKSUM_BYTES = 8, TAR_MAGIC_AT = 257 };

static treadle_status read_data(treadle_context *context, const char *path, digester *contents) {
  treadle_dataset *dataset = NULL;
  TRY(treadle_dataset_read(context, path, &dataset));
  add_dataset(contents, dataset);
  treadle_dataset_destroy(dataset);
  return TREADLE_OK;
}

static void put_little_endian(char *to, uint64_t number, int bytes) {
  for (int i = 0; i < bytes; i++) to[i] = (char)(number >> 8 * i);
}

static uint64_t crc_of(const char *bytes, int64_t count) {
  return load_crc()(0, (const unsigned char *)bytes, (unsigned)count);
}

/* No change to a member survives its checksum, so that of each stored one is put right. */
static void seal_zip(buffer *archive) {
  buffer list = {0};
  const bool is_zip = zip_list(archive, &list) == 0;
  const zip_member *members = (const zip_member *)list.bytes;
  for (size_t i = 0; is_zip && i < (size_t)list.length / sizeof *members; i++)
    if (members[i].method == 0)
      put_little_endian(archive->bytes + (members[i].name - archive->bytes) - ZIP_CRC_BEFORE_NAME,
                        crc_of(members[i].packed, members[i].packed_bytes), 4);
  buffer_release(&list);
}

static void seal_tar(buffer *archive) {
  for (int64_t offset = 0; offset + TAR_BLOCK <= archive->length; offset += TAR_BLOCK) {
    char *header = archive->bytes + offset;
    if (strncmp(header + TAR_MAGIC_AT, "ustar", strlen("ustar")) != 0) continue;
    unsigned sum = 0;
    memset(header + TAR_CHECKSUM_AT, ' ', TAR_CHECKSUM_BYTES);
    for (int i = 0; i < TAR_BLOCK; i++) sum += (unsigned char)header[i];
    snprintf(header + TAR_CHECKSUM_AT, TAR_CHECKSUM_BYTES, "%06o", sum);
  }
}

/* As one block that is not compressed. */
static const char *as_gzip(const buffer *plain) {
  char head[] = "\x1F\x8B\x08\0\0\0\0\0\0\3\1....", tail[8];
  put_little_endian(strchr(head + 10, '.'), (uint64_t)plain->length | ~(uint64_t)plain->length << 16, 4);
  put_little_endian(tail, crc_of(plain->bytes, plain->length) | (uint64_t)plain->length << 32, 8);
  const char *path = empty_file();
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(head, sizeof head - 1, 1, file) && fwrite(plain->bytes, (size_t)plain->length, 1, file) &&
        fwrite(tail, sizeof tail, 1, file) && fclose(file) == 0);
  return path;
}

void fuzz(treadle_context *context, fuzz_input input) {
  if (!load_crc()) check_skip("this build has no zlib");
  if (input.size == 0 || input.size > UINT16_MAX) return;
  buffer archive = {0};
  CHECK(buffer_append(&archive, input.bytes, (int64_t)input.size));
  seal_zip(&archive);
  seal_tar(&archive);
  const char *path = file_holding((fuzz_input){archive.bytes, input.size});
  digester contents = digest_start();
  if (is_accepted(context, read_data(context, path, &contents), path))
    check_same_contents(context, read_data, path, as_gzip(&archive));
  buffer_release(&archive);
}
