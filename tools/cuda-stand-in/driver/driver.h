// What the parts of the driver share. One lock guards all of it.
#pragma once

#include <cstdint>
#include <functional>

#include "api.h"
#include "module/runtime.h"

constexpr int POISON = 0xA5;

// SplitMix64: the same seed gives the same order with any standard library.
struct Random {
  uint64_t state;

  uint64_t next() {
    uint64_t bits = state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  template <class List>
  void shuffle(List& list) {
    for (size_t left = list.size(); left > 1; left--) {
      std::swap(list[left - 1], list[(next() >> 32) * left >> 32]);
    }
  }
};

// context.cpp

extern size_t totalMemory;
extern Random seeded;

// Runs a call under the lock, if this thread has a current context that no fault has broken.
CUresult inContext(const std::function<CUresult()>& call);

// Explains an error on stderr, and returns it.
CUresult refuse(CUresult error, const char* reason);

// Makes every later call fail with this error.
void breakContext(CUresult error, const char* reason);
CUresult stickyError();

// memory.cpp

// Device memory is readable only while the device works.
void exposeDeviceMemory(bool exposed);

// streams.cpp

CUresult enqueue(CUstream stream, std::function<void()> work);

// grid.cpp

struct Grid {
  stand_in::Dimensions gridSize, blockSize;
  std::function<void()> beforeBlock;
  void (*invoke)(void** arguments);
  void** arguments;
};

extern const stand_in::Runtime RUNTIME;

// Runs a kernel to its end, or breaks the context.
void runGrid(const Grid& grid);

// signals.cpp

// While one lives, a bad access on its thread is a fault of the device.
class AccessTrap {
 public:
  AccessTrap();
  ~AccessTrap();

 private:
  char signalStack[1 << 16];
};
