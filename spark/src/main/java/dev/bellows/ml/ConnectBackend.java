package dev.bellows.ml;

import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.connect.plugin.MLBackendPlugin;

/** Has Spark Connect's server fit with our twins of MLlib's estimators. */
public final class ConnectBackend implements MLBackendPlugin {
  @Override
  public Optional<String> transform(String name) {
    return Stream.of(
            ALS.class, KMeans.class, LinearRegression.class, LogisticRegression.class, PCA.class)
        .filter(twin -> twin.getSuperclass().getName().equals(name))
        .map(Class::getName)
        .findFirst();
  }
}
