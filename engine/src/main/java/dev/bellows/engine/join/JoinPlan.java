package dev.bellows.engine.join;

import dev.bellows.engine.compute.Formula;
import dev.bellows.kernel.column.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * An equi-join. Conditions and outputs number the left columns, then the right ones, then an
 * existence join's flag.
 */
@SuppressWarnings("ArrayRecordComponent")
public record JoinPlan(
    JoinKind kind, Side left, Side right, List<Formula> conditions, int[] outputs)
    implements Serializable {

  /** One input's columns, and which of them are the keys. */
  public record Side(List<Type> types, int[] keys) implements Serializable {
    List<Type> keyTypes() {
      List<Type> keyTypes = new ArrayList<>();
      for (int key : keys) {
        keyTypes.add(types.get(key));
      }
      return keyTypes;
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
