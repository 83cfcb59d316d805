package dev.ramjet.server.users;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import org.agrona.concurrent.EpochClock;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/**
 * What a login gives a client for its further connections. Any node can check it against the
 * catalog, so none keeps a table of sessions, and they outlast a restart.
 *
 * <pre>
 * 0         1                       9
 * | version | expiresAtEpochSeconds | HMAC-SHA256 of those, by the user's session key |
 * </pre>
 */
final class Token {
  static final Duration LIFE = Duration.ofDays(1);

  private static final byte FORMAT_VERSION = 1;
  private static final int EXPIRY_OFFSET = 1;
  private static final int SIGNED_BYTES = 9;

  private Token() {}

  static byte[] issue(String sessionKey, EpochClock clock) {
    return sign(sessionKey, clock.time() / 1000 + LIFE.toSeconds());
  }

  static boolean isValid(byte[] token, String sessionKey, EpochClock clock) {
    long expiry = token.length < SIGNED_BYTES ? 0 : ByteBuffer.wrap(token).getLong(EXPIRY_OFFSET);
    return MessageDigest.isEqual(sign(sessionKey, expiry), token) && clock.time() / 1000 < expiry;
  }

  private static byte[] sign(String sessionKey, long expiresAtEpochSeconds) {
    byte[] signed =
        ByteBuffer.allocate(SIGNED_BYTES)
            .put(FORMAT_VERSION)
            .putLong(expiresAtEpochSeconds)
            .array();
    byte[] mac = new HmacUtils(HmacAlgorithms.HMAC_SHA_256, sessionKey).hmac(signed);
    return ByteBuffer.allocate(SIGNED_BYTES + mac.length).put(signed).put(mac).array();
  }
}
