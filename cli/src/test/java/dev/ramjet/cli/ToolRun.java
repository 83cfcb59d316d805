package dev.ramjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.server.testing.NodeFixture;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** One run of a command inside the test's process. */
record ToolRun(int status, String out, String err) {
  static ToolRun of(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Ramjet.commandLine(args)
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(args);
    return new ToolRun(status, out.toString(), err.toString());
  }

  /** The words of the line are split at spaces, and any further ones are taken whole. */
  static ToolRun on(NodeFixture node, String line, Object... more) {
    return of(
        Stream.of(
                Stream.of(line.split(" ", -1)),
                Stream.of(more).map(Object::toString),
                Stream.of("--host=" + addressOf(node)))
            .flatMap(words -> words)
            .toArray(String[]::new));
  }

  static String addressOf(NodeFixture node) {
    return NodeFixture.HOST + ":" + node.clientAddress().getPort();
  }

  /** Its output, once it is known to have ended so. */
  String expect(int wanted) {
    assertThat(status).as("%s", this).isEqualTo(wanted);
    return out + err;
  }

  String succeeded() {
    expect(0);
    return out;
  }
}
