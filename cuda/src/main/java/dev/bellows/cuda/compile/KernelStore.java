package dev.bellows.cuda.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Compiled kernels on disk, which processes share. A file is [SHA-256 of the rest][CUBIN]. One that
 * is damaged, or cannot be read or written, only costs a compilation.
 */
public final class KernelStore {
  private static final Logger LOG = System.getLogger(KernelStore.class.getName());
  private static final int DIGEST_BYTES = 32;
  private static final int MAX_FILES = 4096;
  private static final String SUFFIX = ".kernel";

  private final Path folder;

  public KernelStore(Path folder) {
    this.folder = folder;
  }

  /** The description holds all that the result depends on. */
  byte[] get(String description, Supplier<byte[]> compile) {
    Path file =
        folder.resolve(HexFormat.of().formatHex(digest(description.getBytes(UTF_8))) + SUFFIX);
    Optional<byte[]> stored = read(file);
    if (stored.isPresent()) {
      return stored.get();
    }
    byte[] cubin = compile.get();
    try {
      write(file, cubin);
      prune();
    } catch (IOException | UncheckedIOException e) {
      LOG.log(Level.DEBUG, "Cannot keep a kernel in " + folder, e);
    }
    return cubin;
  }

  private static Optional<byte[]> read(Path file) {
    try (InputStream input = Files.newInputStream(file)) {
      byte[] expected = input.readNBytes(DIGEST_BYTES);
      return Optional.of(input.readAllBytes())
          .filter(cubin -> Arrays.equals(digest(cubin), expected));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private void write(Path file, byte[] cubin) throws IOException {
    Path unfinished = Files.createTempFile(Files.createDirectories(folder), "new", SUFFIX);
    try (OutputStream output = Files.newOutputStream(unfinished)) {
      output.write(digest(cubin));
      output.write(cubin);
    }
    Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Deletes the older half of a full folder. */
  private void prune() throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.list(folder)) {
      files = all.filter(file -> file.toString().endsWith(SUFFIX)).toList();
    }
    if (files.size() > MAX_FILES) {
      Map<Path, FileTime> times = new HashMap<>();
      for (Path file : files) {
        times.put(file, Files.getLastModifiedTime(file));
      }
      for (var old :
          times.entrySet().stream()
              .sorted(Map.Entry.comparingByValue())
              .limit(MAX_FILES / 2)
              .toList()) {
        Files.deleteIfExists(old.getKey());
      }
    }
  }

  private static byte[] digest(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has SHA-256", e);
    }
  }
}
