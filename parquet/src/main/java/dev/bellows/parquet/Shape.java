package dev.bellows.parquet;

import dev.bellows.kernel.device.FieldLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a value lies in a file's columns.
 *
 * @param definition the level from which it is not null; an array has elements from the next
 * @param children a struct's fields, an array's element, or a map's key and value
 */
public record Shape<T>(
    Kind kind, FieldLayout layout, int definition, List<Shape<T>> children, @Nullable T leaf) {
  /** A leaf is anything that has no parts in the file. */
  public enum Kind {
    LEAF,
    STRUCT,
    ARRAY,
    MAP
  }

  public static <T> Shape<T> leaf(FieldLayout layout, int definition, T leaf) {
    return new Shape<>(Kind.LEAF, layout, definition, List.of(), leaf);
  }

  public static <T> Shape<T> group(Kind kind, int definition, List<Shape<T>> children) {
    return new Shape<>(kind, FieldLayout.BYTES, definition, children, null);
  }

  public List<T> leaves() {
    return leaf != null
        ? List.of(leaf)
        : children.stream().flatMap(child -> child.leaves().stream()).toList();
  }
}
