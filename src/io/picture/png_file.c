#include "io/picture/png_file.h"

#include "base/error.h"

#ifdef TREADLE_HAS_PNG

#include "base/library.h"

#include <png.h>
#include <stdlib.h>

static const char LIBRARY[] = "libpng16.so.16";

typedef __typeof__(png_image_write_to_memory) *png_encoder;

static treadle_status load_encoder(treadle_context *context, const char *path, png_encoder *encode) {
  if (library_load(LIBRARY, (library_symbol[]){{"png_image_write_to_memory", encode}, {0}})) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_FILE, "%s: pictures need %s: install libpng, or choose another format", path,
              LIBRARY);
}

treadle_status png_file_check(treadle_context *context, const char *path) {
  png_encoder encode = NULL;
  return load_encoder(context, path, &encode);
}

treadle_status png_file_write(output_file *output, const canvas *picture) {
  png_encoder encode = NULL;
  TRY(load_encoder(output->context, output->name, &encode));
  uint8_t palette[COLOURS][3];
  canvas_palette(palette);
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)picture->width,
                     .height = (png_uint_32)picture->height,
                     .format = PNG_FORMAT_RGB_COLORMAP,
                     .colormap_entries = COLOURS};
  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
  char *bytes = malloc(length);
  if (!bytes) return OUT_OF_MEMORY(output->context);
  treadle_status status =
      encode(&image, bytes, &length, 0, picture->pixels, 0, palette)
          ? output_write(output, bytes, (int64_t)length)
          : FAIL(output->context, TREADLE_ERROR_FILE, "%s: cannot write: %s", output->name, image.message);
  free(bytes);
  return status;
}

#else

treadle_status png_file_check(treadle_context *context, const char *path) {
  return FAIL(context, TREADLE_ERROR_FILE,
              "%s: this Treadle was built without libpng: install libpng-dev and build again, or choose another format",
              path);
}

treadle_status png_file_write(output_file *output, const canvas *picture) {
  (void)picture;
  return png_file_check(output->context, output->name);
}

#endif
