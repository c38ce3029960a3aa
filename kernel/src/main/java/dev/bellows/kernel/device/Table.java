package dev.bellows.kernel.device;

import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Rows on a device, valid within one job. */
public record Table(List<Vector> columns, int rows) {
  /** One column, which only the device can read. */
  public interface Vector {
    Type type();
  }

  public Table select(int... ordinals) {
    return new Table(Arrays.stream(ordinals).mapToObj(columns::get).toList(), rows);
  }

  public Table head(int count) {
    return new Table(columns, Math.min(count, rows));
  }

  /** This table's columns, then those of another with as many rows. */
  public Table beside(Table other) {
    return new Table(Stream.concat(columns.stream(), other.columns.stream()).toList(), rows);
  }

  public List<Type> types() {
    return columns.stream().map(Vector::type).toList();
  }
}
