package dev.ramjet.server.tls;

import dev.ramjet.protocol.PemFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Reads a private key, in any of OpenSSL's unencrypted forms. */
final class PrivateKeys {
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final byte[] VERSION_ZERO = {0x02, 1, 0};
  private static final int LONG_LENGTH = 0x80;

  private PrivateKeys() {}

  /** Fails unless it is the other half of a certificate's key. */
  static PrivateKey read(PemFile file, PublicKey known) throws IOException {
    List<byte[]> keys = new ArrayList<>(file.blocks("PRIVATE KEY"));
    for (String older : List.of("RSA PRIVATE KEY", "EC PRIVATE KEY")) {
      file.blocks(older).forEach(bare -> keys.add(asPkcs8(bare, known)));
    }
    if (keys.isEmpty()) {
      throw new IOException(
          file + " holds no unencrypted PEM key; convert it with: openssl pkey -in OLD -out NEW");
    }
    String mismatch = file + " is not the key of the first certificate; replace the two together";
    try {
      PrivateKey key =
          KeyFactory.getInstance(known.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(keys.getFirst()));
      if (!arePair(key, known)) {
        throw new IOException(mismatch);
      }
      return key;
    } catch (GeneralSecurityException e) {
      throw new IOException(mismatch, e);
    }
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
}
