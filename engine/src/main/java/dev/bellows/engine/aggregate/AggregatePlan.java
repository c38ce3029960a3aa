package dev.bellows.engine.aggregate;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Grouping;
import dev.bellows.kernel.device.Reduction;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** A {@link Grouping}, with the types of its keys. The host's functions' columns come last. */
public record AggregatePlan(
    List<Type> keyTypes, List<Reduction> reductions, List<HostAggregate> hosted)
    implements Serializable {
  public AggregatePlan(List<Type> keyTypes, List<Reduction> reductions) {
    this(keyTypes, reductions, List.of());
  }

  public Grouping grouping() {
    return new Grouping(keyTypes.size(), reductions);
  }

  /** With buffers for the host's functions. */
  public List<Type> resultTypes() {
    List<Type> types = new ArrayList<>(keyTypes);
    reductions.forEach(reduction -> types.add(reduction.type()));
    hosted.forEach(function -> types.addAll(function.bufferTypes()));
    return types;
  }

  /** The plan that combines this one's results. */
  public AggregatePlan merging() {
    List<Reduction> merged = new ArrayList<>();
    for (Reduction reduction : reductions) {
      merged.add(reduction.merging(keyTypes.size() + merged.size()));
    }
    List<HostAggregate> mergers = new ArrayList<>();
    int column = keyTypes.size() + merged.size();
    for (HostAggregate function : hosted) {
      mergers.add(function.merging(column));
      column += function.bufferTypes().size();
    }
    return new AggregatePlan(keyTypes, merged, mergers);
  }

  GroupTable newTable(TaskScope scope) {
    return new GroupTable(
        keyTypes, reductions, hosted.stream().map(function -> function.open(scope)).toList());
  }
}
