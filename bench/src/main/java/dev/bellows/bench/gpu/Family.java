package dev.bellows.bench.gpu;

import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.util.function.Function;

/** One row of the kernel benchmark. */
record Family(String name, Function<Work, Trial> prepare) {
  /** Work on an input that stays on the card. The kept table, if it has columns, is that input. */
  record Trial(Table kept, long bytes, Runnable run) {
    /** Counts a word for each value, and not the bytes of strings. */
    Trial(Table input, Runnable run) {
      this(input, (long) Long.BYTES * input.rows() * input.columns().size(), run);
    }
  }
}
