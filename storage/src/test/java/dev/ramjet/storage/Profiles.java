package dev.ramjet.storage;

import dev.ramjet.storage.format.Checksums;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Users' profiles of about 500 bytes of JSON: a random UUID, numbers, times and picks from lists.
 */
public final class Profiles {
  private static final List<String> FIRST_NAMES =
      words(
          "Ada Bo Carmen Dmitri Elena Farid Grace Hiro Ines Jamal Kofi Lena Mateo Nadia Omar Priya Quinn Rosa Sven Tariq Uma Viktor Wei Ximena Yusuf Zoe");
  private static final List<String> LAST_NAMES =
      words(
          "Andersson Brown Chen Dubois Evans Fischer Garcia Haddad Ivanov Jones Kim Lopez Murphy Nguyen Okafor Patel Rossi Silva Tanaka Usman Varga Williams Xu Yilmaz");
  private static final List<String> CITIES =
      words(
          "Amsterdam Bangalore Cairo Denver Edinburgh Fukuoka Geneva Houston Istanbul Jakarta Krakow Lagos Madrid Nairobi Osaka Porto Quito Riga Seoul Toronto");
  private static final List<String> INTERESTS =
      words(
          "sports travel cooking music finance gaming fashion science movies gardening cars books fitness pets politics photography");

  private Profiles() {}

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }

  /** The same number gives the same profile. */
  public static String of(long number) {
    Random random = new Random(Checksums.mix(number));
    String first = pick(random, FIRST_NAMES);
    String last = pick(random, LAST_NAMES);
    return """
    {"id":"%s","name":"%s %s","email":"%s%d@%s","city":"%s","locale":"%s","age":%d,\
    "created_at":"%s","last_seen":"%s","plan":"%s","verified":%b,"visits":%d,\
    "lifetime_value":%d.%02d,"interests":[%s],"segments":[%s],\
    "device":{"os":"%s","app_version":"4.%d.%d"},\
    "preferences":{"newsletter":%b,"notifications":%b,"theme":"%s"}}\
    """
        .formatted(
            new UUID(random.nextLong(), random.nextLong()),
            first,
            last,
            (first + "." + last).toLowerCase(Locale.ROOT),
            random.nextInt(1000),
            pick(random, words("example.com example.org mail.example.net")),
            pick(random, CITIES),
            pick(random, words("en_US en_GB de_DE es_ES ja_JP pt_BR")),
            random.nextInt(18, 80),
            Instant.ofEpochSecond(random.nextLong(1_400_000_000, 1_700_000_000)),
            Instant.ofEpochSecond(random.nextLong(1_700_000_000, 1_730_000_000)),
            pick(random, words("free plus business")),
            random.nextBoolean(),
            random.nextInt(5000),
            random.nextInt(2000),
            random.nextInt(100),
            random
                .ints(4, 0, INTERESTS.size())
                .mapToObj(i -> '"' + INTERESTS.get(i) + '"')
                .collect(Collectors.joining(",")),
            random.ints(4, 100, 1000).mapToObj(Integer::toString).collect(Collectors.joining(",")),
            pick(random, words("android ios windows macos")),
            random.nextInt(20),
            random.nextInt(4),
            random.nextBoolean(),
            random.nextBoolean(),
            pick(random, words("dark light system")));
  }

  private static String pick(Random random, List<String> words) {
    return words.get(random.nextInt(words.size()));
  }
}
