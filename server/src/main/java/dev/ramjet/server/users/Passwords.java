package dev.ramjet.server.users;

import dev.ramjet.protocol.Password;
import java.net.InetAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.UUID;
import org.agrona.concurrent.NanoClock;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.springframework.security.crypto.bcrypt.BCrypt;

/**
 * Checks passwords, and slows guessing down. One thread's.
 *
 * <p>A password that was right is remembered by a keyed digest, so that a scraper or a fleet of
 * clients does not cost a bcrypt each time. The limit on guesses comes before that memory, which
 * would otherwise tell right from wrong for free. It is for each address and user, so that a
 * stranger cannot lock a user out. A wrong password that is only repeated is no new guess: an
 * application that was left with an old one must not lock out its successor.
 */
final class Passwords {
  private static final int LOG_ROUNDS = 10;
  private static final int FREE_GUESSES = 5;
  private static final long NANOS_A_GUESS = Duration.ofSeconds(2).toNanos();
  private static final int MOST_REMEMBERED = 10_000;

  /** Matches nothing, and takes as long as any other to say so. */
  private static final String NOBODYS_HASH = "$2a$" + LOG_ROUNDS + "$" + ".".repeat(53);

  enum Verdict {
    RIGHT,
    WRONG,
    SLOWED
  }

  /**
   * @param secret the password as it was typed, or else its credential
   */
  record Attempt(InetAddress from, String user, String secret, boolean isTyped) {
    @Override
    public String toString() {
      return "an attempt from " + from;
    }
  }

  private record Guesses(String last, long forgivenAtNanos) {}

  private final NanoClock clock;
  private final HmacUtils digests =
      new HmacUtils(HmacAlgorithms.HMAC_SHA_256, UUID.randomUUID().toString());
  private final SequencedMap<String, Boolean> right = new LinkedHashMap<>();
  private final SequencedMap<String, Guesses> guesses = new LinkedHashMap<>();

  Passwords(NanoClock clock) {
    this.clock = clock;
  }

  static String credentialOf(String password) {
    return Password.credential(password, BCrypt::hashpw);
  }

  static String hash(String credential) {
    return BCrypt.hashpw(credential, BCrypt.gensalt(LOG_ROUNDS));
  }

  Verdict check(Attempt attempt, Optional<User> user) {
    String hash = user.map(User::passwordHash).orElse(NOBODYS_HASH);
    String digest = digests.hmacHex(hash + attempt.isTyped() + attempt.secret());
    String guesser = digests.hmacHex(attempt.from().getHostAddress() + " " + attempt.user());
    long nowNanos = clock.nanoTime();
    Guesses earlier = guesses.getOrDefault(guesser, new Guesses("", nowNanos));
    long owedNanos = Math.max(0, earlier.forgivenAtNanos() - nowNanos);
    if (digest.equals(earlier.last())) {
      return Verdict.WRONG;
    }
    if (owedNanos > (FREE_GUESSES - 1) * NANOS_A_GUESS) {
      return Verdict.SLOWED;
    }
    if (right.containsKey(digest) || matches(attempt, hash)) {
      remember(right, digest, true);
      return Verdict.RIGHT;
    }
    remember(guesses, guesser, new Guesses(digest, nowNanos + owedNanos + NANOS_A_GUESS));
    return Verdict.WRONG;
  }

  private static boolean matches(Attempt attempt, String hash) {
    return BCrypt.checkpw(
        attempt.isTyped() ? credentialOf(attempt.secret()) : attempt.secret(), hash);
  }

  private static <T> void remember(SequencedMap<String, T> memory, String key, T value) {
    memory.putLast(key, value);
    if (memory.size() > MOST_REMEMBERED) {
      memory.pollFirstEntry();
    }
  }
}
