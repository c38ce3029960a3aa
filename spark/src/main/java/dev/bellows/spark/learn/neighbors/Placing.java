package dev.bellows.spark.learn.neighbors;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.nested.Packer;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.hdbscan.Placer;
import dev.bellows.spark.interop.Shared;
import dev.bellows.spark.learn.call.ColumnCall;
import dev.bellows.spark.learn.call.Devices;
import dev.bellows.spark.learn.input.FeatureReader;
import dev.bellows.spark.learn.input.PointColumn;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * For each point, its cluster, how surely it belongs there, and how much of an outlier it is. A
 * null point gives null.
 */
public record Placing(Shared<Placer> placer, PointColumn source, Devices devices)
    implements ColumnCall {
  public static final StructType TYPE =
      new StructType()
          .add("label", "int")
          .add("probability", "double")
          .add("outlierScore", "double");

  @Override
  public String name() {
    return "hdbscan_cluster";
  }

  @Override
  public DataType dataType() {
    return TYPE;
  }

  @Override
  public Instance start(boolean batched) {
    Placer model = placer.get();
    Offloader offloader = batched ? devices.open() : Offloader.NONE;
    FeatureReader reader = new FeatureReader(source.source());
    Packer packer = new Packer(Long.MAX_VALUE);
    return (arguments, rows) -> {
      Placer.Placed placed =
          model.place(
              source.read(
                  reader.at(arguments, rows), arguments[0], 0, rows, model.index().points.width()),
              offloader);
      long[][] words = new long[3][rows];
      for (int row = 0, point = 0; row < rows; row++) {
        if (!arguments[0].isNull(row)) {
          words[0][row] = placed.labels()[point];
          words[1][row] = Double.doubleToRawLongBits(placed.probabilities()[point]);
          words[2][row] = Double.doubleToRawLongBits(placed.outlierScores()[point++]);
        }
      }
      List<FieldLayout> layouts = List.of(FieldLayout.INT, FieldLayout.DOUBLE, FieldLayout.DOUBLE);
      Column[] fields = new Column[words.length];
      Arrays.setAll(fields, i -> Column.ofNumbers(layouts.get(i).type, words[i], null));
      return packer.structs(fields, layouts, arguments[0].nulls, rows);
    };
  }
}
