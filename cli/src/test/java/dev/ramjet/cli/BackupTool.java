package dev.ramjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.cli.archive.Archive;
import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.server.testing.NodeFixture;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs {@code backup} and {@code restore} on one folder, in the test's process. */
record BackupTool(Path folder) {
  /** How a command ended. */
  record Ran(int status, String output) {
    String succeeds() {
      assertThat(status).as(output).isEqualTo(ExitStatus.OK);
      return output;
    }

    void failsWith(String... words) {
      assertThat(output).contains(words);
      assertThat(status).as(output).isEqualTo(ExitStatus.FAILED);
    }
  }

  Ran backup(NodeFixture node, String... options) {
    return backup(node.clientAddress().getPort(), options);
  }

  /** With the longest pause, since a busy machine may need it. */
  Ran backup(int port, String... options) {
    return run("backup", port, Stream.concat(Stream.of("--max-pause=2s"), Stream.of(options)));
  }

  Ran restore(NodeFixture node, String... options) {
    return restore(node.clientAddress().getPort(), options);
  }

  Ran restore(int port, String... options) {
    return run("restore", port, Stream.of(options));
  }

  private Ran run(String command, int port, Stream<String> options) {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output, true);
    Stream<String> start = Stream.of(command, folder.toString(), "--host=127.0.0.1:" + port);
    int status =
        Ramjet.commandLine(command)
            .setOut(writer)
            .setErr(writer)
            .execute(Stream.concat(start, options).toArray(String[]::new));
    return new Ran(status, output.toString());
  }

  /** The files of one backup, in order of name: its blocks, and then its manifest. */
  List<Path> filesOf(int backup) throws IOException {
    try (Stream<Path> files = Files.list(new Archive(folder).folderOf(backup))) {
      return files.sorted().toList();
    }
  }

  long bytesOf(int backup) throws IOException {
    return filesOf(backup).stream().mapToLong(file -> file.toFile().length()).sum();
  }
}
