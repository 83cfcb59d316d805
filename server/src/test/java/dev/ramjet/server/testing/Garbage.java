package dev.ramjet.server.testing;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** For the tests that need a collection, since {@link System#gc} does nothing in their JVM. */
public final class Garbage {
  private Garbage() {}

  public static void collect() {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcRun", null, null);
    } catch (JMException e) {
      throw new IllegalStateException(e);
    }
  }
}
