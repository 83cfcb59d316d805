package dev.ramjet.benchmarks.soak;

import java.util.Locale;

/**
 * One stretch of the soak, as a rule a minute.
 *
 * @param perSecond operations, where a read and the write that follows it are one
 * @param nodeCpuShare of one core
 * @param stolenShare of all cores' time, which a hypervisor gave to others
 */
record Sample(
    double endMinutes,
    double perSecond,
    double p99Millis,
    double residentMib,
    long descriptors,
    double deviceShare,
    int scansDone,
    double nodeCpuShare,
    double stolenShare) {
  static final String HEADING =
      "minute    ops/s  p99 ms  RSS MiB  files  device  scans  node CPU  µs/op  stolen";

  String row() {
    return String.format(
        Locale.ROOT,
        "%6.1f %,8.0f %7.1f %8.1f %6d %6.1f%% %6d %8.0f%% %6.1f %6.1f%%",
        endMinutes,
        perSecond,
        p99Millis,
        residentMib,
        descriptors,
        100 * deviceShare,
        scansDone,
        100 * nodeCpuShare,
        1e6 * nodeCpuShare / perSecond,
        100 * stolenShare);
  }
}
