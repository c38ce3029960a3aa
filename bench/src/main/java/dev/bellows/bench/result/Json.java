package dev.bellows.bench.result;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;

/** Records as single lines of ASCII, which survive any pipe and any locale. */
public final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  private Json() {}

  public static String write(Record value) throws IOException {
    return MAPPER.writeValueAsString(value);
  }

  public static <T extends Record> T read(String line, Class<T> type) throws IOException {
    return MAPPER.readValue(line, type);
  }
}
