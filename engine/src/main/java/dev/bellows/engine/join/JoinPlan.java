package dev.bellows.engine.join;

import dev.bellows.engine.compute.Formula;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An equi-join. Conditions and outputs number the left columns, then the right ones, then an
 * existence join's flag.
 */
@SuppressWarnings("ArrayRecordComponent")
public record JoinPlan(
    JoinKind kind, Side left, Side right, List<Formula> conditions, int[] outputs)
    implements Serializable {

  /** One input's columns, and which of them are the keys. */
  public record Side(List<Type> types, int[] keys, @Nullable Band band) implements Serializable {
    public Side(List<Type> types, int[] keys) {
      this(types, keys, null);
    }

    List<Type> keyTypes() {
      List<Type> keyTypes = new ArrayList<>();
      for (int key : keys) {
        keyTypes.add(types.get(key));
      }
      return keyTypes;
    }
  }

  /**
   * Two columns of integers. The conditions hold only if each row's start is at most the other's
   * end. A row with a null in either is unbounded.
   */
  public record Band(int start, int end) implements Serializable {
    long startOf(Column[] columns, int row) {
      return isUnbounded(columns, row) ? Long.MIN_VALUE : columns[start].values[row];
    }

    long endOf(Column[] columns, int row) {
      return isUnbounded(columns, row) ? Long.MAX_VALUE : columns[end].values[row];
    }

    private boolean isUnbounded(Column[] columns, int row) {
      return columns[start].isNull(row) || columns[end].isNull(row);
    }
  }

  public Side side(boolean leftSide) {
    return leftSide ? left : right;
  }

  public int columnCount() {
    return left.types.size() + right.types.size();
  }

  /** Whether probe rows come out with nulls for the hashed side. */
  public boolean padsBuild(boolean buildLeft) {
    return kind.givesPairs && kind.keep(!buildLeft) != JoinKind.Keep.NONE;
  }
}
