package dev.bellows.parquet.page;

import com.github.luben.zstd.ZstdDecompressCtx;
import dev.bellows.parquet.encoding.ByteCursor;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Decompresses pages from one array into another. A file's columns share one. */
public final class Decompressor implements AutoCloseable {
  private static final int GZIP_BUFFER_SIZE = 8 << 10;

  private @Nullable ZstdDecompressCtx zstd;

  public static boolean supports(CompressionCodecName codec) {
    return largestExpansion(codec) > 0;
  }

  /** The most bytes that one compressed byte can stand for; 0 if the codec is not supported. */
  static long largestExpansion(CompressionCodecName codec) {
    return switch (codec) {
      case UNCOMPRESSED -> 1;
      case SNAPPY -> 22;
      case LZ4, LZ4_RAW -> 255;
      case GZIP -> 1032;
      case ZSTD -> 32768;
      default -> 0;
    };
  }

  /** Fills the first {@code size} bytes of {@code target}, or fails. */
  void decompress(CompressionCodecName codec, ByteCursor source, byte[] target, int size)
      throws IOException {
    int written =
        switch (codec) {
          case SNAPPY -> snappy(source, target, size);
          case ZSTD -> zstd(source, target, size);
          case GZIP -> gzip(source, target, size);
          case LZ4 -> hadoopLz4(source, target, size);
          case LZ4_RAW -> lz4(source, target, 0, size);
          default -> throw new ParquetDecodingException("Cannot decompress " + codec);
        };
    checkSize(written, size);
  }

  private static void checkSize(int actual, int declared) {
    if (actual != declared) {
      throw new ParquetDecodingException(
          "A page of " + declared + " bytes decompresses to " + actual);
    }
  }

  private static int snappy(ByteCursor source, byte[] target, int size) throws IOException {
    byte[] bytes = source.bytes();
    // The native code writes as many bytes as the stream announces, whatever the array holds.
    checkSize(Snappy.uncompressedLength(bytes, source.position(), source.remaining()), size);
    return Snappy.uncompress(bytes, source.position(), source.remaining(), target, 0);
  }

  private int zstd(ByteCursor source, byte[] target, int size) {
    if (zstd == null) {
      zstd = new ZstdDecompressCtx();
    }
    return zstd.decompressByteArray(
        target, 0, size, source.bytes(), source.position(), source.remaining());
  }

  private static int gzip(ByteCursor source, byte[] target, int size) throws IOException {
    InputStream compressed =
        new ByteArrayInputStream(source.bytes(), source.position(), source.remaining());
    try (InputStream stream = new GZIPInputStream(compressed, GZIP_BUFFER_SIZE)) {
      // Asking for one byte too many, which the padding has room for, gets the trailer checked.
      return stream.readNBytes(target, 0, size + 1);
    }
  }

  /** Blocks of [size:32] and then pieces of [compressed size:32][LZ4], with big-endian sizes. */
  private static int hadoopLz4(ByteCursor source, byte[] target, int size) {
    int written = 0;
    while (written < size) {
      long blockEnd = (long) written + Integer.reverseBytes(source.readInt());
      while (written < blockEnd) {
        ByteCursor piece = source.split(Integer.reverseBytes(source.readInt()));
        written += lz4(piece, target, written, size - written);
      }
    }
    return written;
  }

  private static int lz4(ByteCursor source, byte[] target, int offset, int room) {
    source.require(1);
    int written =
        new Lz4Decompressor()
            .decompress(
                source.bytes(), source.position(), source.remaining(), target, offset, room);
    if (written < 0) {
      throw new ParquetDecodingException("An LZ4 block does not fit its page");
    }
    return written;
  }

  @Override
  public void close() {
    if (zstd != null) {
      zstd.close();
    }
  }
}
