package dev.bellows.spark.learn.neighbors;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.nested.Lists;
import dev.bellows.kernel.nested.Packer;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.hdbscan.NeighborCheck;
import dev.bellows.learn.neighbors.Index;
import dev.bellows.learn.neighbors.Nearest;
import dev.bellows.learn.neighbors.Points;
import dev.bellows.spark.interop.Shared;
import dev.bellows.spark.learn.call.ColumnCall;
import dev.bellows.spark.learn.call.Devices;
import dev.bellows.spark.learn.input.FeatureReader;
import dev.bellows.spark.learn.input.PointColumn;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * For each point, the ids and distances of its nearest items, from the nearest. The items are in
 * shards, which are searched one after another, so that only one need be in memory. A null point
 * gives null.
 */
public record Neighboring(
    List<Shared<Index>> shards, int width, int count, PointColumn source, Devices devices)
    implements ColumnCall {
  public static final StructType TYPE =
      new StructType()
          .add("indices", DataTypes.createArrayType(DataTypes.LongType, false))
          .add("distances", DataTypes.createArrayType(DataTypes.DoubleType, false));

  @Override
  public String name() {
    return "nearest_neighbors";
  }

  @Override
  public DataType dataType() {
    return TYPE;
  }

  @Override
  public Instance start(boolean batched) {
    Offloader offloader = batched ? devices.open() : Offloader.NONE;
    FeatureReader reader = new FeatureReader(source.source());
    List<Packer> packers = Stream.generate(() -> new Packer(Long.MAX_VALUE)).limit(3).toList();
    return (arguments, rows) -> {
      if (rows > 1 && 16L * rows * count > TooLargeException.MAX_BYTES) {
        throw new TooLargeException();
      }
      Points queries = source.read(reader.at(arguments, rows), arguments[0], 0, rows, width);
      Nearest nearest = new Nearest(queries.count(), count);
      shards.forEach(
          shard -> nearest.search(shard.get(), queries, offloader, NeighborCheck::trusts));
      return pack(nearest.sorted(), arguments[0], rows, packers);
    };
  }

  private Column pack(Nearest nearest, Column points, int rows, List<Packer> packers) {
    int[] starts = new int[rows + 1];
    for (int row = 0; row < rows; row++) {
      starts[row + 1] = starts[row] + (points.isNull(row) ? 0 : count);
    }
    long[] ids = new long[starts[rows]];
    long[] distances = new long[ids.length];
    Arrays.setAll(ids, i -> nearest.id(i / count, i % count));
    Arrays.setAll(
        distances,
        i ->
            Double.doubleToRawLongBits(
                source.distance().ofCost(nearest.cost(i / count, i % count))));
    Lists lists = new Lists(Column.ofNumbers(Type.INT64, ids, null), starts, points.nulls, rows);
    Column[] fields = {
      packers.get(0).arrays(lists, FieldLayout.LONG),
      packers
          .get(1)
          .arrays(lists.of(Column.ofNumbers(Type.FLOAT64, distances, null)), FieldLayout.DOUBLE)
    };
    return packers
        .get(2)
        .structs(fields, List.of(FieldLayout.BYTES, FieldLayout.BYTES), points.nulls, rows);
  }
}
