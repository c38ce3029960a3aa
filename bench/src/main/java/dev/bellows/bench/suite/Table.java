package dev.bellows.bench.suite;

import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One of a suite's tables, and how Spark writes it, with its defaults, to a place. */
record Table(String name, Writing writing) {
  interface Writing {
    DataFrameWriter<Row> of(SparkSession spark, double scale);
  }
}
