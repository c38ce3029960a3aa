package dev.bellows.spark.scan;

import dev.bellows.engine.offload.Cost;
import dev.bellows.engine.offload.Parcel;
import dev.bellows.engine.offload.Size;
import dev.bellows.engine.offload.Source;
import dev.bellows.engine.task.Operator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;

/** A partition's files. Row groups are joined up into parcels, within files and across them. */
final class ScanSource implements Source {
  private static final double DECODING_NANOS_FOR_A_VALUE = 2.5;

  /** What the scan offers its source. */
  interface Reader {
    Operator read(List<FilePiece> pieces, LongConsumer countRead);

    /** The split's row groups, each by itself; or the split, if the CPU has to decode it. */
    List<FilePiece> survey(PartitionedFile file);

    Parcel parcelOf(List<FilePiece> rowGroups);
  }

  private final Reader reader;
  private final int columns;
  private final int stages;
  private final Deque<PartitionedFile> unopened;
  private final Deque<FilePiece> surveyed = new ArrayDeque<>();

  ScanSource(List<PartitionedFile> files, Reader reader, int columns, int stages) {
    this.reader = reader;
    this.columns = columns;
    this.stages = stages;
    unopened = new ArrayDeque<>(files);
  }

  @Override
  public @Nullable Parcel next(Size limit) {
    List<FilePiece> pieces = new ArrayList<>();
    Size size = Size.ZERO;
    for (FilePiece piece = peek(); piece != null; piece = peek()) {
      size = size.plus(piece.size());
      boolean alike =
          pieces.isEmpty() || (piece.groups() == null) == (pieces.get(0).groups() == null);
      if (!pieces.isEmpty() && !(alike && size.fits(limit))) {
        break;
      }
      pieces.add(surveyed.remove());
    }
    return pieces.isEmpty() ? null : reader.parcelOf(pieces);
  }

  @Override
  public boolean hasEnded() {
    return surveyed.isEmpty() && unopened.isEmpty();
  }

  @Override
  public Operator rest(LongConsumer countRead) {
    Stream<FilePiece> whole = unopened.stream().map(file -> new FilePiece(file, null));
    return reader.read(Stream.concat(surveyed.stream(), whole).toList(), countRead);
  }

  @Override
  public Cost cost() {
    return new Cost(DECODING_NANOS_FOR_A_VALUE * columns, columns);
  }

  @Override
  public int stagesInReader() {
    return stages;
  }

  private @Nullable FilePiece peek() {
    while (surveyed.isEmpty() && !unopened.isEmpty()) {
      surveyed.addAll(reader.survey(unopened.remove()));
    }
    return surveyed.peek();
  }
}
