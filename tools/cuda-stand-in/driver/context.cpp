// Settings, the cards, their one shared context, and errors.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "driver.h"

struct CUctx_st {
  CUresult stickyError = CUDA_SUCCESS;
};

size_t totalMemory;
Random seeded;

namespace {

constexpr int MULTIPROCESSORS = 2;

std::mutex lock;
bool initialised;
char modelName[256];
int cards;
CUctx_st primary;
thread_local CUcontext current;

const char* setting(const char* name, const char* otherwise) {
  const char* value = getenv(name);
  return value ? value : otherwise;
}

// A count with an optional k, m or g; 0 if it is malformed.
size_t parseSize(const char* text) {
  char* suffix;
  size_t size = strtoull(text, &suffix, 10);
  if (!*suffix) return size;
  const char* units = "kmg";
  const char* unit = strchr(units, *suffix | 0x20);
  return unit && !suffix[1] ? size << 10 * (unit - units + 1) : 0;
}

CUresult afterInit(const std::function<CUresult()>& call) {
  std::lock_guard<std::mutex> held(lock);
  if (!initialised) return refuse(CUDA_ERROR_NOT_INITIALIZED, "cuInit has not succeeded");
  return primary.stickyError ? primary.stickyError : call();
}

template <class T>
CUresult answer(CUdevice device, T* result, T value) {
  return afterInit([&] {
    if (device < 0 || device >= cards) return CUDA_ERROR_INVALID_DEVICE;
    *result = value;
    return CUDA_SUCCESS;
  });
}

}  // namespace

CUresult inContext(const std::function<CUresult()>& call) {
  return afterInit([&] {
    return current ? call() : refuse(CUDA_ERROR_INVALID_CONTEXT, "this thread has no context");
  });
}

CUresult refuse(CUresult error, const char* reason) {
  fprintf(stderr, "CUDA stand-in: error %d: %s\n", error, reason);
  return error;
}

void breakContext(CUresult error, const char* reason) {
  if (!primary.stickyError) primary.stickyError = refuse(error, reason);
}

CUresult stickyError() { return primary.stickyError; }

API CUresult cuInit(unsigned flags) {
  std::lock_guard<std::mutex> held(lock);
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  if (initialised) return primary.stickyError;
  if (*setting("CUDA_VISIBLE_DEVICES", "0") != '0') return CUDA_ERROR_NO_DEVICE;
  totalMemory = parseSize(setting("BELLOWS_STAND_IN_MEMORY", "2g"));
  if (totalMemory == 0) {
    return refuse(CUDA_ERROR_INVALID_VALUE, "BELLOWS_STAND_IN_MEMORY must be a size such as 32m");
  }
  snprintf(modelName, sizeof modelName, "%s", setting("BELLOWS_STAND_IN_NAME", "CUDA stand-in"));
  seeded.state = strtoull(setting("BELLOWS_STAND_IN_SEED", "1"), nullptr, 10);
  cards = atoi(setting("BELLOWS_STAND_IN_CARDS", "1"));
  initialised = true;
  return CUDA_SUCCESS;
}

API CUresult cuGetErrorName(CUresult error, const char** name) {
#define NAME_ERROR(constant, value) \
  if (error == constant) *name = #constant;
  *name = nullptr;
  DRIVER_ERRORS(NAME_ERROR)
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

API CUresult cuDriverGetVersion(int* version) {
  *version = CUDA_MAJOR * 1000;
  return CUDA_SUCCESS;
}

// The real NVRTC calls this in whatever driver it finds, and crashes if the symbol is absent.
API CUresult cuGetExportTable(const void** table, const CUuuid*) {
  *table = nullptr;
  return CUDA_ERROR_INVALID_VALUE;
}

API CUresult cuDeviceGetCount(int* count) { return answer(0, count, cards); }

API CUresult cuDeviceGet(CUdevice* device, int ordinal) { return answer(ordinal, device, ordinal); }

API CUresult cuDeviceGetName(char* name, int capacity, CUdevice device) {
  return afterInit([&] {
    if (device < 0 || device >= cards) return CUDA_ERROR_INVALID_DEVICE;
    snprintf(name, capacity, cards > 1 ? "%s #%d" : "%s", modelName, device);
    return CUDA_SUCCESS;
  });
}

API CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
  return answer(device, uuid, CUuuid{{char(device)}});
}

API CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      return answer(device, value, MULTIPROCESSORS);
    case CU_DEVICE_ATTRIBUTE_PCI_BUS_ID:
      // CUDA's order need not be the bus's.
      return answer(device, value, cards - device);
    case CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID:
    case CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID:
      return answer(device, value, 0);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return answer(device, value, CAPABILITY / 10);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return answer(device, value, CAPABILITY % 10);
    default:
      return refuse(CUDA_ERROR_INVALID_VALUE, "this attribute is not modelled");
  }
}

API CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return answer(device, context, &primary);
}

API CUresult cuCtxSetCurrent(CUcontext context) {
  if (context && context != &primary) return CUDA_ERROR_INVALID_CONTEXT;
  return answer(0, &current, context);
}
