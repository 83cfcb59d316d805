package dev.ramjet.benchmarks.peers;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.ramjet.benchmarks.peers.report.Sample;
import dev.ramjet.benchmarks.servers.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import org.HdrHistogram.Histogram;
import org.agrona.IoUtil;

/**
 * The limit: fio's random reads on the servers' core, with as many in flight as the cell has calls.
 * Its latencies have a loopback round trip added, percentile by percentile.
 */
final class FioRig implements Rig {
  private static final int BLOCK_BYTES = 4096;
  private static final int FILE_MIB = 640;
  private static final List<String> OPTIONS =
      List.of("--rw=randread", "--bs=" + BLOCK_BYTES, "--direct=1", "--ioengine=io_uring");

  private final Site site;
  private final int fileMib;
  private final String version = Processes.versionOf("fio");
  private final Path folder;

  FioRig(Site site, Scale scale) throws IOException {
    this.site = site;
    fileMib = scale.of(FILE_MIB);
    folder = site.newFolder();
  }

  @Override
  public String settings() {
    return "%s: `%s`, as deep as the cell; its times include a loopback round trip"
        .formatted(version, String.join(" ", OPTIONS));
  }

  @Override
  public List<ProcessHandle> processes() {
    return List.of();
  }

  @Override
  public Contender enter(Traffic traffic, Side.Route route, Meter meter) {
    return (time, _) -> {
      JsonObject job = read(traffic.connections() * traffic.depth(), time);
      JsonObject reads = job.getAsJsonObject("read");
      double perSecond = reads.get("iops").getAsDouble();
      double cores = (job.get("usr_cpu").getAsDouble() + job.get("sys_cpu").getAsDouble()) / 100;
      JsonObject readNanos = reads.getAsJsonObject("lat_ns").getAsJsonObject("percentile");
      Histogram tripNanos =
          Loopback.roundTripNanos(site, traffic.dataset().valueBytes(), time.dividedBy(4));
      DoubleUnaryOperator micros =
          percent ->
              (readNanos.get(String.format(Locale.ROOT, "%f", percent)).getAsDouble()
                      + tripNanos.getValueAtPercentile(percent))
                  / 1e3;
      return new Sample(
          perSecond,
          new Sample.Cost(1e6 * cores / perSecond, BLOCK_BYTES, 0),
          new Sample.Latency(
              micros.applyAsDouble(50), micros.applyAsDouble(99), micros.applyAsDouble(99.9)),
          0,
          0,
          0);
    };
  }

  /** The first run writes the file. */
  private JsonObject read(int depth, Duration time) throws IOException {
    Path output = folder.resolve("output.json");
    List<String> command = new ArrayList<>(List.of("fio", "--name=limit", "--time_based"));
    command.addAll(OPTIONS);
    Collections.addAll(
        command,
        "--directory=" + folder.toString().replace(":", "\\:"),
        "--size=" + fileMib + "m",
        "--iodepth=" + depth,
        "--runtime=" + Math.max(1, time.toMillis()) + "ms",
        "--randrepeat=0",
        "--lat_percentiles=1",
        "--output-format=json",
        "--output=" + output);
    Processes.run(site.pinned(command));
    JsonObject all = JsonParser.parseString(Files.readString(output)).getAsJsonObject();
    return all.getAsJsonArray("jobs").get(0).getAsJsonObject();
  }

  @Override
  public void close() {
    IoUtil.delete(folder.toFile(), false);
  }
}
