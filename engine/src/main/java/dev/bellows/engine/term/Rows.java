package dev.bellows.engine.term;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch or some of its rows, with the values that terms are known to have there. */
public final class Rows {
  private final TaskScope scope;
  private final IdentityHashMap<Term, Term.Instance> instances;
  private final @Nullable Rows parent;
  private final IdentityHashMap<Term, Column> known = new IdentityHashMap<>();
  private final IdentityHashMap<Term, ColumnBuffer> buffers = new IdentityHashMap<>();
  private Column[] columns = {};
  private int[] positions = {};
  private int count;
  private final BitSet left = new BitSet();

  /** Its terms share no buffers with those of any other. */
  public Rows(TaskScope scope) {
    this(scope, new IdentityHashMap<>(), null);
  }

  private Rows(
      TaskScope scope, IdentityHashMap<Term, Term.Instance> instances, @Nullable Rows parent) {
    this.scope = scope;
    this.instances = instances;
    this.parent = parent;
  }

  public void reset(Column[] batch, int rows) {
    columns = batch;
    count = rows;
    known.clear();
    left.clear();
  }

  /** Stands for whichever of these rows it is told to {@link #select}. */
  Rows newSubset() {
    return new Rows(scope, instances, this);
  }

  boolean isSubsetOf(Rows other) {
    return other.equals(parent);
  }

  void select(int[] rowsOfParent, int rows) {
    positions = rowsOfParent;
    reset(columns, rows);
  }

  public int count() {
    return count;
  }

  /** The batch's rows that the host has to evaluate again. Terms give any value for them. */
  public BitSet left() {
    return left;
  }

  void leave(int row) {
    if (parent == null) {
      left.set(row);
    } else {
      parent.leave(positions[row]);
    }
  }

  public Column valueOf(Term term) {
    Column value = find(term);
    if (value == null) {
      scope.checkCancelled();
      value = instances.computeIfAbsent(term, key -> key.open(scope)).evaluate(this);
      known.put(term, value);
    }
    return value;
  }

  Column[] valuesOf(List<Term> terms) {
    Column[] values = new Column[terms.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = valueOf(terms.get(i));
    }
    return values;
  }

  Column input(int ordinal) {
    return columns[ordinal];
  }

  private @Nullable Column find(Term term) {
    Column value = known.get(term);
    if (value != null || parent == null) {
      return value;
    }
    Column whole = term instanceof Term.Read ? parent.valueOf(term) : parent.find(term);
    if (whole == null) {
      return null;
    }
    value =
        buffers.computeIfAbsent(term, key -> new ColumnBuffer()).gather(whole, positions, count);
    known.put(term, value);
    return value;
  }
}
