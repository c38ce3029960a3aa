package dev.bellows.spark.exchange;

import dev.bellows.engine.block.Blocks;
import dev.bellows.engine.compute.Failure;
import dev.bellows.spark.interop.Scala;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import org.apache.spark.serializer.DeserializationStream;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.reflect.ClassTag;

/**
 * Carries blocks through Spark's shuffle, each in a row of one field, as Spark's reader needs.
 * Spark tells a failed fetch by its {@link IOException}, so those stay unwrapped.
 */
final class BlockSerializer extends Serializer implements Serializable {
  private static final long serialVersionUID = 1;

  static InternalRow wrap(byte[] block) {
    return new GenericInternalRow(new Object[] {block});
  }

  static byte[] unwrap(Object row) {
    return ((InternalRow) row).getBinary(0);
  }

  @Override
  public SerializerInstance newInstance() {
    return new Instance();
  }

  @Override
  public boolean supportsRelocationOfSerializedObjects() {
    return true;
  }

  private static UnsupportedOperationException onlyPairs() {
    return new UnsupportedOperationException("Blocks are serialized only as a shuffle's values");
  }

  private static void close(Closeable stream) {
    try {
      stream.close();
    } catch (IOException e) {
      throw Failure.rethrow(e);
    }
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  private static final class Instance extends SerializerInstance {
    @Override
    public SerializationStream serializeStream(OutputStream stream) {
      return new Writer(stream);
    }

    @Override
    public DeserializationStream deserializeStream(InputStream stream) {
      return new Reader(stream);
    }

    @Override
    public <T> ByteBuffer serialize(T value, ClassTag<T> tag) {
      throw onlyPairs();
    }

    @Override
    public <T> T deserialize(ByteBuffer bytes, ClassTag<T> tag) {
      throw onlyPairs();
    }

    @Override
    public <T> T deserialize(ByteBuffer bytes, ClassLoader loader, ClassTag<T> tag) {
      throw onlyPairs();
    }
  }

  private static final class Writer extends SerializationStream {
    private final OutputStream stream;

    Writer(OutputStream stream) {
      this.stream = stream;
    }

    /** The key is the partition, which the reader knows. */
    @Override
    public <T> SerializationStream writeKey(T key, ClassTag<T> tag) {
      return this;
    }

    @Override
    public <T> SerializationStream writeObject(T row, ClassTag<T> tag) {
      try {
        Blocks.write(unwrap(row), stream);
      } catch (IOException e) {
        throw Failure.rethrow(e);
      }
      return this;
    }

    @Override
    public void flush() {
      try {
        stream.flush();
      } catch (IOException e) {
        throw Failure.rethrow(e);
      }
    }

    @Override
    public void close() {
      BlockSerializer.close(stream);
    }
  }

  private static final class Reader extends DeserializationStream {
    private final InputStream stream;

    Reader(InputStream stream) {
      this.stream = stream;
    }

    @Override
    public scala.collection.Iterator<Tuple2<Object, Object>> asKeyValueIterator() {
      return Scala.pulling(this::next);
    }

    private @Nullable Tuple2<Object, Object> next() {
      try {
        byte[] block = Blocks.read(stream);
        if (block != null) {
          return new Tuple2<>(0, wrap(block));
        }
        stream.close();
      } catch (IOException e) {
        throw Failure.rethrow(e);
      }
      return null;
    }

    @Override
    public <T> T readObject(ClassTag<T> tag) {
      throw onlyPairs();
    }

    @Override
    public void close() {
      BlockSerializer.close(stream);
    }
  }
}
