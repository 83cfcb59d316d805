package dev.ramjet.server.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The text of a file of certificates, a key, or both. */
record PemFile(Path path, String text) {
  private static final int MOST_BYTES = 1 << 20;
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z ]+)-----([^-]*+)-----END \\1-----");

  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final byte[] VERSION_ZERO = {0x02, 1, 0};
  private static final int LONG_LENGTH = 0x80;

  static PemFile read(Path path) throws IOException {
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
  List<X509Certificate> certificates() throws IOException {
    List<X509Certificate> found = new ArrayList<>();
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      for (MatchResult block : blocks("CERTIFICATE")) {
        found.add(
            (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(decode(block))));
      }
    } catch (CertificateException | IllegalArgumentException e) {
      throw new IOException(path + " holds a damaged certificate; copy it again", e);
    }
    if (found.isEmpty()) {
      throw new IOException(path + " holds no certificate; expected -----BEGIN CERTIFICATE-----");
    }
    return found;
  }

  /** The private half of a certificate's key, in any of OpenSSL's unencrypted forms. */
  PrivateKey keyOf(PublicKey known) throws IOException {
    List<MatchResult> keys = blocks("PRIVATE KEY");
    if (keys.isEmpty() || text.contains("ENCRYPTED PRIVATE KEY")) {
      throw new IOException(
          path + " holds no unencrypted PEM key; convert it with: openssl pkey -in OLD -out NEW");
    }
    String mismatch = path + " is not the key of the first certificate; replace the two together";
    try {
      byte[] encoded = decode(keys.getFirst());
      byte[] pkcs8 =
          keys.getFirst().group(1).equals("PRIVATE KEY") ? encoded : asPkcs8(encoded, known);
      PrivateKey key =
          KeyFactory.getInstance(known.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
      if (!arePair(key, known)) {
        throw new IOException(mismatch);
      }
      return key;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException(mismatch, e);
    }
  }

  private List<MatchResult> blocks(String kind) {
    return BLOCK.matcher(text).results().filter(block -> block.group(1).endsWith(kind)).toList();
  }

  private static byte[] decode(MatchResult block) {
    return Base64.getMimeDecoder().decode(block.group(2));
  }

  private static boolean arePair(PrivateKey key, PublicKey known) throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(known);
    return signature.verify(signed);
  }

  /**
   * The older forms lack only the name of the algorithm, which is the first item of the public key.
   */
  private static byte[] asPkcs8(byte[] bare, PublicKey known) {
    byte[] info = known.getEncoded();
    int start = 2 + (info[1] < 0 ? info[1] & ~LONG_LENGTH & 0xff : 0);
    byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
    return der(SEQUENCE, VERSION_ZERO, algorithm, der(OCTET_STRING, bare));
  }

  private static byte[] der(int tag, byte[]... parts) {
    var body = new ByteArrayOutputStream();
    Stream.of(parts).forEach(body::writeBytes);
    var out = new ByteArrayOutputStream();
    out.write(tag);
    if (body.size() > 0xff) {
      out.write(LONG_LENGTH + 2);
      out.write(body.size() >> Byte.SIZE);
    } else if (body.size() >= LONG_LENGTH) {
      out.write(LONG_LENGTH + 1);
    }
    out.write(body.size());
    out.writeBytes(body.toByteArray());
    return out.toByteArray();
  }

  /** The text may be a key. */
  @Override
  public String toString() {
    return path.toString();
  }
}
