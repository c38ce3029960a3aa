package dev.bellows.engine.window;

import dev.bellows.kernel.column.Column;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A column that is computed over whole partitions. */
public interface WindowFunction extends Serializable {
  /** Empty if only the host can be sure of the result, as when a sum may overflow. */
  Optional<Column> evaluate(Partitions partitions, Frames frames);

  /** Works out each frame once for some partitions. */
  final class Frames {
    private final Partitions partitions;
    private final Map<Frame, Frame.Extents> known = new HashMap<>();

    Frames(Partitions partitions) {
      this.partitions = partitions;
    }

    Frame.Extents of(Frame frame) {
      return known.computeIfAbsent(frame, key -> key.extents(partitions));
    }
  }
}
