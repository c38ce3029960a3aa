// The contract between a compiled module and the driver that runs it.
#pragma once

namespace stand_in {

struct Dimensions {
  unsigned x, y, z;
};

struct Place {
  Dimensions thread, block, blockSize, gridSize;
};

enum class Fault {
  illegalAddress = 700,
  assertion = 710,
  misalignedAddress = 716,
  launchFailed = 719
};

// What the driver does for the running GPU thread.
struct Runtime {
  const Place* (*place)();
  // Waits for the block's threads, and tells whether any of them voted.
  bool (*awaitBlock)(bool vote);
  // Waits for the warp's threads, and gives the word that each lane offered, then a word with a
  // bit for each of those that is not zero. They last until this thread waits again.
  const unsigned long long* (*awaitWarp)(unsigned lanes, unsigned long long word);
  void (*beforeAtomic)(const void* address, unsigned size);
  void (*fail)(Fault fault, const char* reason);  // Never returns.
};

// A module exports one for each kernel, named stand_in_kernel_NAME.
struct Kernel {
  void (*invoke)(void** arguments);
  unsigned parameterCount;
  const unsigned* parameterSizes;
};

}  // namespace stand_in

// Set by the driver when it loads the module.
extern "C" __attribute__((visibility("default"))) const stand_in::Runtime* stand_in_runtime;
