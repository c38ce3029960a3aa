package dev.bellows.engine.offload;

import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.Stopwatch;
import dev.bellows.kernel.device.Reason;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** A stage in a flow: whose it is, and who counts the rows that it gives. */
record Link(Stage stage, Offload owner, List<LongConsumer> counters, LongConsumer clock) {
  Link(Stage stage, Offload owner) {
    this(stage, owner, List.of(), nanos -> {});
  }

  /** Of operators that share the stage, the last is given its time. */
  Link timing(LongConsumer countNanos) {
    return new Link(stage, owner, counters, countNanos);
  }

  Link counting(LongConsumer counter) {
    return new Link(
        stage, owner, Stream.concat(counters.stream(), Stream.of(counter)).toList(), clock);
  }

  void countOutput(long rows) {
    counters.forEach(counter -> counter.accept(rows));
  }

  Operator onCpu(Operator input, Reason reason) {
    return measured(stage.onCpu(owner.metered(input, reason), reason));
  }

  Operator measured(Operator output) {
    return Stopwatch.timed(Operators.counted(output, this::countOutput), clock);
  }
}
