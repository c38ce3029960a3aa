// Catches a kernel's bad accesses. A JVM uses SIGSEGV for null checks and safepoints, so a signal
// on any other thread goes to the handler that was there before.
#include <csignal>
#include <mutex>

#include "driver.h"

namespace {

// This model never allocates, so it is safe to read in a handler.
__attribute__((tls_model("initial-exec"))) thread_local bool trapping;

struct sigaction previous;

void onSignal(int number, siginfo_t* details, void* context) {
  if (trapping) {
    RUNTIME.fail(stand_in::Fault::illegalAddress, "a kernel made an illegal access");
  } else if (previous.sa_flags & SA_SIGINFO) {
    previous.sa_sigaction(number, details, context);
  } else {
    // The instruction faults again, and meets the old disposition.
    sigaction(number, &previous, nullptr);
  }
}

void install() {
  sigaction(SIGSEGV, nullptr, &previous);
  struct sigaction action = previous;
  action.sa_sigaction = onSignal;
  action.sa_flags |= SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace

// The handler has its own stack, since the fault may be a fiber overflowing.
AccessTrap::AccessTrap() {
  static std::once_flag installed;
  std::call_once(installed, install);
  stack_t stack{signalStack, 0, sizeof signalStack};
  sigaltstack(&stack, nullptr);
  trapping = true;
}

AccessTrap::~AccessTrap() {
  trapping = false;
  stack_t none{nullptr, SS_DISABLE, 0};
  sigaltstack(&none, nullptr);
}
