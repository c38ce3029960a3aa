package dev.bellows.ml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.SparkSession;
import org.json4s.JObject;
import org.json4s.JValue;
import org.json4s.jackson.JsonMethods$;
import scala.Option;

/**
 * A saved model is a folder: Spark's {@code metadata}, with any texts of the model's own, and
 * {@code data}.
 */
final class StageStore {
  private static final String OWN = "bellows";

  private StageStore() {}

  interface Saver {
    void save(SparkSession spark, String path) throws IOException;
  }

  interface Loader<M> {
    M load(SparkSession spark, String path, String uid, UnaryOperator<String> own)
        throws IOException;
  }

  static final class Writer extends MLWriter {
    private final Params model;
    private final Map<String, String> own;
    private final Saver saver;

    Writer(Params model, Map<String, String> own, Saver saver) {
      this.model = model;
      this.own = own;
      this.saver = saver;
    }

    @Override
    public void saveImpl(String path) {
      JValue texts =
          JsonMethods$.MODULE$.fromJsonNode(
              new ObjectMapper().valueToTree(Map.of(OWN, new TreeMap<>(own))));
      DefaultParamsWriter.saveMetadata(model, path, sparkSession(), Option.apply((JObject) texts));
      try {
        saver.save(sparkSession(), path);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  static final class Reader<M extends Params> extends MLReader<M> {
    private final Class<M> type;
    private final Loader<M> loader;

    Reader(Class<M> type, Loader<M> loader) {
      this.type = type;
      this.loader = loader;
    }

    @Override
    public M load(String path) {
      DefaultParamsReader.Metadata metadata =
          DefaultParamsReader.loadMetadata(path, sparkSession(), type.getName());
      try {
        JsonNode own = new ObjectMapper().readTree(metadata.metadataJson()).path(OWN);
        M model =
            loader.load(sparkSession(), path, metadata.uid(), name -> own.required(name).asText());
        metadata.getAndSetParams(model, Option.empty());
        return model;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
