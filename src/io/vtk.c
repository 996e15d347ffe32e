/* VTK's legacy format and its XML image format. Both hold the temperatures as binary data of the cells, so that the
 * body is drawn at its true size. */
#include "base/charconv.h"
#include "base/error.h"
#include "io/field_formats.h"
#include "io/format_number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { HEAD_BYTES = 1024 };

typedef struct {
  char text[AXES * (NUMBER_BYTES + 1)];
} spelt_numbers;

/* Not by printf(), which follows the caller's locale. */
static spelt_numbers spell_numbers(const double *numbers, int count) {
  spelt_numbers spelt = {""};
  char *end = spelt.text;
  for (int i = 0; i < count; i++) {
    if (i > 0) *end++ = ' ';
    end = format_shortest_number(end, NUMBER_BYTES, numbers[i]);
  }
  return spelt;
}

static spelt_numbers spell_spacing(const mesh *grid) {
  return spell_numbers((double[]){mesh_spacing(grid, 0), mesh_spacing(grid, 1), mesh_spacing(grid, 2)}, AXES);
}

/* A rod or a plate has no thickness. */
static int64_t last_point(const mesh *grid, int axis) { return axis < grid->dimensions ? grid->cells[axis] : 0; }

static treadle_status write_text(output_file *output, const char *text) {
  return output_write(output, text, (int64_t)strlen(text));
}

treadle_status vtk_write_legacy(output_file *output, const field *temperatures, const field_caption *caption) {
  const mesh *grid = &temperatures->grid;
  char head[HEAD_BYTES], moment[HEAD_BYTES / 8] = "steady";
  if (!isnan(caption->time)) snprintf(moment, sizeof moment, "at %s s", spell_numbers(&caption->time, 1).text);
  snprintf(head, sizeof head,
           "# vtk DataFile Version 3.0\n"
           "Temperature%s%s, %s\n"
           "BINARY\n"
           "DATASET STRUCTURED_POINTS\n"
           "DIMENSIONS %" PRId64 " %" PRId64 " %" PRId64 "\n"
           "ORIGIN 0 0 0\n"
           "SPACING %s\n"
           "CELL_DATA %" PRId64 "\n"
           "SCALARS temperature double 1\n"
           "LOOKUP_TABLE default\n",
           *caption->unit ? " in " : "", caption->unit, moment, last_point(grid, 0) + 1, last_point(grid, 1) + 1,
           last_point(grid, 2) + 1, spell_spacing(grid).text, mesh_cells(grid));
  TRY(write_text(output, head));
  TRY(field_write_doubles(output, temperatures, true));
  return write_text(output, "\n");
}

treadle_status vtk_write_image(output_file *output, const field *temperatures, const field_caption *caption) {
  const mesh *grid = &temperatures->grid;
  char head[HEAD_BYTES], extent[HEAD_BYTES / 8], moment[HEAD_BYTES / 4] = "";
  snprintf(extent, sizeof extent, "0 %" PRId64 " 0 %" PRId64 " 0 %" PRId64, last_point(grid, 0), last_point(grid, 1),
           last_point(grid, 2));
  if (!isnan(caption->time))
    snprintf(moment, sizeof moment,
             "<FieldData><DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" format=\"ascii\">%s"
             "</DataArray></FieldData>\n",
             spell_numbers(&caption->time, 1).text);
  snprintf(head, sizeof head,
           "<?xml version=\"1.0\"?>\n"
           "<VTKFile type=\"ImageData\" version=\"1.0\" byte_order=\"%s\" header_type=\"UInt64\">\n"
           "<ImageData WholeExtent=\"%s\" Origin=\"0 0 0\" Spacing=\"%s\">\n"
           "%s<Piece Extent=\"%s\"><CellData Scalars=\"temperature\">\n"
           "<DataArray type=\"Float64\" Name=\"temperature\" format=\"appended\" offset=\"0\"/>\n"
           "</CellData></Piece>\n"
           "</ImageData>\n"
           "<AppendedData encoding=\"raw\">\n_",
           HOST_IS_BIG_ENDIAN ? "BigEndian" : "LittleEndian", extent, spell_spacing(grid).text, moment, extent);
  uint64_t bytes = (uint64_t)mesh_cells(grid) * sizeof(double);
  TRY(write_text(output, head));
  TRY(output_write(output, (const char *)&bytes, sizeof bytes));
  TRY(field_write_doubles(output, temperatures, HOST_IS_BIG_ENDIAN));
  return write_text(output, "\n</AppendedData>\n</VTKFile>\n");
}
