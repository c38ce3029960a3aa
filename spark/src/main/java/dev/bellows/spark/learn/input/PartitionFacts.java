package dev.bellows.spark.learn.input;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Examples;
import dev.bellows.learn.data.Targets;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.ExecutorCacheTaskLocation;
import org.apache.spark.storage.BlockManagerId;

/**
 * What the driver learns of a partition as it is cached.
 *
 * @param place the executor that has it, as Spark names a task's location
 * @param problem what is wrong with its rows; empty if nothing is
 */
record PartitionFacts(
    String place,
    String problem,
    List<Integer> blockRows,
    long values,
    int width,
    int margins,
    float greatestLabel,
    boolean weighs)
    implements Serializable {

  static PartitionFacts of(Iterator<Object> arrays) {
    List<Integer> blockRows = new ArrayList<>();
    String problem = "";
    long values = 0;
    int width = -1;
    int margins = 0;
    float greatestLabel = Float.NEGATIVE_INFINITY;
    boolean weighs = false;
    try {
      for (Examples block = ExampleSet.nextBlock(arrays);
          block != null;
          block = ExampleSet.nextBlock(arrays)) {
        Targets targets = block.targets();
        blockRows.add(targets.rows());
        values += block.features().values().length;
        width = block.features().width();
        margins = targets.margins().length / targets.rows();
        for (int row = 0; row < targets.rows(); row++) {
          greatestLabel = Math.max(greatestLabel, targets.labels()[row]);
          weighs |= targets.weight(row) > 0;
        }
      }
    } catch (BadInputException e) {
      problem = String.valueOf(e.getMessage());
    }
    BlockManagerId own = SparkEnv.get().blockManager().blockManagerId();
    String place = new ExecutorCacheTaskLocation(own.host(), own.executorId()).toString();
    return new PartitionFacts(
        place, problem, blockRows, values, width, margins, greatestLabel, weighs);
  }

  long rows() {
    return blockRows.stream().mapToLong(rows -> rows).sum();
  }
}
