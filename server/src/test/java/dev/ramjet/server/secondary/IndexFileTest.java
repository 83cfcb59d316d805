package dev.ramjet.server.secondary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.protocol.ValueType;
import dev.ramjet.server.record.ValueFinder;
import dev.ramjet.storage.format.Digest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexFileTest {
  @TempDir Path folder;

  private static byte[] stringKey(String text) {
    return ("\3" + text).getBytes(UTF_8);
  }

  @Test
  void entriesHaveTheirStoredForm() {
    Digest key = new Digest().set(1, 2, 3);
    String digest = "00000003" + "0000000000000002" + "0000000000000001";

    assertThat(Entry.ofDamaged(key)).asHexString().isEqualTo("00" + digest);
    assertThat(Entry.ofValue(-1, key, -2))
        .asHexString()
        .isEqualTo("017FFFFFFFFFFFFFFF" + digest + "FFFFFFFFFFFFFFFE");
    assertThat(Entry.ofKey(stringKey("a\0"), key))
        .asHexString()
        .isEqualTo("02036100FF0000" + digest);
    assertThat(ValueFinder.numberOf(ValueType.STRING, "hello".getBytes(UTF_8)))
        .isEqualTo(0xcbd8a7b341bd9b02L);
  }

  /** Many keys are longer than LMDB takes, and share all that it would keep of them. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void keysOfAnyLengthAreFoundInOrder(long seed) throws IOException {
    Random random = new Random(seed);
    Supplier<String> anyKey =
        () ->
            "ab".charAt(random.nextInt(2))
                + "k".repeat(List.of(0, 450, 455, 476, 900).get(random.nextInt(5)))
                + random
                    .ints(random.nextInt(5), 0, 3)
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining());
    TreeMap<String, byte[]> twin = new TreeMap<>();

    try (IndexFile file = new IndexFile(folder.resolve("index"))) {
      for (int step = 0; step < 1500; step++) {
        String key = anyKey.get();
        UUID hash = UUID.nameUUIDFromBytes(stringKey(key));
        byte[] entry =
            Entry.ofKey(
                stringKey(key),
                new Digest().set(hash.getMostSignificantBits(), hash.getLeastSignificantBits(), 0));
        boolean adds = random.nextInt(3) > 0;
        file.change("t", entry, adds);
        twin.compute(key, (_, _) -> adds ? entry : null);
        if (step % 20 == 0) {
          List<String> ends = Stream.generate(anyKey).limit(2).sorted().toList();
          assertThat(between(file, ends.getFirst(), ends.getLast(), 1 + random.nextInt(9)))
              .as("step %d", step)
              .containsExactlyElementsOf(
                  twin.subMap(ends.getFirst(), false, ends.getLast(), false).values());
        }
      }
    }
  }

  private static List<byte[]> between(IndexFile file, String after, String before, int atOnce) {
    List<byte[]> all = new ArrayList<>();
    for (byte[] from = Entry.afterKey(stringKey(after)); from != null; ) {
      Search.Found found =
          file.search("t", new Search(from, Entry.beforeKey(stringKey(before)), _ -> true, atOnce));
      assertThat(found.entries()).hasSizeLessThanOrEqualTo(atOnce);
      all.addAll(found.entries());
      from = found.reached();
    }
    return all;
  }
}
