package dev.bellows.spark.learn.trees;

import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.model.ForestJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** A forest as one file of XGBoost's JSON, on any of Hadoop's file systems. */
public record ModelFiles(Configuration configuration) {
  public static ModelFiles of(SparkSession spark) {
    return new ModelFiles(spark.sessionState().newHadoopConf());
  }

  public Forest read(Path file) throws IOException {
    return ForestJson.read(bytesOf(file));
  }

  public byte[] bytesOf(Path file) throws IOException {
    try (InputStream input = systemOf(file).open(file)) {
      return input.readAllBytes();
    }
  }

  /** A reader never sees a part of the file. */
  public void write(Path file, Forest forest) throws IOException {
    FileSystem system = systemOf(file);
    Path draft = new Path(file.getParent(), "_" + UUID.randomUUID());
    if (system.exists(file) && system.getFileStatus(file).isDirectory()) {
      throw new IOException(file + " is a folder");
    }
    try {
      try (OutputStream output = system.create(draft)) {
        output.write(ForestJson.write(forest));
      }
      if (!system.rename(draft, file)
          && !(system.delete(file, false) && system.rename(draft, file))) {
        throw new IOException("Cannot write " + file);
      }
    } finally {
      system.delete(draft, false);
    }
  }

  /** Other programs replace these files, and would leave Hadoop's hidden checksum behind. */
  private FileSystem systemOf(Path file) throws IOException {
    FileSystem system = file.getFileSystem(configuration);
    return system instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : system;
  }
}
