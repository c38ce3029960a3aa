package dev.bellows.engine.aggregate;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Grouping;
import dev.bellows.kernel.device.Reduction;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** A {@link Grouping}, with the types of its keys. */
public record AggregatePlan(List<Type> keyTypes, List<Reduction> reductions)
    implements Serializable {

  public Grouping grouping() {
    return new Grouping(keyTypes.size(), reductions);
  }

  public List<Type> resultTypes() {
    List<Type> types = new ArrayList<>(keyTypes);
    reductions.forEach(reduction -> types.add(reduction.type()));
    return types;
  }

  /** The plan that combines this one's results. */
  public AggregatePlan merging() {
    List<Reduction> merged = new ArrayList<>();
    for (Reduction reduction : reductions) {
      merged.add(reduction.merging(keyTypes.size() + merged.size()));
    }
    return new AggregatePlan(keyTypes, merged);
  }

  GroupTable newTable() {
    return new GroupTable(keyTypes, reductions);
  }
}
