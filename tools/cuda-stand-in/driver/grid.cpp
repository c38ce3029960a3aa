// Runs a grid: blocks on real threads, and a block's threads as fibers in shuffled order.
#include <setjmp.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>
#include <vector>

#include "driver.h"

using stand_in::Dimensions;
using stand_in::Fault;

namespace {

constexpr int WORKERS = 2;
constexpr size_t WARP = 32;
constexpr size_t STACK_BYTES = 256 << 10;
constexpr size_t GUARD_BYTES = 64 << 10;

enum class State { ready, atBarrier, inWarp, done };

// Made once and reused. It switches by _longjmp, as swapcontext makes a system call each time.
struct Fiber {
  jmp_buf resume;
  stand_in::Place place;
  State state;
  unsigned long long offered;
};

struct Worker {
  std::vector<Fiber*> fibers;
  Fiber* running;
  jmp_buf scheduler;
  const Grid* grid;
  Random random;
  const char* faultReason;
  Fault fault;
  bool anyVote;
  unsigned long long words[1024 / WARP][WARP + 1];
};

Worker* const workers = new Worker[WORKERS]();
__attribute__((tls_model("initial-exec"))) thread_local Worker* self;

size_t volume(Dimensions size) { return size_t(size.x) * size.y * size.z; }

Dimensions locate(size_t index, Dimensions size) {
  return {unsigned(index % size.x), unsigned(index / size.x % size.y),
          unsigned(index / size.x / size.y)};
}

void suspend(Worker* worker, State state) {
  worker->running->state = state;
  if (!_setjmp(worker->running->resume)) _longjmp(worker->scheduler, 1);
}

void resume(Fiber* fiber) {
  self->running = fiber;
  if (!_setjmp(self->scheduler)) _longjmp(fiber->resume, 1);
}

// Each launch has new real threads, so a fiber keeps its worker and never the address of `self`.
void fiberMain() {
  Worker* worker = self;
  for (;;) {
    suspend(worker, State::done);
    worker->grid->invoke(worker->grid->arguments);
  }
}

void addFiber() {
  void* stack = mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  mprotect(stack, GUARD_BYTES, PROT_NONE);
  ucontext_t start;
  getcontext(&start);
  // Stacks that all ended alike would compete for the same few lines of the cache.
  start.uc_stack = {stack, 0, STACK_BYTES - self->fibers.size() % 64 * 64};
  start.uc_link = nullptr;
  makecontext(&start, fiberMain, 0);
  self->fibers.push_back(self->running = new Fiber);
  if (!_setjmp(self->scheduler)) setcontext(&start);
}

// Wakes the fibers if every one that has not returned waits in this state. Returns whether it did.
bool release(Fiber** first, Fiber** last, State awaited) {
  auto waits = [=](Fiber* fiber) { return fiber->state == awaited; };
  auto lags = [=](Fiber* fiber) { return fiber->state != State::done && !waits(fiber); };
  if (std::any_of(first, last, lags) || std::none_of(first, last, waits)) return false;
  std::for_each(first, last, [=](Fiber* fiber) {
    if (waits(fiber)) {
      fiber->state = State::ready;
    } else {
      fiber->offered = 0;
    }
  });
  return true;
}

void releaseWarp(Fiber** first, Fiber** last, unsigned long long* words) {
  if (!release(first, last, State::inWarp)) return;
  words[WARP] = 0;
  for (int lane = 0; first + lane != last; lane++) {
    words[lane] = first[lane]->offered;
    words[WARP] |= (unsigned long long)(words[lane] != 0) << lane;
  }
}

// Gives each ready fiber a turn, and says whether there was one.
bool runRound(std::vector<Fiber*>& order) {
  bool moved = false;
  self->random.shuffle(order);
  for (Fiber* fiber : order) {
    if (fiber->state != State::ready || self->faultReason) continue;
    resume(fiber);
    moved = true;
  }
  Fiber** fibers = self->fibers.data();
  for (size_t lane = 0; lane < order.size(); lane += WARP) {
    releaseWarp(fibers + lane, fibers + std::min(lane + WARP, order.size()), self->words[lane / WARP]);
  }
  if (release(fibers, fibers + order.size(), State::atBarrier)) {
    self->anyVote = std::any_of(order.begin(), order.end(), [](Fiber* one) { return one->offered; });
  }
  return moved;
}

void runBlock(const Grid& grid, size_t block) {
  size_t threads = volume(grid.blockSize);
  while (self->fibers.size() < threads) addFiber();
  std::vector<Fiber*> order(self->fibers.begin(), self->fibers.begin() + threads);
  for (size_t i = 0; i < threads; i++) {
    order[i]->state = State::ready;
    order[i]->place = {locate(i, grid.blockSize), locate(block, grid.gridSize), grid.blockSize,
                       grid.gridSize};
  }
  grid.beforeBlock();
  while (runRound(order)) {
  }
  auto waits = [](Fiber* fiber) { return fiber->state != State::done; };
  if (!self->faultReason && std::any_of(order.begin(), order.end(), waits)) {
    self->fault = Fault::launchFailed;
    self->faultReason = "the threads of a block wait for each other forever";
  }
}

// The fiber is abandoned, which is safe because a broken context never runs another.
void fail(Fault fault, const char* reason) {
  self->fault = fault;
  self->faultReason = reason;
  _longjmp(self->scheduler, 1);
}

bool awaitBlock(bool vote) {
  self->running->offered = vote;
  suspend(self, State::atBarrier);
  return self->anyVote;
}

const unsigned long long* awaitWarp(unsigned lanes, unsigned long long word) {
  if (lanes != ~0u) fail(Fault::launchFailed, "only whole warps are modelled");
  self->running->offered = word;
  suspend(self, State::inWarp);
  return self->words[self->running->place.thread.x / WARP];
}

// Sometimes lets the others go first, so that what this thread last read is out of date.
void beforeAtomic(const void* address, unsigned size) {
  if (uintptr_t(address) % size) fail(Fault::misalignedAddress, "a misaligned atomic");
  if (self->random.next() % 4 == 0) suspend(self, State::ready);
}

}  // namespace

const stand_in::Runtime RUNTIME = {
    []() -> const stand_in::Place* { return &self->running->place; },
    awaitBlock, awaitWarp, beforeAtomic, fail};

void runGrid(const Grid& grid) {
  std::vector<size_t> blocks(volume(grid.gridSize));
  std::iota(blocks.begin(), blocks.end(), 0);
  seeded.shuffle(blocks);
  std::atomic<size_t> taken{0};
  std::vector<std::thread> threads;
  for (size_t i = 0; i < std::min<size_t>(WORKERS, blocks.size()); i++) {
    workers[i].grid = &grid;
    workers[i].random.state = seeded.next();
    threads.emplace_back([&, i] {
      self = &workers[i];
      AccessTrap trap;
      for (size_t next; !self->faultReason && (next = taken++) < blocks.size();) {
        runBlock(grid, blocks[next]);
      }
    });
  }
  for (size_t i = 0; i < threads.size(); i++) {
    threads[i].join();
    if (workers[i].faultReason) breakContext(CUresult(workers[i].fault), workers[i].faultReason);
  }
}
