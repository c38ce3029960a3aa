package dev.bellows.cli;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.bellows.Build;
import dev.bellows.bench.TextTable;
import dev.bellows.spark.gpu.GpuReport;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.spark.package$;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reports on this host. Bellows needs no GPU, so only a Java or Spark that it cannot use fails. */
@Command(
    name = "doctor",
    description = "Check Java, Spark and the GPU, and say how to fix what is missing.")
final class DoctorCommand implements Callable<Integer> {
  @Option(
      names = "--calibrate",
      description = "Print only a line for bellows-gpus.conf, measured on this card.")
  boolean calibrate;

  @Override
  public Integer call() throws IOException {
    if (calibrate) {
      System.out.println(GpuReport.thresholdLine());
      return 0;
    }
    String spark = package$.MODULE$.SPARK_VERSION();
    TextTable report = new TextTable(column -> false);
    report.add(List.of("Bellows", Build.describe()));
    report.add(List.of("Java", Runtime.version() + ", " + System.getProperty("java.home")));
    report.add(
        List.of(
            "Spark",
            spark
                + (Build.supports(spark) ? "" : ". This jar needs Spark " + Build.sparkRelease())));
    report.add(List.of("SIMD", simd()));
    GpuReport.findings()
        .forEach(finding -> report.add(List.of(finding.getKey(), finding.getValue())));
    report.print(System.out);
    return Build.supports(spark) ? 0 : 1;
  }

  /** The CPU's kernels are loops that HotSpot's optimising compiler vectorises. */
  private static String simd() {
    try {
      HotSpotDiagnosticMXBean options =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      return Boolean.parseBoolean(options.getVMOption("UseSuperWord").getValue())
          ? Byte.SIZE * Integer.parseInt(options.getVMOption("MaxVectorSize").getValue())
              + "-bit vectors"
          : "off. Start Java without -XX:-UseSuperWord";
    } catch (IllegalArgumentException noSuchOption) {
      return "unknown, as this Java has no HotSpot optimising compiler. OpenJDK has one";
    }
  }
}
