#include "backend/cuda/nvrtc.h"

#include "base/library.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

enum { CUDA_MAJOR = CUDART_VERSION / 1000, NAME_BYTES = 128 };

/* `folder` is a pattern. */
static void *open_in(const char *root, const char *folder) {
  char pattern[NAME_BYTES];
  snprintf(pattern, sizeof pattern, "%s/libnvrtc.so.%d", folder, CUDA_MAJOR);
  return root && *root ? library_open_matching(root, pattern) : NULL;
}

/* The prefix is a toolkit, or an environment of conda's or Python's. pip's copy is in nvidia/cu13, and was in
 * nvidia/cuda_nvrtc before CUDA 13. */
static void *open_under(const char *prefix) {
  static const char *const folders[] = {"lib*/python3*/*-packages/nvidia/cu*/lib", "nvidia/cu*/lib", "lib64", "lib"};
  void *library = NULL;
  for (size_t i = 0; !library && i < sizeof folders / sizeof *folders; i++) library = open_in(prefix, folders[i]);
  return library;
}

/* Looks under PREFIX, if the file is PREFIX/folder/NAME. A program with raised privileges trusts no such place. */
static void *open_near(const char *file, const char *folder) {
  char prefix[PATH_MAX];
  if (!file || getauxval(AT_SECURE) || !realpath(file, prefix)) return NULL;
  *strrchr(prefix, '/') = '\0';
  char *last = strrchr(prefix, '/');
  if (!last || strcmp(last + 1, folder) != 0) return NULL;
  *last = '\0';
  return open_under(prefix);
}

static void *open_by_name(void) {
  char name[NAME_BYTES];
  snprintf(name, sizeof name, "libnvrtc.so.%d", CUDA_MAJOR);
  return library_open(name);
}

/* First come the copies that were installed with Treadle: beside its Python package, or with the program. */
static void *search(void) {
  const char *const prefixes[] = {secure_getenv("CONDA_PREFIX"), secure_getenv("CUDA_HOME"), secure_getenv("CUDA_PATH"),
                                  "/usr/local/cuda"};
  void *library = open_near(library_holding((library_address)search), "treadle");
  if (!library) library = open_near("/proc/self/exe", "bin");
  if (!library) library = open_by_name();
  if (!library) library = open_in(TOOLKIT_LIBRARIES, ".");
  for (size_t i = 0; !library && i < sizeof prefixes / sizeof *prefixes; i++) library = open_under(prefixes[i]);
  return library;
}

static bool bind_all(void *library, nvrtc *to) {
  return library_bind(library, "nvrtcVersion", &to->version) &&
         library_bind(library, "nvrtcGetNumSupportedArchs", &to->count_architectures) &&
         library_bind(library, "nvrtcGetSupportedArchs", &to->list_architectures) &&
         library_bind(library, "nvrtcCreateProgram", &to->create) &&
         library_bind(library, "nvrtcCompileProgram", &to->compile) &&
         library_bind(library, "nvrtcDestroyProgram", &to->destroy) &&
         library_bind(library, "nvrtcGetErrorString", &to->describe) &&
         library_bind(library, "nvrtcGetProgramLogSize", &to->log.size) &&
         library_bind(library, "nvrtcGetProgramLog", &to->log.copy) &&
         library_bind(library, "nvrtcGetCUBINSize", &to->cubin.size) &&
         library_bind(library, "nvrtcGetCUBIN", &to->cubin.copy) &&
         library_bind(library, "nvrtcGetPTXSize", &to->ptx.size) && library_bind(library, "nvrtcGetPTX", &to->ptx.copy);
}

/* NVRTC looks for its other half on the loader's path alone, but is content with one that is loaded already. */
static void load_builtins(void *library, const nvrtc *compiler) {
  char folder[PATH_MAX], path[PATH_MAX];
  int major = 0, minor = 0;
  if (compiler->version(&major, &minor) != 0 || dlinfo(library, RTLD_DI_ORIGIN, folder) != 0) return;
  if (snprintf(path, sizeof path, "%s/libnvrtc-builtins.so.%d.%d", folder, major, minor) >= PATH_MAX) return;
  void *builtins = library_open(path);
  if (builtins) dlclose(builtins);
}

treadle_status nvrtc_load(treadle_context *context, nvrtc *compiler) {
  const char *chosen = secure_getenv("TREADLE_NVRTC");
  bool is_chosen = chosen && *chosen;
  void *library = is_chosen ? library_open(chosen) : search();
  if (!library && is_chosen)
    return FAIL(context, TREADLE_ERROR_DEVICE, "cannot compile formulas for the GPU: TREADLE_NVRTC: %s", dlerror());
  if (!library)
    return FAIL(context, TREADLE_ERROR_DEVICE,
                "cannot compile formulas for the GPU: libnvrtc.so.%d was not found; install treadle[cuda] with "
                "pip or cuda-nvrtc with conda, or set CUDA_HOME",
                CUDA_MAJOR);
  treadle_status status = TREADLE_OK;
  if (bind_all(library, compiler))
    load_builtins(library, compiler);
  else
    status = FAIL(context, TREADLE_ERROR_DEVICE, "cannot compile formulas for the GPU: %s", dlerror());
  dlclose(library);
  return status;
}
