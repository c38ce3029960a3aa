package dev.bellows.cuda.memory;

/** One allocation from the driver. */
record Slab(long address, long size) {
  boolean holds(long place) {
    return place >= address && place < address + size;
  }
}
