// Linked into every module: turns what GCC's sanitizers find into faults of the device.
#include "runtime.h"

const stand_in::Runtime* stand_in_runtime;

// Touching this makes the loader allocate the thread's copy of the module's shared memory.
static thread_local volatile char sharedMemoryAnchor;

extern "C" __attribute__((visibility("default"))) void stand_in_touch_shared_memory() {
  sharedMemoryAnchor = 0;
}

#define HANDLER(name, fault, reason)                        \
  extern "C" void __ubsan_handle_##name##_abort() {         \
    stand_in_runtime->fail(stand_in::Fault::fault, reason); \
  }

HANDLER(type_mismatch_v1, misalignedAddress, "a misaligned access")
HANDLER(out_of_bounds, illegalAddress, "an index outside its array")
HANDLER(add_overflow, launchFailed, "a signed addition overflowed")
HANDLER(sub_overflow, launchFailed, "a signed subtraction overflowed")
HANDLER(mul_overflow, launchFailed, "a signed multiplication overflowed")
HANDLER(negate_overflow, launchFailed, "a negation overflowed")
HANDLER(divrem_overflow, launchFailed, "a division overflowed, or was by zero")
HANDLER(shift_out_of_bounds, launchFailed, "a shift was too wide")
HANDLER(float_cast_overflow, launchFailed, "a floating value did not fit an integer")
