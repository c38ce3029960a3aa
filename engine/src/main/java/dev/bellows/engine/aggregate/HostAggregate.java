package dev.bellows.engine.aggregate;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import java.io.Serializable;
import java.util.List;

/** An aggregate function that is no plain reduction. A buffer is that state, as columns. */
public interface HostAggregate extends Serializable {
  List<Type> bufferTypes();

  /** The function that combines this one's buffers, found from this column on. */
  HostAggregate merging(int firstColumn);

  State open(TaskScope scope);

  /** The running values of a table's groups. Taking their buffers or results uses them up. */
  interface State {
    /** The groups are numbered below {@code groupCount}. */
    void add(Batch batch, int[] groups, int groupCount);

    long retainedBytes();

    Column[] buffers(int groupCount);

    /** The buffers again, unless this is the aggregation's last step. */
    default Column[] results(int groupCount) {
      return buffers(groupCount);
    }
  }
}
