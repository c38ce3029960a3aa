package dev.bellows.cuda.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import dev.bellows.cuda.StandIn;
import dev.bellows.cuda.driver.Kernels.Kernel;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test makes one mistake that x86 would forgive, and expects the stand-in to catch it. */
class StandInTest {
  private static final long POISON = 0xA5A5A5A5A5A5A5A5L;
  private static final int INVALID_VALUE = 1;
  private static final String SOURCE =
      """
      typedef unsigned long long u64;
      extern "C" __global__ void overrun(u64* words) { words[4] = 1; }
      extern "C" __global__ void misalign(char* at) { *at = *(u64*)(at + threadIdx.x % 2); }
      extern "C" __global__ void overflow(long long* words) { words[0] *= words[1]; }
      extern "C" __global__ void diverge(u64* words) {
        if (threadIdx.x == 0) __syncthreads(); else words[0] = __ballot_sync(0xffffffff, 1);
      }
      extern "C" __global__ void count(u64* words) { atomicAdd(words, 1ull); }
      extern "C" __global__ void arrive(u64* log) { log[1 + atomicAdd(log, 1ull)] = threadIdx.x; }
      extern "C" __global__ void peek(u64* words) {
        __shared__ u64 shared[2];
        words[0] = shared[threadIdx.x % 2];
        __syncthreads();
        shared[threadIdx.x % 2] = 0;
      }
      extern "C" __global__ void idle() {}
      """;

  /** The kernel reports an unreadable buffer where the JVM itself would crash. */
  public interface Pipes extends Library {
    int pipe(int[] ends);

    long write(int end, long address, long size);

    int close(int end);
  }

  private final Card card = StandIn.newCard(Map.of("BELLOWS_STAND_IN_MEMORY", "1m"));
  private final DriverApi api = card.driver().api;
  private final Kernels kernels = card.load("test", StandIn.compiler().compile(SOURCE, 80));
  private final WorkQueue queue = new WorkQueue(card);

  @ParameterizedTest
  @CsvSource({"overrun, 700", "misalign, 716", "overflow, 719", "diverge, 719"})
  void aFaultIsLateAndSticky(String kernel, int code) {
    queue.launch(kernels.get(kernel), 1, card.allocate(32));
    assertThat(catchThrowableOfType(CudaException.Fatal.class, queue::synchronize).code())
        .isEqualTo(code);
    assertThat(api.cuMemAlloc_v2(new long[1], 1L << 40)).isEqualTo(code);
  }

  @Test
  void theJvmStillGetsItsOwnSignalsAfterAFault() {
    aFaultIsLateAndSticky("overrun", 700);
    int[][] arrays = {new int[1], null};
    // The interpreter finds a null array by SIGSEGV.
    assertThatThrownBy(() -> arrays[1][0]++).isInstanceOf(NullPointerException.class);
  }

  @Test
  void aBufferFreedUnderQueuedWorkFaults() {
    long words = card.allocate(8);
    queue.launch(kernels.get("count"), 1, words);
    assertThat(api.cuMemFree_v2(words)).isZero();
    assertThatThrownBy(queue::synchronize).hasMessageContaining("CUDA_ERROR_ILLEGAL_ADDRESS");
  }

  @Test
  void newMemoryIsNotZero() {
    assertThat(run("count", card.allocate(8), 1)).containsExactly(POISON + 256);
    assertThat(run("count", zeroed(8), 1)).containsExactly(256);
  }

  @Test
  void sharedMemoryIsPoisonedForEachBlock() {
    long word = zeroed(8);
    queue.launch(kernels.get("peek"), 1 << 20, word);
    assertThat(download(word, 1)).containsExactly(POISON);
  }

  @Test
  void threadsRunOutOfOrder() {
    long[] arrivals = Arrays.copyOfRange(run("arrive", zeroed(8 * 257), 257), 1, 257);
    assertThat(arrivals)
        .doesNotHaveDuplicates()
        .isNotEqualTo(Arrays.stream(arrivals).sorted().toArray());
  }

  @Test
  void theHostCannotReadDeviceMemory() {
    long words = zeroed(8);
    queue.synchronize();
    Pipes pipes = Native.load(Platform.C_LIBRARY_NAME, Pipes.class);
    int[] ends = new int[2];
    assertThat(pipes.pipe(ends)).isZero();
    assertThat(pipes.write(ends[1], pinnedWord(), 8)).isEqualTo(8);
    assertThat(pipes.write(ends[1], words, 8)).isEqualTo(-1);
    Arrays.stream(ends).forEach(pipes::close);
  }

  @Test
  void aCopyHasNotHappenedUntilTheHostWaits() {
    long stream = newStream();
    long host = pinnedWord();
    long word = card.allocate(8);
    api.cuMemsetD8Async(word, (byte) 0, 8, stream);
    api.cuMemcpyDtoHAsync_v2(host, word, 8, stream);
    assertThat(new Pointer(host).getLong(0)).isEqualTo(POISON);
    api.cuStreamSynchronize(stream);
    assertThat(new Pointer(host).getLong(0)).isZero();
  }

  @Test
  void aMissingWaitBetweenStreamsGivesAWrongAnswer() {
    assertThat(valuesSeenByAnotherStream(true)).containsExactly(0L);
    assertThat(valuesSeenByAnotherStream(false)).containsExactlyInAnyOrder(0L, POISON);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1, 2})
  void theDefaultStreamIsRefused(long stream) {
    assertThat(api.cuMemsetD8Async(card.allocate(8), (byte) 0, 8, stream)).isEqualTo(400);
    assertThat(launchIdle(1, 1, 0, stream)).isEqualTo(400);
    assertThat(api.cuStreamSynchronize(stream)).isEqualTo(400);
  }

  @Test
  void eachThreadNeedsTheContext() {
    CompletableFuture<Integer> result =
        CompletableFuture.supplyAsync(
            () -> api.cuMemAlloc_v2(new long[1], 8), task -> new Thread(task).start());
    assertThat(result.join()).isEqualTo(201);
  }

  @Test
  void launchesHaveLimits() {
    long stream = newStream();
    assertThat(launchIdle(1, 1024, 1024, stream)).isZero();
    assertThat(launchIdle(0, 1, 0, stream)).isEqualTo(INVALID_VALUE);
    assertThat(launchIdle(1, 1025, 0, stream)).isEqualTo(INVALID_VALUE);
    assertThat(launchIdle(1, 1, 49 << 10, stream)).isEqualTo(INVALID_VALUE);
  }

  @Test
  void aCopyNeedsPinnedMemoryAndMustFit() {
    long stream = newStream();
    long word = card.allocate(8);
    try (Memory pageable = new Memory(8)) {
      assertThat(api.cuMemcpyHtoDAsync_v2(word, Pointer.nativeValue(pageable), 8, stream))
          .isEqualTo(INVALID_VALUE);
    }
    assertThat(api.cuMemcpyHtoDAsync_v2(word + 1, pinnedWord(), 8, stream))
        .isEqualTo(INVALID_VALUE);
    assertThat(api.cuMemcpyHtoDAsync_v2(word, pinnedWord(), 8, stream)).isZero();
  }

  @Test
  void runningOutOfMemoryIsNotSticky() {
    assertThatThrownBy(() -> card.allocate((1 << 20) + 1))
        .isInstanceOf(CudaException.OutOfMemory.class);
    card.allocate(1 << 20);
    assertThat(card.freeBytes()).isZero();
  }

  private Set<Long> valuesSeenByAnotherStream(boolean waits) {

    long[] written = new long[1];
    api.cuEventCreate(written, 0);
    long writer = newStream();
    long reader = newStream();
    long host = pinnedWord();
    Set<Long> seen = new HashSet<>();
    for (int attempt = 0; attempt < 20; attempt++) {
      long word = card.allocate(8);
      api.cuMemsetD8Async(word, (byte) 0, 8, writer);
      if (waits) {
        api.cuEventRecord(written[0], writer);
        api.cuStreamWaitEvent(reader, written[0], 0);
      }
      api.cuMemcpyDtoHAsync_v2(host, word, 8, reader);
      api.cuStreamSynchronize(reader);
      api.cuStreamSynchronize(writer);
      seen.add(new Pointer(host).getLong(0));
    }
    return seen;
  }

  private long[] run(String kernel, long words, int count) {
    queue.launch(kernels.get(kernel), 1, words);
    return download(words, count);
  }

  private int launchIdle(int blocks, int threads, int sharedBytes, long stream) {
    Kernel idle = kernels.get("idle");
    return api.cuLaunchKernel(
        idle.handle(), blocks, 1, 1, threads, 1, 1, sharedBytes, stream, new Pointer(0), 0);
  }

  private long newStream() {
    long[] stream = new long[1];
    assertThat(api.cuStreamCreate(stream, 1)).isZero();
    return stream[0];
  }

  private long pinnedWord() {
    long[] address = new long[1];
    assertThat(api.cuMemAllocHost_v2(address, 8)).isZero();
    return address[0];
  }

  private long zeroed(long size) {
    long address = card.allocate(size);
    queue.fill(address, 0, size);
    return address;
  }

  private long[] download(long address, int count) {
    ByteBuffer bytes = queue.staging().download(address, 8 * count);
    queue.synchronize();
    long[] words = new long[count];
    bytes.asLongBuffer().get(words);
    return words;
  }
}
