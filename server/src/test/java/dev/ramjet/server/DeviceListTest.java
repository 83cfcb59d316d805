package dev.ramjet.server;

import static dev.ramjet.server.testing.Records.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ramjet.server.testing.IndexSetup;
import dev.ramjet.server.testing.Records;
import dev.ramjet.server.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which files and block devices a namespace accepts as its own. */
class DeviceListTest {
  @AutoClose final TestNode node = new TestNode();

  private final Records records = new Records(node);

  @Test
  void filesMayChangePlacesButNoneMayBeMissingRepeatedOrForeign() throws IOException {
    node.start(devices("test", "a.dat", "b.dat") + devices("other", "other.dat"));
    records.put(keys("s", 5000), 4000);
    node.stop();
    Files.createSymbolicLink(node.dataDir().resolve("link.dat"), Path.of("a.dat"));
    Files.createLink(node.dataDir().resolve("hard.dat"), node.dataDir().resolve("b.dat"));
    Files.writeString(node.dataDir().resolve("letter.txt"), "Dear reader, ".repeat(1000));
    Map<Path, Long> before = node.checksums();

    assertRefused("a.dat was written together with a device that is missing", "a.dat");
    assertRefused("b.dat was written together with a device that is missing", "b.dat");
    assertRefused("nothing is in " + node.dataDir().resolve("typo.dat"), "a.dat", "typo.dat");
    assertRefused("link.dat: it is the same file as", "a.dat", "b.dat", "link.dat");
    assertRefused("hard.dat: it is the same file as", "a.dat", "b.dat", "hard.dat");
    assertRefused("other.dat belongs to namespace other", "a.dat", "b.dat", "other.dat");
    assertRefused("letter.txt holds data that is not Ramjet's", "a.dat", "b.dat", "letter.txt");
    assertThat(node.checksums()).isEqualTo(before);

    node.start(devices("test", "b.dat", "a.dat"));
    records.verify();
  }

  @Test
  void aRefusalOfOneNamespaceLeavesTheFilesOfTheOthersAsTheyWere() throws IOException {
    node.use(IndexSetup.FLASH); // Its start writes index files too.
    node.start(devices("test", "a.dat") + devices("last", "b.dat", "c.dat"));
    records.put(keys("s", 3000), 100);
    node.kill(); // So that a start has segments to close.
    Files.writeString(node.dataDir().resolve("letter.txt"), "Dear reader, ".repeat(1000));
    Map<Path, Long> before = node.checksums();
    String others = devices("test", "a.dat") + devices("new", "new.dat");

    for (String last :
        List.of(
            devices("last", "b.dat"),
            devices("last", "b.dat", "c.dat", "letter.txt"),
            devices("last", "b.dat", "c.dat", "letter.txt/d.dat"),
            devices("renamed", "b.dat", "c.dat"))) {
      assertThatThrownBy(() -> node.start(others + last))
          .hasMessageMatching("namespace (last|renamed): .*");
      assertThat(node.checksums()).as(last).isEqualTo(before);
    }

    node.start(others);
    records.verify();
  }

  @Test
  void aNewFileAddsRoom() {
    node.start(devices("test", "a.dat"));
    assertThat(records.tryPut(keys("s", 4000), 4000)).isNotEmpty();
    node.stop();

    node.start(devices("test", "a.dat", "b.dat"));

    records.put(keys("s", 4000), 4000);
    records.verify();
  }

  @Test
  void aRawBlockDeviceKeepsRecords(@TempDir Path folder) throws Exception {
    boolean mayAttach = Files.isWritable(Path.of("/dev/loop-control"));
    assumeTrue(mayAttach || System.getenv("CI") != null, "a loop device needs root");
    Path image = Files.write(folder.resolve("image"), new byte[32 << 20]);
    String device = losetup("--find", "--show", image.toString());
    try {
      node.start("[namespace.test]\ncache = '0'\ndevices = [{ path = '" + device + "' }]");
      records.put(keys("s", 3000), 1000);
      records.churn(32 << 20);
      node.killAndRestart();

      records.verify();
      assertThat(node.figure("data_total_bytes")).isBetween(31L << 20, 32L << 20);
      assertThat(node.log()).anyMatch(line -> line.contains(device + ", with direct I/O"));
    } finally {
      node.stop();
      losetup("--detach", device);
    }
  }

  private static String losetup(String... arguments) throws Exception {
    List<String> command = Stream.concat(Stream.of("losetup"), Stream.of(arguments)).toList();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private void assertRefused(String problem, String... files) {
    assertThatThrownBy(() -> node.start(devices("test", files)))
        .hasCauseInstanceOf(StartupException.class)
        .hasMessageContaining(problem);
  }

  private static String devices(String namespace, String... files) {
    return Stream.of(files)
        .map("{ path = '%s', size = '16MiB' }"::formatted)
        .collect(Collectors.joining(", ", "[namespace." + namespace + "]\ndevices = [", "]\n"));
  }

  @Test
  void aDiskThatIsNotMountedIsNotTakenForANewNamespace() throws IOException {
    Path device = node.dataDir().resolveSibling("disk.dat");
    node.start("[namespace.test]\ndevices = [{ path = '" + device + "' }]");
    node.stop();
    Files.delete(device);

    assertThatThrownBy(node::start)
        .hasMessageContainingAll("nothing is in " + device, "test.devices to start empty");
    Files.delete(node.dataDir().resolve("test.devices"));
    node.start();
    assertThat(node.figure("objects")).isZero();
  }
}
