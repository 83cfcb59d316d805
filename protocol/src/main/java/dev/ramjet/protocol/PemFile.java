package dev.ramjet.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** The text of a file of certificates, a key, or both. */
public record PemFile(Path path, String text) {
  private static final int MOST_BYTES = 1 << 20;
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z ]+)-----([A-Za-z0-9+/=\\s]*+)-----END \\1-----");

  public static PemFile read(Path path) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(path)) {
      bytes = in.readNBytes(MOST_BYTES + 1);
    } catch (NoSuchFileException e) {
      throw new IOException(path + " does not exist", e);
    } catch (IOException e) {
      throw new IOException(path + " is not a file that this user can read", e);
    }
    if (bytes.length > MOST_BYTES) {
      throw new IOException(path + " is over 1 MiB, which no PEM file is");
    }
    // Without its zeroes, ASCII that was saved as UTF-16 is ASCII again.
    return new PemFile(path, new String(bytes, ISO_8859_1).replace("\0", ""));
  }

  /** At least one, in the file's order. */
  public List<X509Certificate> certificates() throws IOException {
    List<X509Certificate> found = new ArrayList<>();
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      for (byte[] block : blocks("CERTIFICATE")) {
        found.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(block)));
      }
    } catch (CertificateException e) {
      throw new IOException(path + " holds a damaged certificate; copy it again", e);
    }
    if (found.isEmpty()) {
      throw new IOException(path + " holds no certificate; expected -----BEGIN CERTIFICATE-----");
    }
    return found;
  }

  /** Its certificates, as those that are trusted. */
  public KeyStore authorities() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (X509Certificate authority : certificates()) {
      store.setCertificateEntry(Integer.toString(store.size()), authority);
    }
    return store;
  }

  /** The content of each block with a label, such as {@code PRIVATE KEY}. */
  public List<byte[]> blocks(String label) throws IOException {
    try {
      return BLOCK
          .matcher(text)
          .results()
          .filter(block -> block.group(1).equals(label))
          .map(block -> Base64.getMimeDecoder().decode(block.group(2)))
          .toList();
    } catch (IllegalArgumentException e) {
      throw new IOException(path + " is damaged; copy it again", e);
    }
  }

  /** The text may be a key. */
  @Override
  public String toString() {
    return path.toString();
  }
}
