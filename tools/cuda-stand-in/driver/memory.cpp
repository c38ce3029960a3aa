// Device and pinned memory, and the copies between them. Only the _v2 symbols and the forms that
// take a stream exist, so binding a legacy one fails.
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <deque>
#include <map>

#include "driver.h"

namespace {

// Mapping: [guard page][padding][buffer][guard page]. A buffer is aligned to 8 bytes only, less
// than a real one, so that reading one word too many reaches the guard.
struct Buffer {
  char* pages;
  size_t pageBytes, size;
};

const size_t PAGE = sysconf(_SC_PAGESIZE);
constexpr size_t QUARANTINED_BUFFERS = 256;

size_t roundUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

class Heap {
 public:
  size_t used = 0;

  CUresult allocate(CUdeviceptr* address, size_t size, int protection) {
    if (size == 0) return refuse(CUDA_ERROR_INVALID_VALUE, "an allocation of no bytes");
    size_t pageBytes = roundUp(size, PAGE);
    void* mapping = mmap(nullptr, pageBytes + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (mapping == MAP_FAILED) return CUDA_ERROR_OUT_OF_MEMORY;
    char* pages = static_cast<char*>(mapping) + PAGE;
    mprotect(pages, pageBytes, PROT_READ | PROT_WRITE);
    memset(pages, POISON, pageBytes);
    mprotect(pages, pageBytes, protection);
    *address = CUdeviceptr(pages + pageBytes - roundUp(size, 8));
    buffers[*address] = {pages, pageBytes, size};
    used += size;
    return CUDA_SUCCESS;
  }

  // Does not wait for queued work. The addresses stay reserved a while, so that a late use faults.
  CUresult free(CUdeviceptr address) {
    auto found = buffers.find(address);
    if (found == buffers.end()) return refuse(CUDA_ERROR_INVALID_VALUE, "freeing no buffer");
    Buffer buffer = found->second;
    buffers.erase(found);
    used -= buffer.size;
    mprotect(buffer.pages, buffer.pageBytes, PROT_NONE);
    madvise(buffer.pages, buffer.pageBytes, MADV_DONTNEED);
    quarantine.push_back(buffer);
    if (quarantine.size() > QUARANTINED_BUFFERS) {
      munmap(quarantine.front().pages - PAGE, quarantine.front().pageBytes + 2 * PAGE);
      quarantine.pop_front();
    }
    return CUDA_SUCCESS;
  }

  bool holds(CUdeviceptr address, size_t size) const {
    auto after = buffers.upper_bound(address);
    if (after == buffers.begin()) return false;
    auto& [start, buffer] = *--after;
    return size <= buffer.size && address - start <= buffer.size - size;
  }

  void protect(int protection) {
    for (auto& [start, buffer] : buffers) mprotect(buffer.pages, buffer.pageBytes, protection);
  }

 private:
  std::map<CUdeviceptr, Buffer> buffers;
  std::deque<Buffer> quarantine;
};

// Never destroyed: other threads may still call while the process exits.
Heap& device = *new Heap;
Heap& pinned = *new Heap;

// The buffers must exist both when the work is queued and when it runs.
CUresult enqueueAccess(CUstream stream, std::function<bool()> valid, std::function<void()> work) {
  return inContext([&] {
    if (!valid()) {
      return refuse(CUDA_ERROR_INVALID_VALUE, "a range is outside pinned or device memory");
    }
    return enqueue(stream, [=] {
      valid() ? work() : breakContext(CUDA_ERROR_ILLEGAL_ADDRESS, "a buffer was freed too soon");
    });
  });
}

CUresult enqueueCopy(const Heap* targetHeap, CUdeviceptr target, const Heap* sourceHeap,
                     CUdeviceptr source, size_t size, CUstream stream) {
  return enqueueAccess(
      stream, [=] { return targetHeap->holds(target, size) && sourceHeap->holds(source, size); },
      [=] { memcpy(reinterpret_cast<void*>(target), reinterpret_cast<void*>(source), size); });
}

}  // namespace

void exposeDeviceMemory(bool exposed) {
  device.protect(exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
}

API CUresult cuMemGetInfo_v2(size_t* free, size_t* total) {
  return inContext([&] {
    *free = totalMemory - device.used;
    *total = totalMemory;
    return CUDA_SUCCESS;
  });
}

API CUresult cuMemAlloc_v2(CUdeviceptr* address, size_t size) {
  return inContext([&] {
    if (size > totalMemory - device.used) return CUDA_ERROR_OUT_OF_MEMORY;
    return device.allocate(address, size, PROT_NONE);
  });
}

API CUresult cuMemFree_v2(CUdeviceptr address) {
  return inContext([&] { return device.free(address); });
}

API CUresult cuMemAllocHost_v2(void** pointer, size_t size) {
  return inContext([&] {
    CUdeviceptr address = 0;
    CUresult result = pinned.allocate(&address, size, PROT_READ | PROT_WRITE);
    *pointer = reinterpret_cast<void*>(address);
    return result;
  });
}

API CUresult cuMemFreeHost(void* pointer) {
  return inContext([&] { return pinned.free(CUdeviceptr(pointer)); });
}

API CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr target, const void* source, size_t size,
                                  CUstream stream) {
  return enqueueCopy(&device, target, &pinned, CUdeviceptr(source), size, stream);
}

API CUresult cuMemcpyDtoHAsync_v2(void* target, CUdeviceptr source, size_t size, CUstream stream) {
  return enqueueCopy(&pinned, CUdeviceptr(target), &device, source, size, stream);
}

API CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr target, CUdeviceptr source, size_t size,
                                  CUstream stream) {
  return enqueueCopy(&device, target, &device, source, size, stream);
}

API CUresult cuMemsetD8Async(CUdeviceptr target, unsigned char value, size_t size,
                             CUstream stream) {
  return enqueueAccess(
      stream, [=] { return device.holds(target, size); },
      [=] { memset(reinterpret_cast<void*>(target), value, size); });
}
