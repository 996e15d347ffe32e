/* treadle devices: lists the CPU and the GPUs. */
#include "commands.h"
#include "console.h"
#include "json.h"
#include "options.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const command_syntax syntax = {
    .name = "devices",
    .files = "",
    .description = "Lists the CPU and the GPUs, and says why any cannot be used.\n"
                   "With --device gpu or gpu:N, it fails unless that GPU can.\n"
                   "\n",
    .examples = "  treadle devices\n"
                "  treadle devices --json --device gpu:1\n",
};

static treadle_device_info describe(treadle_context *context, int device) {
  treadle_device_info info = TREADLE_DEVICE_INFO_INIT;
  require(context, treadle_device_describe(context, device, &info));
  return info;
}

static bool is_cpu(const treadle_device_info *info) { return strcmp(info->id, "cpu") == 0; }

static void print_text(const treadle_device_info *info) {
  double gibibytes = (double)info->memory_bytes / (1 << 30);
  printf("%-6s %s\n", info->id, info->name);
  if (is_cpu(info)) {
    printf("       %d thread%s, vector level %s, %.1f GiB\n", info->multiprocessors,
           info->multiprocessors == 1 ? "" : "s", info->vector_level, gibibytes);
  } else {
    printf("       compute capability %d.%d, %d multiprocessors, %.1f GiB\n", info->compute_major, info->compute_minor,
           info->multiprocessors, gibibytes);
    printf("       %d threads and %" PRId64 " KiB of shared memory a block, %" PRId64 " KiB of L2 cache\n",
           info->threads_per_block, info->shared_memory_per_block >> 10, info->l2_cache_bytes >> 10);
  }
  if (*info->problem) printf("       cannot be used: %s\n", info->problem);
}

static void print_limits(json_writer *json, const treadle_device_info *info) {
  json_open_object(json, "limits");
  if (!is_cpu(info)) {
    json_integer(json, "threads_per_block", info->threads_per_block);
    json_integer(json, "threads_per_multiprocessor", info->threads_per_multiprocessor);
    json_integer(json, "warp_size", info->warp_size);
    json_integer(json, "shared_memory_per_block", info->shared_memory_per_block);
    json_integer(json, "l2_cache", info->l2_cache_bytes);
  }
  json_close_object(json);
}

static void print_json_item(json_writer *json, const treadle_device_info *info) {
  char capability[32];
  snprintf(capability, sizeof capability, "%d.%d", info->compute_major, info->compute_minor);
  json_open_object(json, NULL);
  json_text(json, "id", info->id);
  json_text(json, "name", info->name);
  json_boolean(json, "usable", !*info->problem);
  json_text(json, "problem", *info->problem ? info->problem : NULL);
  json_text(json, "vector_level", is_cpu(info) ? info->vector_level : NULL);
  json_text(json, "compute_capability", is_cpu(info) ? NULL : capability);
  json_integer(json, "multiprocessors", info->multiprocessors);
  json_integer(json, "memory", info->memory_bytes);
  print_limits(json, info);
  json_close_object(json);
}

static void print_json(treadle_context *context, int count) {
  json_writer json = {0};
  json_open_object(&json, NULL);
  json_open_array(&json, "devices");
  for (int device = 0; device < count; device++) {
    treadle_device_info info = describe(context, device);
    print_json_item(&json, &info);
  }
  json_close_array(&json);
  json_close_object(&json);
}

void run_devices(treadle_context *context, char **words) {
  const option no_options[] = {{0}};
  command_line line = read_command_line(context, &syntax, no_options, words);
  if (line.demands_gpu) require(context, treadle_device_check(context));
  int count = treadle_device_count(context);
  if (line.json) {
    print_json(context, count);
    return;
  }
  for (int device = 0; device < count; device++) {
    treadle_device_info info = describe(context, device);
    print_text(&info);
  }
}
