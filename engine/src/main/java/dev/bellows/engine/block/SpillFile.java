package dev.bellows.engine.block;

import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Batches on disk: all written, then read. */
public final class SpillFile {
  private final TaskScope scope;
  private final List<Type> types;
  private TaskScope.@Nullable ScratchFile file;
  private @Nullable OutputStream output;
  private long rows;

  public SpillFile(TaskScope scope, List<Type> types) {
    this.scope = scope;
    this.types = types;
  }

  public static SpillFile of(TaskScope scope, List<Type> types, Operator input) {
    SpillFile file = new SpillFile(scope, types);
    BlockEncoder encoder = new BlockEncoder();
    Operator bounded = new ByteBoundedOperator(input);
    for (Batch batch = bounded.next(); batch != null; batch = bounded.next()) {
      file.write(batch, encoder);
    }
    file.finish();
    return file;
  }

  public long rows() {
    return rows;
  }

  /** The encoder is the caller's, as its buffer may be large and files may be many. */
  public void write(Batch batch, BlockEncoder encoder) {
    scope.checkCancelled();
    try {
      if (output == null) {
        file = scope.newScratchFile();
        output = file.create();
      }
      Blocks.write(encoder.encode(batch), output);
      rows += batch.rows;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write a spill file", e);
    }
  }

  public void finish() {
    try {
      if (output != null) {
        output.close();
        output = null;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write a spill file", e);
    }
  }

  /** Reads the file for the last time. */
  public Operator drain() {
    return Operators.atEnd(read(), this::delete);
  }

  public Operator read() {
    finish();
    TaskScope.ScratchFile written = file;
    return written == null ? Operator.EMPTY : Operators.lazy(() -> open(written));
  }

  public void delete() {
    if (file != null) {
      file.delete();
    }
  }

  private Operator open(TaskScope.ScratchFile written) {
    try {
      InputStream input = written.open();
      BlockDecoder decoder = new BlockDecoder(types);
      return () -> readBatch(input, decoder);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read a spill file", e);
    }
  }

  private @Nullable Batch readBatch(InputStream input, BlockDecoder decoder) {
    scope.checkCancelled();
    try {
      byte[] block = Blocks.read(input);
      if (block == null) {
        input.close();
        return null;
      }
      return decoder.decode(block);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read a spill file", e);
    }
  }
}
