package dev.bellows.parquet.write;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Compresses from array to array. parquet-java's codec takes a new megabyte for each page. */
final class SnappyPages implements BytesInputCompressor {
  private final Output compressed = new Output();

  /** The result is valid until the next call. */
  @Override
  @SuppressWarnings({
    "deprecation",
    "ByteBufferBackingArray"
  }) // Our pages are arrays, which are only wrapped.
  public BytesInput compress(BytesInput page) throws IOException {
    ByteBuffer source = page.toByteBuffer();
    compressed.size = 0;
    compressed.reserve(Snappy.maxCompressedLength(source.remaining()));
    compressed.size =
        Snappy.compress(
            source.array(),
            source.arrayOffset() + source.position(),
            source.remaining(),
            compressed.bytes,
            0);
    return compressed.view();
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.SNAPPY;
  }

  @Override
  public void release() {}
}
