package dev.bellows.engine.term;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.nested.Lists;
import dev.bellows.kernel.nested.Packer;
import dev.bellows.kernel.nested.Unpacker;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * A higher-order function of an array, which is its first argument. The body runs over all of a
 * batch's elements at once. It reads the element, its index, and then the other arguments.
 */
public record Lambda(Kind kind, FieldLayout elementLayout, Term body, FieldLayout bodyLayout)
    implements ColumnFunction {
  /** As SQL names them. */
  public enum Kind {
    TRANSFORM,
    FILTER,
    EXISTS,
    FORALL
  }

  @Override
  public Instance open(TaskScope scope) {
    return new Run(this, scope);
  }

  private static final class Run implements Instance {
    private final Lambda lambda;
    private final Rows elements;
    private final Unpacker unpacker = new Unpacker();
    private final Packer packer = new Packer(TooLargeException.MAX_BYTES);
    private final ColumnBuffer numbering = new ColumnBuffer();
    private final ColumnBuffer kept = new ColumnBuffer();
    private final ColumnBuffer shape = new ColumnBuffer();
    private final BatchBuffer captured = new BatchBuffer();
    private final ColumnBuilder verdicts = new ColumnBuilder(Type.INT32);

    Run(Lambda lambda, TaskScope scope) {
      this.lambda = lambda;
      elements = new Rows(scope);
    }

    @Override
    public Column apply(Column[] arguments, int rows, IntConsumer leave) {
      Lists lists = NestedFunctions.lists(unpacker, arguments[0], rows, lambda.elementLayout);
      int[] owners = lists.owners(numbering);
      elements.reset(inputsOf(lists, owners, arguments), lists.elementCount());
      Column values = elements.valueOf(lambda.body);
      elements.left().stream().forEach(element -> leave.accept(owners[element]));
      return switch (lambda.kind) {
        case TRANSFORM -> packer.arrays(lists.of(values), lambda.bodyLayout);
        case FILTER -> packer.arrays(filter(lists, values.values), lambda.elementLayout);
        case EXISTS -> decide(lists, values, 1);
        case FORALL -> decide(lists, values, 0);
      };
    }

    private Column[] inputsOf(Lists lists, int[] owners, Column[] arguments) {
      int count = lists.elementCount();
      long[] indexes = numbering.values(count);
      for (int i = 0; i < count; i++) {
        indexes[i] = (long) i - lists.starts()[owners[i]];
      }
      Batch others = new Batch(Arrays.copyOfRange(arguments, 1, arguments.length), lists.rows());
      Column[] inputs = new Column[arguments.length + 1];
      inputs[0] = lists.elements();
      inputs[1] = Column.ofNumbers(Type.INT32, indexes, null);
      System.arraycopy(
          captured.gather(others, owners, count).columns, 0, inputs, 2, others.columns.length);
      return inputs;
    }

    private Lists filter(Lists lists, long[] truths) {
      int[] positions = kept.positions(lists.elementCount());
      int[] starts = shape.positions(lists.rows() + 1);
      int count = 0;
      for (int row = 0; row < lists.rows(); row++) {
        for (int i = lists.starts()[row]; i < lists.starts()[row + 1]; i++) {
          positions[count] = i;
          count += (int) truths[i];
        }
        starts[row + 1] = count;
      }
      return new Lists(
          kept.gather(lists.elements(), positions, count), starts, lists.nulls(), lists.rows());
    }

    /** One decisive truth settles a row. Without one, a null makes it null. */
    private Column decide(Lists lists, Column truths, long decisive) {
      verdicts.clear();
      for (int row = 0; row < lists.rows(); row++) {
        boolean settled = false;
        boolean unknown = lists.isNull(row);
        for (int i = lists.starts()[row]; i < lists.starts()[row + 1]; i++) {
          unknown |= truths.isNull(i);
          settled |= !truths.isNull(i) && truths.values[i] == decisive;
        }
        if (unknown && !settled) {
          verdicts.appendNull();
        } else {
          verdicts.appendWord(settled ? decisive : 1 - decisive);
        }
      }
      return verdicts.view();
    }
  }
}
