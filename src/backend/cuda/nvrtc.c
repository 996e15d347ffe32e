#include "backend/cuda/nvrtc.h"

#include "base/library.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CUDA_MAJOR = CUDART_VERSION / 1000 };

static void *open_in(const char *root, const char *folder) {
  char path[PATH_MAX];
  if (!root || snprintf(path, sizeof path, "%s%slibnvrtc.so.%d", root, folder, CUDA_MAJOR) >= PATH_MAX) return NULL;
  return library_open(path);
}

static void *search(void) {
  const char *const toolkits[] = {secure_getenv("CUDA_HOME"), secure_getenv("CUDA_PATH"), "/usr/local/cuda"};
  void *library = open_in("", "");
  if (!library) library = open_in(TOOLKIT_LIBRARIES, "/");
  for (size_t i = 0; !library && i < sizeof toolkits / sizeof *toolkits; i++) {
    library = open_in(toolkits[i], "/lib64/");
    if (!library) library = open_in(toolkits[i], "/lib/");
  }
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
                "cannot compile formulas for the GPU: libnvrtc.so.%d was not found; install NVRTC, or set CUDA_HOME",
                CUDA_MAJOR);
  treadle_status status = TREADLE_OK;
  if (bind_all(library, compiler))
    load_builtins(library, compiler);
  else
    status = FAIL(context, TREADLE_ERROR_DEVICE, "cannot compile formulas for the GPU: %s", dlerror());
  dlclose(library);
  return status;
}
