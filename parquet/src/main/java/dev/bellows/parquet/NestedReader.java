package dev.bellows.parquet;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.nested.Lists;
import dev.bellows.kernel.nested.Packer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/**
 * Assembles a nested column from its leaves, from the inside out. A part has a slot for each entry
 * that starts a new element of the array around it, and is defined as far as that element.
 */
final class NestedReader implements BatchReader {
  private final List<LeafReader> leaves = new ArrayList<>();
  private final Part root;
  private final ColumnBuffer selected = new ColumnBuffer();

  NestedReader(Shape<ColumnRequest> shape, Function<ColumnRequest.Stored, LeafReader> open) {
    root = new Part(shape, 0, 0, open);
  }

  @Override
  public void start(BlockMetaData rowGroup) {
    leaves.forEach(leaf -> leaf.start(rowGroup));
  }

  @Override
  public void finish() throws IOException {
    for (LeafReader leaf : leaves) {
      leaf.finish();
    }
  }

  @Override
  public Column read(long batchStart, int @Nullable [] positions, int count) throws IOException {
    int rows = positions == null ? count : positions[count - 1] + 1;
    for (LeafReader leaf : leaves) {
      leaf.read(batchStart, rows);
    }
    Column all = root.assemble(rows);
    return positions == null ? all : selected.gather(all, positions, count);
  }

  private final class Part {
    private final Shape<ColumnRequest> shape;
    private final int repetition;
    private final int slotDefinition;
    private final List<Part> children;

    /** Its first stored leaf, whose levels show its structure. */
    private final @Nullable LeafReader witness;

    private final ColumnBuffer buffer = new ColumnBuffer();
    private final Packer packer = new Packer(Integer.MAX_VALUE);

    Part(
        Shape<ColumnRequest> shape,
        int repetition,
        int slotDefinition,
        Function<ColumnRequest.Stored, LeafReader> open) {
      this.shape = shape;
      this.repetition = repetition;
      this.slotDefinition = slotDefinition;
      int first = leaves.size();
      if (shape.leaf() instanceof ColumnRequest.Stored stored) {
        leaves.add(open.apply(stored));
      }
      boolean repeats = shape.kind() != Shape.Kind.STRUCT;
      children =
          shape.children().stream()
              .map(
                  child ->
                      new Part(
                          child,
                          repeats ? repetition + 1 : repetition,
                          repeats ? shape.definition() + 1 : slotDefinition,
                          open))
              .toList();
      witness = first < leaves.size() ? leaves.get(first) : null;
    }

    Column assemble(int slots) {
      if (witness == null) {
        return Column.allNull(shape.layout().type, slots);
      }
      boolean[] nulls = buffer.nulls(slots);
      int[] starts = buffer.positions(slots + 1);
      boolean anyNull = findSlots(witness, slots, nulls, starts);
      return switch (shape.kind()) {
        case LEAF ->
            anyNull ? spread(witness.values.view(), nulls, starts, slots) : witness.values.view();
        case STRUCT ->
            packer.structs(
                children.stream().map(child -> child.assemble(slots)).toArray(Column[]::new),
                shape.children().stream().map(Shape::layout).toList(),
                anyNull ? nulls : null,
                slots);
        case ARRAY -> packer.arrays(lists(0, starts, anyNull ? nulls : null, slots), layoutOf(0));
        case MAP ->
            packer.maps(
                lists(0, starts, anyNull ? nulls : null, slots),
                layoutOf(0),
                lists(1, starts, anyNull ? nulls : null, slots),
                layoutOf(1));
      };
    }

    /**
     * Counts the elements before each slot, or for a leaf the values. Returns whether one is null.
     */
    private boolean findSlots(LeafReader leaf, int slots, boolean[] nulls, int[] starts) {
      int filled = shape.kind() == Shape.Kind.LEAF ? shape.definition() : shape.definition() + 1;
      int slot = 0;
      int count = 0;
      boolean anyNull = false;
      for (int i = 0; i < leaf.entries; i++) {
        int definition = leaf.definitions[i];
        if (leaf.repetitions[i] <= repetition && definition >= slotDefinition) {
          check(slot < slots);
          nulls[slot] = definition < shape.definition();
          anyNull |= nulls[slot];
          starts[slot++] = count;
        }
        count += definition >= filled && leaf.repetitions[i] <= repetition + 1 ? 1 : 0;
      }
      check(slot == slots);
      starts[slots] = count;
      return anyNull;
    }

    private Column spread(Column values, boolean[] nulls, int[] starts, int slots) {
      for (int slot = 0; slot < slots; slot++) {
        starts[slot] = nulls[slot] ? -1 : starts[slot];
      }
      return buffer.gatherOrNull(values, starts, slots);
    }

    private Lists lists(int child, int[] starts, boolean @Nullable [] nulls, int slots) {
      return new Lists(children.get(child).assemble(starts[slots]), starts, nulls, slots);
    }

    private FieldLayout layoutOf(int child) {
      return shape.children().get(child).layout();
    }
  }

  private static void check(boolean agrees) {
    if (!agrees) {
      throw new ParquetDecodingException("The levels of a nested column's leaves disagree");
    }
  }
}
