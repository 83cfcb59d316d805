package dev.ramjet.server.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadConfigTest {
  private static final Machine MACHINE = new Machine(4096 * Sizes.MIB, 2);

  @TempDir Path folder;

  @Test
  void aMisspeltKeyGetsTheNearestName() throws IOException {
    assertThat(refusalOf("[node]\nlisen = '127.0.0.1:3000'"))
        .isEqualTo("node.toml:2: node.lisen: unknown key; did you mean listen?");
  }

  @Test
  void aKeyInTheWrongTableIsToldWhereItBelongs() throws IOException {
    assertThat(refusalOf("[node]\ncache = '1GiB'"))
        .isEqualTo("node.toml:2: node.cache: this key belongs in [namespace.NAME], not in [node]");
  }

  @Test
  void aBadSizeIsFoundOnItsOwnLine() throws IOException {
    String toml =
        """
        [namespace.test]
        devices = [
          { path = "a.dat", size = "4GiB" },
          { path = "b.dat", size = "4 gigs" },
        ]
        """;

    assertThat(refusalOf(toml))
        .startsWith("node.toml:4: namespace.test.devices.size = \"4 gigs\": expected a size such")
        .hasLineCount(1);
  }

  @Test
  void aRepeatedNamespaceNamesBothLines() throws IOException {
    assertThat(refusalOf("[namespace.a]\n[namespace.b]\n[namespace.a]"))
        .startsWith("node.toml:3: [namespace.a]: ")
        .contains("line 1");
  }

  @Test
  void aPortUsedTwiceNamesBothKeys() throws IOException {
    assertThat(refusalOf("[node]\nlisten = '127.0.0.1:4000'\nhttp = '127.0.0.1:4000'"))
        .startsWith("node.toml:3: node.http = \"127.0.0.1:4000\": port 4000 is also used by listen")
        .hasLineCount(1);
  }

  @Test
  void aWildcardClashesWithEveryAddressOnItsPort() throws IOException {
    assertThat(refusalOf("[node]\ntrusted-network = true\nhttp = '0.0.0.0:3000'"))
        .contains("port 3000 is also used by listen");
  }

  @Test
  void anAerospikeFileIsRecognised() throws IOException {
    String conf =
        """
        # Aerospike database configuration file.
        service {
            proto-fd-max 15000
        }
        namespace test {
            replication-factor 2
        }
        """;

    assertThat(refusalOf(conf))
        .startsWith("node.toml:2: this is Aerospike's config format")
        .hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          node        | data_dir = 'x'                  | did you mean data-dir?
          node        | colour = 'red'                  | [node] takes id, listen,
          node        | id = 'a,b'                      | letters, digits
          node        | id = 'abcdefghijklmnopqrst'     | 1 to 19
          node        | threads = 0                     | from 1 to 128
          node        | threads = 129                   | from 1 to 128
          node        | threads = '2'                   | without quotes
          node        | rack = -1                       | from 0 to
          node        | trusted-network = 'yes'         | true or false
          node        | listen = 3000                   | a host and a port
          node        | listen = '127.0.0.1:65536'      | up to 65535
          node        | listen = '127.0.0.1:65533'      | http would default to port 65536
          node        | listen = '0.0.0.0:3000'         | trusted-network = true
          node        | http = '192.0.2.1:8080'         | trusted-network = true
          node        | jmx = '192.0.2.1:3004'          | trusted-network = true
          node        | jmx = '127.0.0.1:3003'          | also used by http by default
          node        | http = '127.0.0.1:3001'         | also used by fabric by default
          node        | advertise = '0.0.0.0:3000'      | nobody can dial
          node        | advertise = 'db1:0'             | nobody can dial
          node        | advertise = 'a;b:3000'          | a host and a port
          node        | data-dir = ''                   | a path
          node        | data-dir = '~/data'             | only a shell expands
          cluster     | name = 'a;b'                    | letters, digits
          cluster     | seeds = ['a:3002', 'a:3002']    | listed twice
          cluster     | seeds = '127.0.0.1:3002'        | a list
          namespace   | cache = '1GiB'                  | [namespace.NAME]
          namespace.a | replication-factor = 0          | from 1 to
          namespace.a | replication-factor = 2          | list seeds
          namespace.a | min-copies = 2                  | 1
          node        | witness = true                  | needs seeds
          namespace.a | index = 'ssd'                   | flash
          namespace.a | compression = 'gzip'            | zstd
          namespace.a | when-full = 'drop'              | "evict"
          namespace.a | consistency = 'eventual'        | "strong" or "available"
          namespace.a | cache = 256                     | without a unit counts bytes
          namespace.a | cache = 1GiB                    | not valid TOML
          namespace.a | index-memory = '0'              | at least 64KiB
          namespace.a | index-memory = '5GiB'           | only 4096MiB
          namespace.a | default-ttl = '11y'             | ten years
          namespace.a | devices = ['a.dat']             | a list such as [{ path
          namespace.a | devices = [{ size = '1G' }]     | devices.path: missing
          namespace.a | devices = [{ path = 'a', sise = '1G' }]  | did you mean size?
          namespace.a | devices = [{ path = 'a', size = '15M' }] | at least 16MiB
          namespace.a | devices = [{ path = '/dev/no-such-disk' }] | no such device
          namespace.a | devices = [{ path = 'a', size = '1G' }, { path = 'b' }] | needs a size
          """)
  void aBadSettingGivesItsLineItsKeyAndTheCure(String table, String setting, String cure)
      throws IOException {
    String key = setting.substring(0, setting.indexOf(' '));

    assertThat(refusalOf("[" + table + "]\n" + setting))
        .startsWith("node.toml:2: ")
        .contains(key, cure)
        .hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [namespaces.a]                               | did you mean namespace?
          [[namespace]]                                | starts with the line [namespace.NAME]
          [namespace."../a"]                           | letters, digits
          [namespace.abcdefghijklmnopqrstuvwxyz012345] | 1 to 31
          threads = 2                                  | belongs in [node]
          """)
  void aBadTableGivesItsLineAndTheCure(String line, String cure) throws IOException {
    assertThat(refusalOf("\n" + line)).startsWith("node.toml:2: ").contains(cure).hasLineCount(1);
  }

  @Test
  void namespacesMustDifferByMoreThanCase() throws IOException {
    assertThat(refusalOf("[namespace.users]\n[namespace.Users]"))
        .startsWith("node.toml:2: namespace.Users: differs from namespace users only by case");
  }

  @Test
  void theThirtyThirdNamespaceIsRefused() throws IOException {
    String toml =
        IntStream.range(0, 40).mapToObj("[namespace.n%d]\n"::formatted).collect(joining());

    assertThat(refusalOf(toml))
        .isEqualTo("node.toml:33: namespace.n32: a node holds at most 32 namespaces");
  }

  @Test
  void aPathCannotServeTwoNamespaces() throws IOException {
    assertThat(refusalOf("[namespace.a]\n[namespace.b]\ndevices = [{ path = 'x/../a.dat' }]"))
        .startsWith("node.toml:3: ")
        .contains("data/a.dat is already a device of namespace a");
  }

  @Test
  void memoryLimitsMustFitTogether() throws IOException {
    assertThat(refusalOf("[namespace.a]\ncache = '3G'\n[namespace.b]\ncache = '2G'"))
        .startsWith("node.toml:4: ")
        .contains("only 4096MiB of memory, and other limits take 3GiB");
  }

  @Test
  void allProblemsComeAtOnceInTheFilesOrder() throws IOException {
    assertThat(refusalOf("[namespace.a]\ncache = 'big'\n[node]\nthreads = 0\nrak = 1").lines())
        .map(line -> line.substring(0, line.indexOf(' ')))
        .containsExactly("node.toml:2:", "node.toml:4:", "node.toml:5:");
  }

  @Test
  void controlCharactersAreShownEscaped() throws IOException {
    assertThat(refusalOf("node.id = \"a\\nb\\u001b\"")).contains("a\\nb\\u001b").hasLineCount(1);
  }

  @Test
  void aFileThatCannotBeReadSaysWhy() throws IOException {
    Path file = folder.resolve("node.toml");
    assertThat(refusalOf(file)).isEqualTo("node.toml: no such file");

    Files.writeString(file, "[node]", UTF_16);
    assertThat(refusalOf(file)).isEqualTo("node.toml: not UTF-8 text; save it as UTF-8");

    assertThat(refusalOf(folder)).contains("cannot be read");
  }

  private String refusalOf(String toml) throws IOException {
    return refusalOf(Files.writeString(folder.resolve("node.toml"), toml));
  }

  private String refusalOf(Path file) {
    return assertThrows(ConfigException.class, () -> ConfigLoader.load(file, MACHINE))
        .getMessage()
        .replace(folder + "/", "");
  }
}
