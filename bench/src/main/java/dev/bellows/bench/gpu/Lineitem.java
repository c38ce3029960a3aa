package dev.bellows.bench.gpu;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Chunk;
import dev.bellows.kernel.device.Page;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import dev.bellows.parquet.page.SnappyChunk;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Columns with the ranges of TPC-H's lineitem, as Parquet pages under Snappy. */
record Lineitem(int rows) {
  private static final int PAGE_ROWS = 20_000;
  private static final int DISTINCT_PAGES = 64;

  /** Decimals count hundredths, and dates count days. */
  enum Field {
    SHIP_DATE(8036, 2526, 1),
    DISCOUNT(0, 11, 1),
    QUANTITY(100, 50, 100),
    PRICE(90_000, 10_400_000, 1),
    TAX(0, 9, 1),
    RETURN_FLAG(0, 3, 1),
    STATUS(0, 2, 1),
    PART(1, 2_000_000, 1);

    private final long least;
    private final int count;
    private final int step;

    Field(long least, int count, int step) {
      this.least = least;
      this.count = count;
      this.step = step;
    }

    Type type() {
      return this == RETURN_FLAG || this == STATUS ? Type.BYTES : Type.INT64;
    }
  }

  Table load(Work work, List<Field> fields) {
    return decode(work, fields, encode(fields));
  }

  List<List<Chunk>> encode(List<Field> fields) {
    return fields.stream().map(field -> List.of(chunk(field))).toList();
  }

  Table decode(Work work, List<Field> fields, List<List<Chunk>> chunks) {
    return work.decodePages(chunks, fields.stream().map(Field::type).toList(), rows);
  }

  /** Pages repeat, as making them all would take far longer than the benchmark. */
  private Chunk chunk(Field field) {
    SplittableRandom random = new SplittableRandom(field.ordinal());
    List<SnappyChunk.Body> distinct = new ArrayList<>();
    List<SnappyChunk.Body> pages = new ArrayList<>();
    if (field.type() == Type.BYTES) {
      pages.add(letters(field.count));
    }
    for (int done = 0; done < rows; done += PAGE_ROWS) {
      int count = Math.min(PAGE_ROWS, rows - done);
      if (distinct.size() < DISTINCT_PAGES || count < PAGE_ROWS) {
        distinct.add(
            field.type() == Type.BYTES ? ids(field, count, random) : numbers(field, count, random));
        pages.add(distinct.get(distinct.size() - 1));
      } else {
        pages.add(distinct.get(random.nextInt(DISTINCT_PAGES)));
      }
    }
    return new SnappyChunk(
        field.type() == Type.BYTES ? SnappyChunk.STRINGS : SnappyChunk.LONGS, pages);
  }

  private static SnappyChunk.Body numbers(Field field, int count, SplittableRandom random) {
    LongStream values =
        random.longs(count, 0, field.count).map(value -> field.least + field.step * value);
    return SnappyChunk.Body.of(Page.Encoding.PLAIN, count, null, SnappyChunk.plain(values));
  }

  private static SnappyChunk.Body ids(Field field, int count, SplittableRandom random) {
    return SnappyChunk.Body.of(
        Page.Encoding.IDS,
        count,
        null,
        SnappyChunk.ids(random.ints(count, 0, field.count), field.count));
  }

  private static SnappyChunk.Body letters(int count) {
    List<byte[]> entries =
        IntStream.range(0, count).mapToObj(i -> new byte[] {(byte) ('A' + i)}).toList();
    return SnappyChunk.Body.of(Page.Encoding.DICTIONARY, count, null, SnappyChunk.plain(entries));
  }
}
