package dev.bellows.spark.task;

import dev.bellows.engine.task.TaskScope;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.spark.SparkEnv;
import org.apache.spark.serializer.SerializerManager;
import org.apache.spark.storage.TempLocalBlockId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Tuple2;

/** A file in Spark's local directories, compressed and encrypted as Spark's own spills are. */
final class SparkScratchFile implements TaskScope.ScratchFile {
  private static final Logger LOG = LoggerFactory.getLogger(SparkScratchFile.class);
  private static final int BUFFER_BYTES = 1 << 15;

  private final SerializerManager streams = SparkEnv.get().serializerManager();
  private final Tuple2<TempLocalBlockId, File> block =
      SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock();
  private final LongConsumer countWritten;
  private final List<Closeable> opened = new ArrayList<>();

  SparkScratchFile(LongConsumer countWritten) {
    this.countWritten = countWritten;
  }

  @Override
  public OutputStream create() throws IOException {
    OutputStream file = new FileOutputStream(block._2());
    opened.add(file);
    OutputStream buffered =
        new BufferedOutputStream(file, BUFFER_BYTES) {
          @Override
          public void close() throws IOException {
            super.close();
            countWritten.accept(block._2().length());
          }
        };
    return streams.wrapStream(block._1(), buffered);
  }

  @Override
  public InputStream open() throws IOException {
    InputStream file = new FileInputStream(block._2());
    opened.add(file);
    return streams.wrapStream(block._1(), new BufferedInputStream(file, BUFFER_BYTES));
  }

  @Override
  public void delete() {
    try {
      for (Closeable stream : opened) {
        stream.close();
      }
      opened.clear();
      Files.deleteIfExists(block._2().toPath());
    } catch (IOException e) {
      LOG.warn("Cannot delete the spill file {}", block._2(), e);
    }
  }
}
