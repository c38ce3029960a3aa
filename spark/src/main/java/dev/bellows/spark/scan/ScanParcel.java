package dev.bellows.spark.scan;

import dev.bellows.engine.offload.Parcel;
import dev.bellows.engine.offload.Size;
import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.Chunk;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Page;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.ValueFormat;
import dev.bellows.kernel.device.Work;
import dev.bellows.parquet.ConstantChunk;
import dev.bellows.parquet.ParquetFile;
import dev.bellows.parquet.RowGroups;
import dev.bellows.spark.gpu.UnboundedScope;
import dev.bellows.spark.row.Layout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.spark.TaskContext;

/** Row groups that the device decodes together. The host keeps nothing: it can read them again. */
record ScanParcel(
    List<FilePiece> pieces, ScanSource.Reader reader, FileReader files, TaskContext context)
    implements Parcel {
  /** More files than this are closed between chunks, as each may hold a connection. */
  private static final int MAX_OPEN_FILES = 4;

  @Override
  public Size size() {
    return pieces.stream().map(FilePiece::size).reduce(Size.ZERO, Size::plus);
  }

  @Override
  public Operator open(LongConsumer countRead) {
    return reader.read(pieces, countRead);
  }

  @Override
  public List<Parcel> halves() {
    return pieces.get(0).groups() == null ? List.of() : Parcel.halve(pieces, reader::parcelOf);
  }

  @Override
  public Table load(Work work) {
    if (pieces.get(0).groups() == null) {
      throw new Declined(Reason.UNSUPPORTED, "the CPU has to decode a file");
    }
    List<List<Chunk>> columns = new ArrayList<>();
    files.types().forEach(type -> columns.add(new ArrayList<>()));
    boolean manyFiles = groups().map(RowGroups::file).distinct().count() > MAX_OPEN_FILES;
    pieces.forEach(piece -> addChunks(piece, columns, manyFiles));
    try {
      return work.decodePages(columns, Layout.typesOf(files.types()), (int) size().rows());
    } finally {
      groups().forEach(groups -> closeQuietly(groups.file()));
    }
  }

  @Override
  public void onLoaded() {
    context.taskMetrics().inputMetrics().incRecordsRead(size().rows());
    context
        .taskMetrics()
        .inputMetrics()
        .incBytesRead(groups().mapToLong(RowGroups::storedBytes).sum());
  }

  /** Nothing was written, so nothing can be lost. */
  static void closeQuietly(ParquetFile file) {
    IOUtils.closeQuietly(file, ignored -> {});
  }

  private Stream<RowGroups> groups() {
    return pieces.stream().flatMap(piece -> Stream.ofNullable(piece.groups()));
  }

  private void addChunks(FilePiece piece, List<List<Chunk>> columns, boolean closeAfterEach) {
    RowGroups groups = Objects.requireNonNull(piece.groups());
    for (int i = 0; i < files.fileColumns(); i++) {
      for (Chunk chunk : groups.chunks(i)) {
        columns.get(i).add(closeAfterEach ? new Closing(chunk, groups.file()) : chunk);
      }
    }
    Column[] values = files.partitionValues(piece.file(), new UnboundedScope());
    for (int i = 0; i < values.length; i++) {
      columns.get(files.fileColumns() + i).add(ConstantChunk.of(values[i], (int) groups.rows()));
    }
  }

  private record Closing(Chunk chunk, ParquetFile file) implements Chunk {
    @Override
    public ValueFormat format() {
      return chunk.format();
    }

    @Override
    public long size() {
      return chunk.size();
    }

    @Override
    public List<Page> upload(Destination destination) throws IOException {
      try (file) {
        return chunk.upload(destination);
      }
    }
  }
}
