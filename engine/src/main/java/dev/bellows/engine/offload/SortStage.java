package dev.bellows.engine.offload;

import dev.bellows.engine.sort.ExternalSort;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.kernel.device.Table;
import java.util.List;
import java.util.Optional;

/** A stable sort, or with a limit, a top-N. */
public record SortStage(List<Type> types, List<SortKey> keys, int limit, TaskScope scope)
    implements Stage {
  private static final double SORTING_NANOS_FOR_A_KEY = 25;
  private static final double MOVING_NANOS_FOR_A_VALUE = 6;

  /** The CPU passes over most rows of a top-N with one comparison. */
  private static final double SKIPPING_NANOS = 4;

  @Override
  public Operator onCpu(Operator input) {
    return ExternalSort.create(input, types, keys, limit, scope);
  }

  @Override
  public Table onDevice(Attempt attempt, Table input) {
    return attempt.work().sort(input, keys, limit);
  }

  @Override
  public Cost cost() {
    return limit == ExternalSort.NO_LIMIT
        ? new Cost(
            SORTING_NANOS_FOR_A_KEY * keys.size() + MOVING_NANOS_FOR_A_VALUE * types.size(),
            types.size())
        : new Cost(SKIPPING_NANOS, types.size(), 0);
  }

  @Override
  public boolean hasKernels() {
    return limit > 0;
  }

  @Override
  public boolean needsWholeInput() {
    return true;
  }

  /** Merging whole sorted runs would cost the CPU more than sorting them does. */
  @Override
  public Optional<InParts> inParts(boolean deviceIsForced) {
    return limit == ExternalSort.NO_LIMIT
        ? Optional.empty()
        : Optional.of(new InParts(new Part(this), this::onCpu));
  }

  private record Part(SortStage whole) implements Stage {
    @Override
    public Operator onCpu(Operator input) {
      return whole.onCpu(input);
    }

    @Override
    public Table onDevice(Attempt attempt, Table input) {
      return whole.onDevice(attempt, input);
    }

    @Override
    public Cost cost() {
      return whole.cost();
    }

    @Override
    public boolean drainsInput() {
      return true;
    }
  }
}
