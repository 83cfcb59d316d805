package dev.ramjet.server.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.util.NetUtil;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HexFormat;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;

/** Signs certificates, so that no key need be kept with the tests. */
public final class Authority {
  /** The name that the nodes' certificates carry. */
  public static final String NAME = "nodes.test";

  private static final byte[] ECDSA_WITH_SHA256 = der(0x30, hex("06082a8648ce3d040302"));
  private static final byte[] IS_AUTHORITY = extension("13", hex("30030101ff"));
  private static final AtomicInteger SERIALS = new AtomicInteger();

  /** What a certificate is for. */
  public enum Use {
    SERVER("01"),
    CLIENT("02");

    private final String id;

    Use(String lastOfId) {
      id = "06082b060105050703" + lastOfId;
    }
  }

  /** A certificate and its keys. */
  public record Issued(X509Certificate certificate, KeyPair keys) {
    public String certificatePem() {
      return pem("CERTIFICATE", unchecked(certificate::getEncoded));
    }

    public String keyPem() {
      return pem("PRIVATE KEY", keys.getPrivate().getEncoded());
    }
  }

  private final String title = "authority " + SERIALS.incrementAndGet();
  private final KeyPair keys = newKeys("EC");
  private final Issued own = sign(title, keys, Duration.ofDays(365), IS_AUTHORITY);

  public Issued forNode() {
    return issue(NAME, Use.SERVER, "EC", Duration.ofDays(30));
  }

  /** The hosts are names or IP addresses, with spaces between them. */
  public Issued issue(String hosts, Use use, String algorithm, Duration life) {
    byte[] names =
        der(0x30, Stream.of(hosts.split(" ", 0)).map(Authority::nameOf).toArray(byte[][]::new));
    return sign(
        "test",
        newKeys(algorithm),
        life,
        extension("11", names),
        extension("25", der(0x30, hex(use.id))));
  }

  private static byte[] nameOf(String host) {
    byte[] address = NetUtil.createByteArrayFromIpAddressString(host);
    return address == null ? der(0x82, host.getBytes(US_ASCII)) : der(0x87, address);
  }

  private Issued sign(String subject, KeyPair subjects, Duration life, byte[]... extensions) {
    byte[] body =
        der(
            0x30,
            hex("a003020102"),
            der(0x02, BigInteger.valueOf(SERIALS.incrementAndGet()).toByteArray()),
            ECDSA_WITH_SHA256,
            new X500Principal("CN=" + title).getEncoded(),
            der(0x30, time(Duration.ofDays(-2)), time(life)),
            new X500Principal("CN=" + subject).getEncoded(),
            subjects.getPublic().getEncoded(),
            der(0xa3, der(0x30, extensions)));
    return unchecked(() -> {
      Signature signer = Signature.getInstance("SHA256withECDSA");
      signer.initSign(keys.getPrivate());
      signer.update(body);
      byte[] signed = der(0x30, body, ECDSA_WITH_SHA256, der(0x03, new byte[1], signer.sign()));
      Certificate parsed =
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(signed));
      return new Issued((X509Certificate) parsed, subjects);
    });
  }

  /** Writes a node's files into a folder, and returns the table that names them. */
  public String install(Issued node, Path folder) {
    return unchecked(() -> {
      Files.createDirectories(folder);
      return "[tls]\ncertificate = '%s'\nkey = '%s'\nca = '%s'\nname = '%s'\n"
          .formatted(
              Files.writeString(folder.resolve("node.pem"), node.certificatePem()),
              Files.writeString(folder.resolve("node.key"), node.keyPem()),
              Files.writeString(folder.resolve("ca.pem"), own.certificatePem()),
              NAME);
    });
  }

  /** For a client that trusts this authority, and has any certificates given. */
  public SSLContext context(Issued... identities) {
    return unchecked(() -> {
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setCertificateEntry("authority", own.certificate());
      for (Issued each : identities) {
        Certificate[] chain = {each.certificate()};
        store.setKeyEntry("key" + store.size(), each.keys().getPrivate(), new char[0], chain);
      }
      var keyManagers = KeyManagerFactory.getInstance("SunX509");
      keyManagers.init(store, new char[0]);
      var trustManagers = TrustManagerFactory.getInstance("PKIX");
      trustManagers.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keyManagers.getKeyManagers(), trustManagers.getTrustManagers(), null);
      return context;
    });
  }

  public static String pem(String kind, byte[] bytes) {
    String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes);
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(kind, lines, kind);
  }

  private static KeyPair newKeys(String algorithm) {
    return unchecked(() -> {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
      generator.initialize(algorithm.equals("EC") ? 256 : 2048);
      return generator.generateKeyPair();
    });
  }

  private static byte[] time(Duration fromNow) {
    var format = DateTimeFormatter.ofPattern("uuuuMMddHHmmss'Z'").withZone(ZoneOffset.UTC);
    return der(0x18, format.format(Instant.now().plus(fromNow)).getBytes(US_ASCII));
  }

  private static byte[] extension(String lastOfId, byte[] value) {
    return der(0x30, hex("0603551d" + lastOfId), der(0x04, value));
  }

  private static byte[] der(int tag, byte[]... parts) {
    int length = Stream.of(parts).mapToInt(part -> part.length).sum();
    String form = length < 0x80 ? "%02x%02x" : length < 0x100 ? "%02x81%02x" : "%02x82%04x";
    var out = new ByteArrayOutputStream();
    out.writeBytes(hex(form.formatted(tag, length)));
    Stream.of(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }

  private static <T> T unchecked(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
