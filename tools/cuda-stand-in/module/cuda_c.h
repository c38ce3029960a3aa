// The part of CUDA C that g++ lacks. It includes no system header, which keeps compiles short.
#pragma once

#include "runtime.h"

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)
// A real thread runs one block at a time.
#define __shared__ thread_local

#define threadIdx (stand_in_runtime->place()->thread)
#define blockIdx (stand_in_runtime->place()->block)
#define blockDim (stand_in_runtime->place()->blockSize)
#define gridDim (stand_in_runtime->place()->gridSize)

inline void __syncthreads() { stand_in_runtime->awaitBlock(false); }
inline int __syncthreads_or(int vote) { return stand_in_runtime->awaitBlock(vote); }
inline void __syncwarp() { stand_in_runtime->awaitWarp(~0u, 0); }
inline unsigned __ballot_sync(unsigned lanes, int vote) {
  return stand_in_runtime->awaitWarp(lanes, vote != 0)[32];
}
inline unsigned long long __shfl_up_sync(unsigned lanes, unsigned long long word, unsigned by) {
  unsigned lane = threadIdx.x % 32;
  return stand_in_runtime->awaitWarp(lanes, word)[lane >= by ? lane - by : lane];
}
inline void __trap() { stand_in_runtime->fail(stand_in::Fault::launchFailed, "a trap"); }

#define assert(condition) \
  ((condition) ? void() : stand_in_runtime->fail(stand_in::Fault::assertion, "an assert failed"))

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline long long __mul64hi(long long x, long long y) { return (__int128)x * y >> 64; }

inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }

extern "C" {
double fabs(double);
double floor(double);
double ceil(double);
double rint(double);
double sqrt(double);
double exp(double);
double log(double);
double log1p(double);
double fmod(double, double);
float fmodf(float, float);
}

namespace stand_in {

template <class T, class Change>
T atomically(T* address, Change change) {
  stand_in_runtime->beforeAtomic(address, sizeof(T));
  T seen, wanted;
  __atomic_load(address, &seen, __ATOMIC_RELAXED);
  do {
    wanted = change(seen);
  } while (!__atomic_compare_exchange(address, &seen, &wanted, true, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED));
  return seen;
}

template <auto kernel>
struct Entry;

template <class... Parameters, void (*kernel)(Parameters...)>
struct Entry<kernel> {
  template <int... index>
  static void invoke(void** arguments) {
    kernel(*static_cast<Parameters*>(arguments[index])...);
  }

  static constexpr int count = sizeof...(Parameters);
  static constexpr unsigned sizes[] = {sizeof(Parameters)..., 0};
  static constexpr Kernel value = {invoke<__integer_pack(count)...>, count, sizes};
};

}  // namespace stand_in

#define STAND_IN_ATOMIC(name, T, result)                                 \
  inline T name(T* address, T value) {                                   \
    return stand_in::atomically(address, [=](T old) { return result; }); \
  }

#define STAND_IN_INTEGER_ATOMICS(T)                                                           \
  STAND_IN_ATOMIC(atomicAdd, T, old + value)                                                  \
  STAND_IN_ATOMIC(atomicOr, T, old | value)                                                   \
  STAND_IN_ATOMIC(atomicMin, T, old < value ? old : value)                                    \
  STAND_IN_ATOMIC(atomicMax, T, old > value ? old : value)                                    \
  inline T atomicCAS(T* address, T expected, T value) {                                       \
    return stand_in::atomically(address, [=](T old) { return old == expected ? value : old; }); \
  }

STAND_IN_INTEGER_ATOMICS(unsigned)
STAND_IN_INTEGER_ATOMICS(unsigned long long)

// The compiler appends one of these for each kernel of the source.
#define STAND_IN_EXPORT(name)                                              \
  extern "C" __attribute__((visibility("default"))) const stand_in::Kernel \
      stand_in_kernel_##name = stand_in::Entry<name>::value;
