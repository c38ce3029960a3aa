package dev.bellows.bench.gpu;

import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.util.function.Function;

/** One row of the kernel benchmark. */
record Family(String name, Function<Work, Trial> prepare) {
  /** Work on an input that stays on the card. */
  record Trial(Table input, Runnable run) {
    /** A word for each value, not counting the bytes of strings. */
    long bytes() {
      return (long) Long.BYTES * input.rows() * input.columns().size();
    }
  }
}
