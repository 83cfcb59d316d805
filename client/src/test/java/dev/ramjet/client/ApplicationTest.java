package dev.ramjet.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.TestNode;
import io.micrometer.common.KeyValue;
import io.micrometer.core.instrument.Timer;
import io.micrometer.observation.Observation;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The examples of docs/client.md as applications: each is compiled for Java 17 against what the
 * client brings, runs in a JVM with no flags, and must print what its comments say and no more.
 */
class ApplicationTest {
  private static final Pattern EXAMPLE = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
  private static final Pattern PRINTS = Pattern.compile("// prints (.*)");
  private static final String SEED_IN_DOCS = "127.0.0.1:3000";
  private static final Path TEST_JDK = Path.of(System.getProperty("java.home"));

  /** It may be as old as 17. */
  private static final Path MAVENS_JDK = Path.of(System.getProperty("maven.java.home"));

  @AutoClose static final TestNode node = new TestNode();

  /** The first is a whole program. The others are statements that use its client and key. */
  private static List<String> examples;

  private static List<String> dependencies;
  @TempDir Path folder;

  @BeforeAll
  static void start() throws IOException {
    node.start();
    String docs = Files.readString(Path.of("../docs/client.md"));
    examples = matches(EXAMPLE, docs.replace(SEED_IN_DOCS, Clients.seed(node.clientAddress())));
    dependencies =
        List.of(Files.readString(Path.of("target/runtime.classpath")).split(File.pathSeparator, 0));
  }

  @Test
  void clientBringsOnlyNettyBcryptAndTheProtocol() {
    assertThat(dependencies)
        .map(path -> path.replace(File.separatorChar, '/'))
        .isNotEmpty()
        .allMatch(path ->
            path.matches(".*/(io/netty/netty-|spring-security-crypto/|(ramjet-)?protocol/).*"))
        .noneMatch(path -> path.matches(".*-native-(?!unix-common).*"));
  }

  @Test
  void firstExampleRunsAsAModule() throws Exception {
    String program = "package app;\n" + examples.get(0);
    String path = pathWith(Stream.of());

    compile(
        "--module-path",
        path,
        write("module-info.java", "module app { requires dev.ramjet.client; }"),
        write("Hello.java", program));

    assertThat(run(TEST_JDK, "--module-path", path, "--module", "app/app.Hello"))
        .isEqualTo(matches(PRINTS, program));
  }

  @Test
  void otherExamplesRunOnTheClassPath() throws Exception {
    String program =
        """
        import dev.ramjet.client.*;
        import io.micrometer.core.instrument.MeterRegistry;
        import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
        import java.time.*;
        import java.util.*;
        import java.util.concurrent.*;
        import java.util.stream.*;

        public class Examples {
          public static void main(String[] args) {
            // It is left open, and must not keep the JVM alive.
            RamjetClient client = RamjetClient.connect("%s");
            Key key = Key.of("test", "users", "ada");
            %s
          }
        }
        """
            .formatted(
                Clients.seed(node.clientAddress()),
                examples.stream()
                    .skip(1)
                    .map(example -> "{ client.delete(key);\n" + example + "}\n")
                    .collect(Collectors.joining()));
    String path = pathWith(Stream.of(Timer.class, KeyValue.class, Observation.class));

    compile("--class-path", path, write("Examples.java", program));

    assertThat(run(MAVENS_JDK, "--class-path", path, "Examples"))
        .isNotEmpty()
        .isEqualTo(matches(PRINTS, program));
  }

  private static List<String> matches(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }

  private String pathWith(Stream<Class<?>> libraries) throws IOException {
    List<String> path = new ArrayList<>(dependencies);
    path.add(Files.createDirectories(classes()).toString());
    Stream.concat(Stream.of(RamjetClient.class), libraries)
        .map(type -> type.getProtectionDomain().getCodeSource().getLocation().toString())
        .forEach(url -> path.add(Path.of(URI.create(url)).toString()));
    return String.join(File.pathSeparator, path);
  }

  private Path classes() {
    return folder.resolve("classes");
  }

  private String write(String name, String source) throws IOException {
    return Files.writeString(folder.resolve(name), source).toString();
  }

  private void compile(String... arguments) {
    var messages = new ByteArrayOutputStream();
    String[] all =
        Stream.concat(
                Stream.of("--release", "17", "-d", classes().toString()), Stream.of(arguments))
            .toArray(String[]::new);
    int status = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, all);
    assertThat(status).as("%s", messages.toString(UTF_8)).isZero();
  }

  /** Returns the lines of its output, warnings included. */
  private List<String> run(Path jdk, String... arguments) throws Exception {
    Path output = folder.resolve("output");
    var builder =
        new ProcessBuilder(
            Stream.concat(Stream.of(jdk.resolve("bin/java").toString()), Stream.of(arguments))
                .toList());
    builder.environment().keySet().removeIf(name -> name.matches(".*JAVA.*_OPTIONS"));
    Process process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      assertThat(process.waitFor(Await.DEADLINE)).as("the JVM exits").isTrue();
      assertThat(process.exitValue()).as("%s", Files.readString(output)).isZero();
      return Files.readAllLines(output);
    } finally {
      process.destroyForcibly();
    }
  }
}
