package dev.ramjet.protocol;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BiFunction;

/** A password's way from a file to the wire, which nodes and clients must agree on. */
public final class Password {
  private static final String SALT_OF_EVERY_CLIENT = "$2a$10$7EqJtq98hPqEX7fNZaFWoO";

  /** Bcrypt reads no further. */
  private static final int SIGNIFICANT_BYTES = 72;

  private static final int MOST_FILE_BYTES = 1024;

  private Password() {}

  /**
   * What is sent in a password's place. With its fixed salt it is as good as the password.
   *
   * @param bcrypt hashes bytes with a salt
   */
  public static String credential(String password, BiFunction<byte[], String, String> bcrypt) {
    byte[] bytes = password.getBytes(UTF_8);
    return bcrypt.apply(
        Arrays.copyOf(bytes, Math.min(bytes.length, SIGNIFICANT_BYTES)), SALT_OF_EVERY_CLIENT);
  }

  public static boolean isCredential(String text) {
    return text.startsWith(SALT_OF_EVERY_CLIENT)
        && text.substring(SALT_OF_EVERY_CLIENT.length()).matches("[./A-Za-z0-9]{31}");
  }

  /** A file's one line, without a byte-order mark or the space around it. */
  public static String read(Path file) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MOST_FILE_BYTES + 1);
    } catch (IOException e) {
      throw new IOException(file + " is not a file that this user can read", e);
    }
    String unfit = file + " must hold a password as one line of UTF-8, and no more";
    try {
      // Either mark of UTF-16 starts with a byte that UTF-8 never has.
      boolean isWide = bytes.length > 0 && Byte.toUnsignedInt(bytes[0]) >= 0xfe;
      String text =
          (isWide ? UTF_16 : UTF_8).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      String password = text.replace("\uFEFF", "").strip();
      if (bytes.length > MOST_FILE_BYTES || !password.matches("\\P{Cntrl}+")) {
        throw new IOException(unfit);
      }
      return password;
    } catch (CharacterCodingException e) {
      throw new IOException(unfit, e);
    }
  }
}
