// Loading compiled modules, and launching their kernels within a GPU's limits.
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "driver.h"

// A module's __shared__ variables are its thread-local storage.
struct CUmod_st {
  void* library;
  size_t sharedBytes;
  void (*touchSharedMemory)();
};

struct CUfunc_st {
  CUmodule module;
  const stand_in::Kernel* kernel;
};

namespace {

constexpr size_t MAX_SHARED_BYTES = 48 << 10;
constexpr size_t MAX_PARAMETER_BYTES = 4096;

// The sanitizers' object adds one byte of its own, and padding.
constexpr size_t ANCHOR_BYTES = 16;

size_t threadLocalBytes(const ElfW(Ehdr)* image) {
  auto* segments = reinterpret_cast<const ElfW(Phdr)*>(uintptr_t(image) + image->e_phoff);
  for (int i = 0; i < image->e_phnum; i++) {
    if (segments[i].p_type == PT_TLS) return segments[i].p_memsz;
  }
  return 0;
}

void* loadLibrary(const ElfW(Ehdr)* image) {
  const char* folder = getenv("TMPDIR");
  std::string path = std::string(folder ? folder : "/tmp") + "/cuda-stand-in-XXXXXX";
  int file = mkstemp(path.data());
  if (file < 0) return nullptr;
  ssize_t size = image->e_shoff + image->e_shnum * image->e_shentsize;
  bool written = write(file, image, size) == size;
  close(file);
  void* library = written ? dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL) : nullptr;
  unlink(path.c_str());
  return library;
}

void poisonSharedMemory(CUmodule module) {
  module->touchSharedMemory();
  void* shared = nullptr;
  dlinfo(module->library, RTLD_DI_TLS_DATA, &shared);
  if (shared) memset(shared, POISON, module->sharedBytes);
}

const char* brokenLimit(stand_in::Dimensions grid, stand_in::Dimensions block, size_t shared) {
  if (!grid.x || !grid.y || !grid.z || !block.x || !block.y || !block.z) return "an empty grid";
  if (grid.x > INT32_MAX || grid.y > 65535 || grid.z > 65535) return "too many blocks";
  if (block.z > 64 || 1.0 * block.x * block.y * block.z > 1024) return "too many threads";
  if (shared > MAX_SHARED_BYTES + ANCHOR_BYTES) return "too much shared memory";
  return nullptr;
}

// The caller may reuse its arguments as soon as the launch returns.
using Arguments = std::vector<std::vector<char>>;

void run(CUfunction function, Grid grid, Arguments arguments) {
  std::vector<void*> pointers;
  for (auto& argument : arguments) pointers.push_back(argument.data());
  grid.beforeBlock = [function] { poisonSharedMemory(function->module); };
  grid.invoke = function->kernel->invoke;
  grid.arguments = pointers.data();
  runGrid(grid);
}

}  // namespace

API CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return inContext([&] {
    auto* header = static_cast<const ElfW(Ehdr)*>(image);
    void* library = memcmp(image, ELFMAG, SELFMAG) == 0 ? loadLibrary(header) : nullptr;
    void* runtime = library ? dlsym(library, "stand_in_runtime") : nullptr;
    if (!runtime) return refuse(CUDA_ERROR_INVALID_IMAGE, "cannot load this as a stand-in module");
    *static_cast<const stand_in::Runtime**>(runtime) = &RUNTIME;
    auto touch = reinterpret_cast<void (*)()>(dlsym(library, "stand_in_touch_shared_memory"));
    *module = new CUmod_st{library, threadLocalBytes(header), touch};
    return CUDA_SUCCESS;
  });
}

API CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return inContext([&] {
    void* kernel = dlsym(module->library, ("stand_in_kernel_" + std::string(name)).c_str());
    if (!kernel) return CUDA_ERROR_NOT_FOUND;
    *function = new CUfunc_st{module, static_cast<const stand_in::Kernel*>(kernel)};
    return CUDA_SUCCESS;
  });
}

API CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                            unsigned blockX, unsigned blockY, unsigned blockZ,
                            unsigned dynamicSharedBytes, CUstream stream, void** parameters,
                            void** extra) {
  return inContext([&] {
    if (!function || extra) return CUDA_ERROR_INVALID_VALUE;
    Grid grid{{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, nullptr, nullptr, nullptr};
    size_t sharedBytes = function->module->sharedBytes + dynamicSharedBytes;
    if (const char* limit = brokenLimit(grid.gridSize, grid.blockSize, sharedBytes)) {
      return refuse(CUDA_ERROR_INVALID_VALUE, limit);
    }
    Arguments arguments;
    size_t total = 0;
    for (unsigned i = 0; i < function->kernel->parameterCount; i++) {
      char* value = static_cast<char*>(parameters[i]);
      arguments.emplace_back(value, value + function->kernel->parameterSizes[i]);
      total += arguments.back().size();
    }
    if (total > MAX_PARAMETER_BYTES) return refuse(CUDA_ERROR_INVALID_VALUE, "too many parameters");
    return enqueue(stream, [=] { run(function, grid, arguments); });
  });
}
