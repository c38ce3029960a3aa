package dev.bellows.cli.pack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Copies libraries without the classes and resources that a kit has no use for. */
final class JarTrimmer {
  /** Larger data, a fault or a new test may reach any class of these jars. */
  private static final Pattern KEPT_WHOLE =
      Pattern.compile(
          "(spark-|scala-library|parquet-(column|common|encoding|hadoop)|janino|commons-compiler"
              + "|log4j-(api|core)|netty-(buffer|common|transport-\\d)|kryo|RoaringBitmap|lz4|snappy"
              + "|zstd|junit-|opentest4j|assertj|asm-|picocli).*");

  /** The exceptions: libraries shaded into those, and the parts of Spark that are not batch SQL. */
  private static final Pattern NEVER_WHOLE =
      Pattern.compile(
          "(shaded|org/sparkproject)/.*|org/apache/spark/(.*/)?"
              + "(deploy|ui|protobuf|streaming|python|r|jdbc|orc|avro|xml|arrow|command"
              + "|ml|mllib|graphx)/.*");

  private static final Pattern NATIVE_CODE = Pattern.compile(".*\\.(so|dll|dylib|jnilib|a)");
  private static final Pattern USED_NATIVE_CODE =
      Pattern.compile("(?i)(.*/)?linux/(amd64|x86_64)/lib(lz4|snappy|zstd).*|.*epoll_x86_64.so");

  /** What trimming would falsify, build records, web pages, and the bulk of ICU's locales. */
  private static final Pattern UNUSED_RESOURCE =
      Pattern.compile(
          "META-INF/(INDEX.LIST|maven/.*|.*\\.(SF|RSA|DSA))|(webapps|assets|.*/ui/static)/.*"
              + "|.*/icudata/(brkitr|curr|lang|rbnf|region|translit|unit|zone)/.*"
              + "|.*/icudata/(unames.icu|coll/(ja|ko|zh).res|(?!en)[a-z]{2,3}(_[A-Z]\\w*)?.res)");

  private static final Pattern CLASS_FILE =
      Pattern.compile("(?:META-INF/versions/\\d+/)?(.*)\\.class");

  /** Finds the names in a class's constants, and those inside descriptors. */
  private static final Pattern CLASS_NAME = Pattern.compile("[a-z]\\w*+(?:/[\\w$]++)++");

  private final List<Path> jars;
  private final Set<String> kept;

  /** Keeps these classes, and those that they reach in so many references. */
  JarTrimmer(List<Path> jars, Set<String> classes, int references) throws IOException {
    this.jars = jars;
    kept = new HashSet<>(classes);
    Set<String> newest = classes;
    for (int step = 0; step < references; step++) {
      newest = namedBy(newest);
      newest.removeAll(kept);
      kept.addAll(newest);
    }
  }

  static List<String> namesIn(byte[] classFile) {
    return CLASS_NAME
        .matcher(new String(classFile, ISO_8859_1))
        .results()
        .map(name -> name.group())
        .toList();
  }

  /** The copy is not compressed, as xz does far better on whole archives than zip on each file. */
  void copy(Path jar, Path target) throws IOException {
    boolean whole = KEPT_WHOLE.matcher(jar.getFileName().toString()).matches();
    try (ZipFile source = new ZipFile(jar.toFile());
        ZipOutputStream copy =
            new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(target)))) {
      for (ZipEntry entry : Collections.list(source.entries())) {
        if (!entry.isDirectory() && isKept(entry.getName(), whole)) {
          copy.putNextEntry(stored(entry));
          copy.write(read(source, entry));
        }
      }
    }
  }

  private boolean isKept(String file, boolean wholeJar) {
    var classFile = CLASS_FILE.matcher(file);
    if (classFile.matches()) {
      return kept.contains(classFile.group(1))
          || (wholeJar && !NEVER_WHOLE.matcher(file).matches());
    } else if (NATIVE_CODE.matcher(file).matches()) {
      return USED_NATIVE_CODE.matcher(file).matches();
    }
    return !UNUSED_RESOURCE.matcher(file).matches();
  }

  private Set<String> namedBy(Set<String> classes) throws IOException {
    Set<String> names = new HashSet<>();
    for (Path jar : jars) {
      try (ZipFile source = new ZipFile(jar.toFile())) {
        for (ZipEntry entry : Collections.list(source.entries())) {
          var classFile = CLASS_FILE.matcher(entry.getName());
          if (classFile.matches() && classes.contains(classFile.group(1))) {
            names.addAll(namesIn(read(source, entry)));
          }
        }
      }
    }
    return names;
  }

  private static ZipEntry stored(ZipEntry original) {
    ZipEntry entry = new ZipEntry(original.getName());
    entry.setMethod(ZipEntry.STORED);
    entry.setSize(original.getSize());
    entry.setCrc(original.getCrc());
    return entry;
  }

  private static byte[] read(ZipFile jar, ZipEntry entry) throws IOException {
    try (InputStream content = jar.getInputStream(entry)) {
      return content.readAllBytes();
    }
  }
}
