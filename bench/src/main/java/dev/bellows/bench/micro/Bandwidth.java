package dev.bellows.bench.micro;

import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** What memory allows, for a row of one word: 8 divided by the score is gigabytes a second. */
@OperationsPerInvocation(Bandwidth.WORDS)
public class Bandwidth extends MicroBenchmark {
  /** Far more than a cache holds. */
  static final int WORDS = 1 << 25;

  private final long[] source = LongStream.range(0, WORDS).toArray();
  private final long[] target = new long[WORDS];

  @Benchmark
  public long read() {
    long sum = 0;
    for (long word : source) {
      sum += word;
    }
    return sum;
  }

  @Benchmark
  public long[] copy() {
    System.arraycopy(source, 0, target, 0, WORDS);
    return target;
  }
}
