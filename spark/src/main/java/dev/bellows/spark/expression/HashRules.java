package dev.bellows.spark.expression;

import dev.bellows.engine.shuffle.MurmurPartitioner;
import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.XxHash;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.Murmur3Hash;
import org.apache.spark.sql.catalyst.expressions.XxHash64;

/** Spark's two hashes, of flat values. */
final class HashRules {
  private HashRules() {}

  static void register(Rules rules) {
    rules.add(Murmur3Hash.class, (hash, to) -> hash(hash, murmur(hash.seed()), to));
    rules.add(XxHash64.class, (hash, to) -> hash(hash, xxHash(hash.seed()), to));
  }

  private static Expression hash(
      org.apache.spark.sql.catalyst.expressions.Expression node, Hash function, Translation to) {
    if (!node.children().forall(child -> Layout.canCompare(child.dataType()))) {
      return to.declineTypes(node);
    }
    Type type = Translation.typeOf(node);
    ColumnFunction ofColumns =
        scope -> {
          ColumnBuffer buffer = new ColumnBuffer();
          return (arguments, rows, leave) -> {
            long[] hashes = buffer.values(rows);
            for (int row = 0; row < rows; row++) {
              hashes[row] = function.of(arguments, row);
            }
            return Column.ofNumbers(type, hashes, null);
          };
        };
    return to.total(node, ofColumns, Trees.children(node));
  }

  private interface Hash extends Serializable {
    long of(Column[] columns, int row);
  }

  private static Hash murmur(int seed) {
    return (columns, row) -> {
      int hash = seed;
      for (Column column : columns) {
        hash = column.isNull(row) ? hash : MurmurPartitioner.hash(column, row, hash);
      }
      return hash;
    };
  }

  private static Hash xxHash(long seed) {
    return (columns, row) -> {
      long hash = seed;
      for (Column column : columns) {
        hash = column.isNull(row) ? hash : XxHash.of(column, row, hash);
      }
      return hash;
    };
  }
}
