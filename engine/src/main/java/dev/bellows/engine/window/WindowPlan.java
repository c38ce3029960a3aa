package dev.bellows.engine.window;

import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Type;
import java.io.Serializable;
import java.util.List;

/**
 * Window functions over input that is sorted by its partition keys, and then its order keys.
 *
 * @param outputs read the input's columns, and after them the functions'
 * @param host gives the same outputs for any whole partitions, and can spill
 */
@SuppressWarnings("ArrayRecordComponent")
public record WindowPlan(
    List<Type> types,
    int[] partitionKeys,
    int[] orderKeys,
    List<WindowFunction> functions,
    List<Formula> outputs,
    Host host)
    implements Serializable {
  /** The host's own operator. */
  public interface Host extends Serializable {
    Operator open(Operator input, TaskScope scope);
  }
}
