package dev.bellows.engine.aggregate;

import dev.bellows.kernel.column.Type;
import java.util.List;

/**
 * A function that we update from its input rows, and whose buffers the host's function combines.
 */
interface MergedByHost extends HostAggregate {
  HostAggregate merger();

  @Override
  default List<Type> bufferTypes() {
    return merger().bufferTypes();
  }

  @Override
  default HostAggregate merging(int firstColumn) {
    return merger().merging(firstColumn);
  }
}
