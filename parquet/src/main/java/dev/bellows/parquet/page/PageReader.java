package dev.bellows.parquet.page;

import dev.bellows.parquet.encoding.ByteCursor;
import dev.bellows.parquet.input.Buffers;
import dev.bellows.parquet.input.ByteWindow;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;

/** Walks the pages of one column's chunks. Of a page that is passed, it reads the header. */
public final class PageReader {
  /** A page larger than this is believed only if the footer says that its chunk is as large. */
  private static final int UNSUSPICIOUS_PAGE_SIZE = 16 << 20;

  /** Early writers left the dictionary page's header out of a chunk's size. */
  private static final int LARGEST_OVERRUN = 100;

  private final ByteWindow window;
  private final Decompressor decompressor;
  private final boolean verifyChecksums;
  private byte[] decompressed = Buffers.allocate(0);

  private CompressionCodecName codec = CompressionCodecName.UNCOMPRESSED;
  private boolean repeated;
  private boolean optional;
  private boolean holdsLongs;
  private long chunkEnd;
  private long chunkRows;
  private long largestPage;
  private long nextRow;

  public PageReader(ByteWindow window, Decompressor decompressor, boolean verifyChecksums) {
    this.window = window;
    this.decompressor = decompressor;
    this.verifyChecksums = verifyChecksums;
  }

  /** Moves to a chunk without reading anything. */
  public void start(ColumnChunkMetaData chunk) {
    start(chunk, false, chunk.getPrimitiveType().isRepetition(Repetition.OPTIONAL));
  }

  /** The same, for a nested column's leaf. */
  public void start(ColumnChunkMetaData chunk, boolean hasRepetitions, boolean hasDefinitions) {
    codec = chunk.getCodec();
    repeated = hasRepetitions;
    optional = hasDefinitions;
    holdsLongs = chunk.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT64;
    chunkEnd = chunk.getStartingPos() + chunk.getTotalSize();
    chunkRows = chunk.getValueCount();
    largestPage = Math.max(chunk.getTotalUncompressedSize(), UNSUSPICIOUS_PAGE_SIZE);
    nextRow = 0;
    window.moveTo(chunk.getStartingPos(), chunkEnd);
  }

  /** Moves forward to the page that holds a row, handing over any dictionary met on the way. */
  public DataPage pageOf(long row, Consumer<DictionaryPage> dictionaries) throws IOException {
    while (true) {
      PageHeader header = readHeader();
      if (header.getType() == PageType.DICTIONARY_PAGE) {
        dictionaries.accept(readDictionary(header));
        continue;
      }
      long firstRow = nextRow;
      countRows(header);
      if (row < nextRow) {
        return header.getType() == PageType.DATA_PAGE
            ? readVersion1(header, firstRow)
            : readVersion2(header, firstRow);
      }
      skipBody(header);
    }
  }

  /** Checks that the pages' rows add up: one false count would have shifted all later values. */
  public void finish() throws IOException {
    while (nextRow < chunkRows) {
      PageHeader header = readHeader();
      countRows(header);
      skipBody(header);
    }
  }

  private void countRows(PageHeader header) {
    int rows = rowsOf(header);
    check(rows >= 0 && rows <= chunkRows - nextRow, "The pages have more rows than their chunk");
    nextRow += rows;
  }

  private void skipBody(PageHeader header) {
    window.moveTo(window.position() + header.getCompressed_page_size(), chunkEnd);
  }

  private PageHeader readHeader() throws IOException {
    check(window.position() < chunkEnd, "The pages have fewer rows than their chunk");
    PageHeader header = Util.readPageHeader(window);
    check(header.getCompressed_page_size() >= 0, "A page has a negative size");
    return header;
  }

  static int rowsOf(PageHeader header) {
    if (header.getType() == PageType.DATA_PAGE) {
      check(header.isSetData_page_header(), "A data page lacks its header");
      return header.getData_page_header().getNum_values();
    }
    if (header.getType() == PageType.DATA_PAGE_V2) {
      check(header.isSetData_page_header_v2(), "A data page lacks its header");
      return header.getData_page_header_v2().getNum_values();
    }
    return 0;
  }

  static DictionaryPageHeader dictionaryOf(PageHeader header) {
    check(header.isSetDictionary_page_header(), "A dictionary page lacks its header");
    Encoding encoding = header.getDictionary_page_header().getEncoding();
    check(
        encoding == Encoding.PLAIN || encoding == Encoding.PLAIN_DICTIONARY,
        "A dictionary is not in the plain encoding");
    return header.getDictionary_page_header();
  }

  private DictionaryPage readDictionary(PageHeader header) throws IOException {
    DictionaryPageHeader details = dictionaryOf(header);
    ByteCursor values =
        decompress(readBody(header), header.getUncompressed_page_size(), Encoding.PLAIN);
    // An entry takes at least a byte, which bounds what a false count can allocate.
    values.require(details.getNum_values());
    return new DictionaryPage(details.getNum_values(), values);
  }

  private DataPage readVersion1(PageHeader header, long firstRow) throws IOException {
    DataPageHeader details = header.getData_page_header();
    ByteCursor body =
        decompress(readBody(header), header.getUncompressed_page_size(), details.getEncoding());
    ByteCursor repetitions =
        repeated ? splitLevels(body, details.getRepetition_level_encoding()) : null;
    ByteCursor levels = optional ? splitLevels(body, details.getDefinition_level_encoding()) : null;
    return new DataPage(
        firstRow, details.getNum_values(), repetitions, levels, details.getEncoding(), body);
  }

  private static ByteCursor splitLevels(ByteCursor body, Encoding encoding) {
    check(encoding == Encoding.RLE, "Levels are not in runs");
    return body.split(body.readInt());
  }

  private DataPage readVersion2(PageHeader header, long firstRow) throws IOException {
    DataPageHeaderV2 details = header.getData_page_header_v2();
    ByteCursor body = readBody(header);
    ByteCursor repetitions = body.split(details.getRepetition_levels_byte_length());
    ByteCursor levels = body.split(details.getDefinition_levels_byte_length());
    int levelsSize = header.getCompressed_page_size() - body.remaining();
    ByteCursor values =
        details.isIs_compressed()
            ? decompress(
                body, header.getUncompressed_page_size() - levelsSize, details.getEncoding())
            : body;
    return new DataPage(
        firstRow,
        details.getNum_values(),
        repeated ? repetitions : null,
        optional ? levels : null,
        details.getEncoding(),
        values);
  }

  private ByteCursor readBody(PageHeader header) throws IOException {
    int size = header.getCompressed_page_size();
    check(
        window.position() + size <= chunkEnd + LARGEST_OVERRUN, "A page is larger than its chunk");
    int offset = window.take(size);
    if (verifyChecksums && header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(window.bytes(), offset, size);
      check((int) checksum.getValue() == header.getCrc(), "A page fails its CRC check");
    }
    return new ByteCursor(window.bytes(), offset, size);
  }

  private ByteCursor decompress(ByteCursor body, int size, Encoding encoding) throws IOException {
    if (codec == CompressionCodecName.UNCOMPRESSED) {
      return body;
    }
    if (size == 0) {
      // Writers differ on whether to compress nothing at all.
      return body.split(0);
    }
    long possible = Math.min(largestPage, body.remaining() * Decompressor.largestExpansion(codec));
    check(size > 0 && size <= possible, "A page claims an impossible size");
    decompressed = Buffers.atLeast(decompressed, size);
    if (codec == CompressionCodecName.SNAPPY && holdsLongs && encoding == Encoding.PLAIN) {
      WordSnappy.decompress(body, decompressed, size);
    } else {
      decompressor.decompress(codec, body, decompressed, size);
    }
    return new ByteCursor(decompressed, 0, size);
  }

  static void check(boolean condition, String problem) {
    if (!condition) {
      throw new ParquetDecodingException(problem);
    }
  }
}
