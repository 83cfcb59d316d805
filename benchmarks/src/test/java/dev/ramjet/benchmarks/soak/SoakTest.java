package dev.ramjet.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ramjet.benchmarks.soak.Version.Fate;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The soak's checks pass what is right, and each can fail. */
class SoakTest {
  private static final int KEYS = 1000;

  private int nowSeconds;
  private final Expected expected = new Expected(KEYS, () -> nowSeconds);

  @Test
  void aReadMustShowTheLastVersionWhole() {
    int key = keyWith(Fate.LASTS, Fate.LASTS);
    byte[] stale = write(key).value();
    byte[] value = write(key).value();
    byte[] torn = value.clone();
    torn[499] ^= 1;

    expected.onFound(key, value, 2, 0);
    isWrong(() -> expected.onFound(key, stale, 2, 0), "has version 1, not 2");
    isWrong(() -> expected.onFound(key, torn, 2, 0), "never given");
    isWrong(() -> expected.onFound(key, new Version(key + 1, 2).value(), 2, 0), "never given");
    isWrong(() -> expected.onFound(key, value, 3, 0), "has generation 3, not 2");
    isWrong(() -> expected.onAbsent(key), "has lost version 2");
  }

  @Test
  void aRecordLastsForItsTtlAndNoLonger() {
    Version version = write(keyWith(Fate.EXPIRES));
    int key = version.key();
    int late = version.ttlSeconds() + Expected.EXPIRY_SLACK_SECONDS;

    isWrong(() -> expected.onAbsent(key), "has lost");
    isWrong(() -> expected.onFound(key, version.value(), 1, late), "is back");
    nowSeconds = version.ttlSeconds();
    expected.onFound(key, version.value(), 1, nowSeconds);
    expected.onAbsent(key);
    isWrong(() -> expected.onFound(key, version.value(), 1, nowSeconds), "is back");
  }

  @Test
  void aDeletedRecordStaysAway() {
    int key = keyWith(Fate.LASTS, Fate.DELETES);
    byte[] value = write(key).value();
    write(key);

    expected.onAbsent(key);
    isWrong(() -> expected.onFound(key, value, 1, 0), "has version 1");
    isWrong(() -> scan().onRecord(key, value), "has version 1 in a scan");
  }

  @Test
  void aScanShowsOnceWhatWasThereThroughout() {
    int key = keyWith(Fate.LASTS, Fate.LASTS, Fate.DELETES);
    byte[] first = write(key).value();
    List<Expected.ScanCheck> scans = List.of(scan(), scan(), scan());
    isWrong(() -> scan().onRecord(key, new Version(key, 2).value()), "has version 2 in a scan");
    byte[] second = write(key).value();

    scans.get(0).onRecord(key, first);
    scans.get(0).onEnd();
    scans.get(1).onRecord(key, second);
    isWrong(() -> scans.get(1).onRecord(key, second), "came twice");
    isWrong(scans.get(2)::onEnd, "is missing");
    expected.beginWrite(key);
    scans.get(2).onEnd();
  }

  @Test
  void theJudgePassesASteadyNodeWhateverItDidWhileSettling() {
    assertThat(misses(at -> sample(at < 5 ? 100 : at == 9 ? 860 : 1000, 300, 40, 0.75, at)))
        .isEmpty();
  }

  @Test
  void theJudgeNamesEachMiss() {
    assertThat(misses(at -> sample(at == 5 ? 840 : 1000, 300, 40, 0.75, at)))
        .containsExactly(
            "the slowest sample is 16.0% below the median of 1,000 ops/s (at most 15%)");
    assertThat(misses(at -> sample(1000, 300 + at, 40 + at, 0.75 - at / 1e3, at / 3)))
        .containsExactly(
            "resident memory rose 12.8% above 305 MiB (at most 5%)",
            "descriptors rose 39 above 45 (at most 4)",
            "the device was 70.6% to 74.5% full (75% ± 3)",
            "13 of 39 scans ended (at least half)");
    assertThat(Judge.of(List.of())).isNotEmpty().noneMatch(Judge.Finding::holds);
  }

  private static Sample sample(int rate, int residentMib, int files, double fill, int scans) {
    return new Sample(0, rate, 1, residentMib, files, fill, scans, 1, 0);
  }

  private static List<String> misses(IntFunction<Sample> minute) {
    return Judge.of(IntStream.range(0, 45).mapToObj(minute).toList()).stream()
        .filter(finding -> !finding.holds())
        .map(Judge.Finding::text)
        .toList();
  }

  /** A key whose first versions have these fates. */
  private static int keyWith(Fate... fates) {
    return IntStream.range(0, KEYS)
        .filter(key ->
            IntStream.range(0, fates.length)
                .allMatch(i -> new Version(key, i + 1).fate() == fates[i]))
        .findFirst()
        .orElseThrow();
  }

  private Version write(int key) {
    Version version = expected.beginWrite(key);
    expected.onWritten(version, version.number(), nowSeconds);
    return version;
  }

  private Expected.ScanCheck scan() {
    return expected.beginScan(_ -> true);
  }

  private static void isWrong(Runnable check, String text) {
    assertThatThrownBy(check::run)
        .isInstanceOf(WrongAnswerException.class)
        .hasMessageContaining(text);
  }
}
