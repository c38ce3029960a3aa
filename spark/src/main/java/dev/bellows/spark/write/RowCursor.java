package dev.bellows.spark.write;

import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.parquet.write.ParquetOutput;
import dev.bellows.spark.row.ColumnRow;
import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Steps through batches for Spark's writer, and writes each run of rows that go to one file. Spark
 * expects a file's errors as they are, so those stay unwrapped.
 */
final class RowCursor {
  private final Operator input;
  private final int[] shown;
  private final TaskScope scope;
  private final ColumnRow view = new ColumnRow();
  private Batch batch = new Batch(new Column[0], 0);
  private Column[] shownColumns = {};

  // How many of the batch's rows Spark has been given, has sent to a file, and we have written.
  private int given;
  private int sent;
  private int written;

  RowCursor(Operator input, int[] shown, TaskScope scope) {
    this.input = input;
    this.shown = shown;
    this.scope = scope;
  }

  @Nullable InternalRow next() {
    if (given == batch.rows) {
      scope.checkCancelled();
      Batch next = input.next();
      if (next == null) {
        return null;
      }
      batch = next;
      shownColumns = next.select(shown).columns;
      given = 0;
      written = 0;
      sent = 0;
    }
    return view.at(shownColumns, given++);
  }

  /** The last row given belongs in this file, as do any before it that are not yet written. */
  void sendTo(ParquetOutput file) {
    sent = given;
    if (sent == batch.rows) {
      try {
        flush(file);
      } catch (IOException e) {
        throw Failure.rethrow(e);
      }
    }
  }

  /** Spark closes each file before it opens the next. */
  void close(ParquetOutput file) {
    try (file) {
      flush(file);
    } catch (IOException e) {
      throw Failure.rethrow(e);
    }
  }

  private void flush(ParquetOutput file) throws IOException {
    int from = written;
    written = sent;
    file.write(batch, from, sent);
  }
}
