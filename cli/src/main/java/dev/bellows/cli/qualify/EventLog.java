package dev.bellows.cli.qualify;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.deploy.history.EventLogFileReader;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** One application's events, in one file or several. */
public record EventLog(FileSystem system, EventLogFileReader reader) {
  /** A plan may be very deep, and its text very long. */
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxNestingDepth(Integer.MAX_VALUE)
                      .maxStringLength(Integer.MAX_VALUE)
                      .build())
              .build());

  /** The log at a path, or else those in it. */
  public static List<EventLog> at(Path path) throws IOException {
    FileSystem system = path.getFileSystem(new Configuration());
    FileStatus status = system.getFileStatus(path);
    FileStatus[] candidates =
        EventLogFileReader.apply(system, status).isDefined()
            ? new FileStatus[] {status}
            : system.listStatus(path);
    List<EventLog> logs =
        Arrays.stream(candidates)
            .map(one -> EventLogFileReader.apply(system, one))
            .filter(Option::isDefined)
            .map(reader -> new EventLog(system, reader.get()))
            .toList();
    if (logs.isEmpty()) {
      throw new IOException(path + " holds no event log.");
    }
    return logs;
  }

  public String name() {
    return reader.rootPath().getName().replaceAll("^eventlog_v2_|\\..*", "");
  }

  /** The log of a running application may end in mid-event. */
  public void forEach(Consumer<JsonNode> action) throws IOException {
    for (FileStatus file : CollectionConverters.asJava(reader.listEventLogFiles())) {
      try (InputStream input = EventLogFileReader.openEventLog(file.getPath(), system);
          MappingIterator<JsonNode> events = JSON.readerFor(JsonNode.class).readValues(input)) {
        while (events.hasNextValue()) {
          action.accept(events.nextValue());
        }
      } catch (IOException | IllegalArgumentException e) {
        if (reader.completed()) {
          throw new IOException(
              file.getPath() + " is not a whole event log of Spark's: " + e.getMessage());
        }
      }
    }
  }
}
