// The types and constants of the driver API and NVRTC that the stand-in uses. With REAL_HEADERS
// they come from NVIDIA's headers, and the values here are only checked.
#pragma once

#include <cstddef>

#define API extern "C" __attribute__((visibility("default")))

#ifdef REAL_HEADERS
#include <cuda.h>
#include <nvrtc.h>
#define CONSTANT(type, name, value) static_assert(name == value, #name)
#else
enum CUresult : int {};
enum CUdevice_attribute : int {};
enum nvrtcResult : int {};
using CUdevice = int;
using CUdeviceptr = unsigned long long;
struct CUuuid {
  char bytes[16];
};
using CUcontext = struct CUctx_st*;
using CUstream = struct CUstream_st*;
using CUevent = struct CUevent_st*;
using CUmodule = struct CUmod_st*;
using CUfunction = struct CUfunc_st*;
using nvrtcProgram = struct _nvrtcProgram*;
#define CONSTANT(type, name, value) constexpr type name = type(value)
#endif

#define DRIVER_ERRORS(X)                 \
  X(CUDA_SUCCESS, 0)                     \
  X(CUDA_ERROR_INVALID_VALUE, 1)         \
  X(CUDA_ERROR_OUT_OF_MEMORY, 2)         \
  X(CUDA_ERROR_NOT_INITIALIZED, 3)       \
  X(CUDA_ERROR_NO_DEVICE, 100)           \
  X(CUDA_ERROR_INVALID_DEVICE, 101)      \
  X(CUDA_ERROR_INVALID_IMAGE, 200)       \
  X(CUDA_ERROR_INVALID_CONTEXT, 201)     \
  X(CUDA_ERROR_INVALID_HANDLE, 400)      \
  X(CUDA_ERROR_NOT_FOUND, 500)           \
  X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)     \
  X(CUDA_ERROR_MISALIGNED_ADDRESS, 716)  \
  X(CUDA_ERROR_LAUNCH_FAILED, 719)

#define DEFINE_ERROR(name, value) CONSTANT(CUresult, name, value);
DRIVER_ERRORS(DEFINE_ERROR)

CONSTANT(CUdevice_attribute, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16);
CONSTANT(CUdevice_attribute, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 33);
CONSTANT(CUdevice_attribute, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 34);
CONSTANT(CUdevice_attribute, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 50);
CONSTANT(CUdevice_attribute, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75);
CONSTANT(CUdevice_attribute, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76);

CONSTANT(nvrtcResult, NVRTC_SUCCESS, 0);
CONSTANT(nvrtcResult, NVRTC_ERROR_INVALID_INPUT, 3);
CONSTANT(nvrtcResult, NVRTC_ERROR_INVALID_OPTION, 5);
CONSTANT(nvrtcResult, NVRTC_ERROR_COMPILATION, 6);

// What the stand-in claims to be: CUDA 13.0 and a card of compute capability 8.0.
constexpr int CUDA_MAJOR = 13;
constexpr int CAPABILITY = 80;
