#include "heat_request.h"

#include "console.h"

#include <string.h>

static const command_syntax syntax = {
    .name = "heat",
    .files = "[CASE]",
    .most_files = 1,
    .description =
        "Finds the temperatures in a rod, a plate or a block that starts at the origin. Units are SI. CASE is a file "
        "of\n"
        "'key = value' lines, whose keys are these options; the command line wins. Exits with 3 if not converged.\n"
        "\n"
        "The body. A VALUE is a number, a formula of x, y and z, or a .npy array of shape (nz, ny, nx).\n"
        "  --size X[,Y[,Z]]       its lengths, in m\n"
        "  --cells NX[,NY[,NZ]]   equal cells along each axis (default: 200, 100 or 48 along the longest)\n"
        "  --conductivity VALUE   in W/(m K); a timed run takes this and the next two, or diffusivity, or none\n"
        "  --density VALUE        in kg/m^3\n"
        "  --heat-capacity VALUE  in J/(kg K)\n"
        "  --diffusivity VALUE    in m^2/s\n"
        "  --initial VALUE        the temperature at time 0 (default 0)\n"
        "  --source VALUE         in W/m^3; it may also vary with t\n"
        "  --hold REGION:T        keep the cells where the formula REGION is true at T; may be repeated\n"
        "  --temperature-unit U   C or K; radiation needs it\n"
        "\n"
        "Its faces. Their values are formulas of x, y, z and t. Flux, convection and radiation add up: repeat the\n"
        "option, or join them with +.\n"
        "  --xmin FACE            likewise --xmax, --ymin, --ymax, --zmin and --zmax. FACE is insulated (default),\n"
        "                         fixed:T, flux:Q (W/m^2, inwards), convection:H:T (H in W/(m^2 K)),\n"
        "                         radiation:EMISSIVITY:T or periodic\n"
        "  --faces FACE           for each face that has none of its own\n"
        "\n"
        "The run\n"
        "  --time SECONDS         run to this time, by the cheaper method\n"
        "  --steps N --dt DT      or take these steps\n"
        "  --steady               or find where the temperatures settle\n"
        "  --method M             auto (default), explicit or implicit\n"
        "  --rtol R               the tolerance of implicit steps, or of a steady solution\n"
        "  --precision P          double (default), or float for explicit steps\n"
        "  --checkpoint FILE      save the state at the end, and on Ctrl-C\n"
        "  --checkpoint-every S   and every S seconds of the clock\n"
        "  --rescue FILE          where Ctrl-C saves a long run that has no --checkpoint (default: heat.checkpoint)\n"
        "  --restart FILE         go on from a checkpoint; time and steps still count from 0\n"
        "\n"
        "Results. TIMES is a list such as 10,20,50, or every:SECONDS.\n"
        "  --probe X[,Y[,Z]]      report the temperature there; may be repeated\n"
        "  --estimate-error       solve a coarser grid too, to estimate the error\n"
        "  -o FILE                or --output: the final field, as .npy, .csv, .vtk, .vti or .png; may be repeated\n"
        "  --snapshots TIMES      also write each output at these times, as NAME-000.png and so on\n"
        "  --history FILE         the probes over time, as CSV\n"
        "  --history-times TIMES  its rows (default: 100 equal intervals)\n"
        "  -q                     print the probes' temperatures alone\n"
        "\n",
    .examples =
        "  treadle heat --size 1000 --cells 1000 --initial 20 --hold 'x<1:100' --steps 5000 --dt 0.5 -o rod.png\n"
        "  treadle heat --size 0.6,1 --cells 120,200 --conductivity 52 --ymin fixed:100 \\\n"
        "      --xmax convection:750:0 --ymax convection:750:0 --steady --probe 0.6,0.2 -o plate.png\n"
        "  treadle heat examples/quenched_cube.case --time 60 --history cooling.csv -o cube.vti\n",
};

/* The options wait until the case file has been read, since they win over it. Each is tried at once on a case of its
 * own, so that a misspelt one is named before the words after it are mistaken for something else. */
typedef struct {
  treadle_context *context;
  treadle_heat_case *trial;
  word_list keys, values;
} waiting_options;

static void read_key(const char *name, const char *text, void *target) {
  waiting_options *waiting = target;
  const char *key = strcmp(name, "-o") == 0 ? "output" : name + 2;
  require(waiting->context, treadle_heat_case_set(waiting->context, waiting->trial, key, text));
  word_list_append(&waiting->keys, key);
  word_list_append(&waiting->values, text);
}

heat_request read_heat_request(treadle_context *context, char **words) {
  heat_request request = {0};
  waiting_options waiting = {.context = context};
  require(context, treadle_heat_case_create(context, &waiting.trial));
  const option options[] = {
      {.name = "--steady", .read = read_key, .target = &waiting, .is_switch = true},
      {.name = "--estimate-error", .read = read_key, .target = &waiting, .is_switch = true},
      {.name = "-o", .read = read_key, .target = &waiting},
      {.name = "-q", .target = &request.quiet},
      {.read = read_key, .target = &waiting},
  };
  request.line = read_command_line(context, &syntax, options, words);
  if (!request.line.files[0] && !waiting.keys.count)
    fail("heat needs a case file or options (see 'treadle heat --help')");

  require(context, treadle_heat_case_create(context, &request.problem));
  if (request.line.files[0]) require(context, treadle_heat_case_read(context, request.problem, request.line.files[0]));
  for (int i = 0; i < waiting.keys.count; i++)
    require(context, treadle_heat_case_set(context, request.problem, waiting.keys.words[i], waiting.values.words[i]));
  return request;
}

const char *heat_setting(const treadle_heat_case *problem, const char *key) {
  const char *each = NULL, *value = NULL;
  for (int i = 0; treadle_heat_case_setting(problem, i, &each, &value, NULL); i++)
    if (strcmp(each, key) == 0) return value;
  return NULL;
}
