// Streams and events. Nothing runs until the host waits, and then streams take turns at random.
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "driver.h"

namespace {

using Flag = std::shared_ptr<bool>;

struct Operation {
  std::function<void()> work;
  Flag awaited;
};

// Handles are never reused, and start above the default stream's three: 0, 1 and 2.
uintptr_t nextHandle = 16;

// A destroyed stream stays here until its work is done.
struct Stream {
  std::deque<Operation> queue;
  bool destroyed = false;
};

auto& streams = *new std::map<CUstream, Stream>;
// The flag of each event's latest recording.
auto& events = *new std::map<CUevent, Flag>;

CUresult push(CUstream handle, Operation operation) {
  auto found = streams.find(handle);
  if (found == streams.end() || found->second.destroyed) {
    return refuse(CUDA_ERROR_INVALID_HANDLE, "the default stream, or one that does not exist");
  }
  found->second.queue.push_back(std::move(operation));
  return CUDA_SUCCESS;
}

// A wait is always for work queued before it, so some stream can move while any has work.
void runOneOperation() {
  std::vector<std::deque<Operation>*> ready;
  for (auto entry = streams.begin(); entry != streams.end();) {
    auto& [queue, destroyed] = entry->second;
    if (!queue.empty() && (!queue.front().awaited || *queue.front().awaited)) {
      ready.push_back(&queue);
    }
    entry = destroyed && queue.empty() ? streams.erase(entry) : ++entry;
  }
  auto* queue = ready[seeded.next() % ready.size()];
  queue->front().work();
  queue->pop_front();
}

CUresult runUntil(const Flag& done) {
  exposeDeviceMemory(true);
  while (!*done && !stickyError()) runOneOperation();
  exposeDeviceMemory(false);
  return stickyError();
}

CUresult mark(CUstream stream, Flag& reached) {
  Flag flag = std::make_shared<bool>(false);
  CUresult result = enqueue(stream, [flag] { *flag = true; });
  if (!result) reached = flag;
  return result;
}

CUresult withEvent(CUevent event, const std::function<CUresult(Flag&)>& call) {
  return inContext([&] {
    auto found = events.find(event);
    if (found == events.end()) return refuse(CUDA_ERROR_INVALID_HANDLE, "no such event");
    return call(found->second);
  });
}

}  // namespace

CUresult enqueue(CUstream stream, std::function<void()> work) {
  return push(stream, {std::move(work), nullptr});
}

API CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return inContext([&] {
    if (flags != 1) {
      return refuse(CUDA_ERROR_INVALID_VALUE, "a blocking stream waits for the default stream");
    }
    *stream = CUstream(nextHandle++);
    streams[*stream] = {};
    return CUDA_SUCCESS;
  });
}

API CUresult cuStreamDestroy_v2(CUstream stream) {
  return inContext([&] {
    CUresult result = enqueue(stream, [] {});
    if (!result) streams[stream].destroyed = true;
    return result;
  });
}

API CUresult cuStreamSynchronize(CUstream stream) {
  return inContext([&] {
    Flag drained;
    CUresult result = mark(stream, drained);
    return result ? result : runUntil(drained);
  });
}

API CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
  return withEvent(event, [&](Flag& reached) { return push(stream, {[] {}, reached}); });
}

API CUresult cuEventCreate(CUevent* event, unsigned) {
  return inContext([&] {
    *event = CUevent(nextHandle++);
    events[*event] = std::make_shared<bool>(true);
    return CUDA_SUCCESS;
  });
}

API CUresult cuEventRecord(CUevent event, CUstream stream) {
  return withEvent(event, [&](Flag& reached) { return mark(stream, reached); });
}

API CUresult cuEventSynchronize(CUevent event) {
  return withEvent(event, [&](Flag& reached) { return runUntil(Flag(reached)); });
}

API CUresult cuEventDestroy_v2(CUevent event) {
  return withEvent(event, [&](Flag&) {
    events.erase(event);
    return CUDA_SUCCESS;
  });
}
