package dev.bellows.engine.offload;

import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.device.Reason;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** A stage in a flow: whose it is, and who counts the rows that it gives. */
record Link(Stage stage, Offload owner, List<LongConsumer> counters) {
  Link counting(LongConsumer counter) {
    return new Link(stage, owner, Stream.concat(counters.stream(), Stream.of(counter)).toList());
  }

  void countOutput(long rows) {
    counters.forEach(counter -> counter.accept(rows));
  }

  Operator onCpu(Operator input, Reason reason) {
    return Operators.counted(stage.onCpu(owner.metered(input, reason), reason), this::countOutput);
  }
}
