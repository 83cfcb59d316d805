package dev.ramjet.server.tls;

import static java.util.Objects.requireNonNull;

import dev.ramjet.server.config.TlsConfig;
import dev.ramjet.storage.support.LogLimit;
import io.netty.channel.Channel;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's certificate, which it takes afresh whenever the files change. Connections that are open
 * keep the one that they began with. Without {@code [tls]} it leaves every connection as it is. Any
 * thread may use it.
 */
public final class Tls implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Tls.class);
  private static final long RELOAD_MILLIS = 500;
  private static final Duration NOTICE_OF_EXPIRY = Duration.ofDays(1);

  /** For the closing alert, which a peer that has stopped reading will never take. */
  private static final long CLOSE_MILLIS = 100;

  /** This node's part in a connection. */
  public enum Side {
    ACCEPTS_CLIENT,
    ACCEPTS_NODE,
    DIALS_NODE
  }

  /** Since the start. */
  public record Figures(long handshakes, long failedHandshakes, double secondsToExpiry) {}

  private final @Nullable TlsConfig config;
  private final LongAdder handshakes = new LongAdder();
  private final LongAdder failedHandshakes = new LongAdder();
  private final LogLimit logLimit = new LogLimit();

  /** A handshake computes for a millisecond or more, which would hold up a shard's requests. */
  private final ScheduledExecutorService threads =
      new ScheduledThreadPoolExecutor(
          Math.max(2, Runtime.getRuntime().availableProcessors() / 2),
          new DefaultThreadFactory("ramjet-tls", true));

  private volatile @Nullable Contexts contexts;
  private volatile @Nullable String reloadFailure;

  public Tls(@Nullable TlsConfig config) {
    this.config = config;
  }

  /** Reads the files, and goes on watching them. Returns whether there are any. */
  @SuppressWarnings("FutureReturnValueIgnored") // A reload reports its own failure.
  public boolean start() throws IOException {
    if (config != null) {
      load(config);
      threads.scheduleWithFixedDelay(
          () -> reload(config), RELOAD_MILLIS, RELOAD_MILLIS, TimeUnit.MILLISECONDS);
    }
    return isOn();
  }

  private void load(TlsConfig from) throws IOException {
    Contexts.Files files = Contexts.Files.read(from);
    Contexts current = contexts;
    if (current == null || !files.equals(current.files())) {
      Contexts next = new Contexts(files, from, Instant.now());
      contexts = next;
      LOG.info(
          "TLS through {}, with {}, valid until {}",
          OpenSsl.isAvailable() ? OpenSsl.versionString() : "the JDK",
          from.certificate(),
          next.expiry());
    }
  }

  private void reload(TlsConfig from) {
    try {
      load(from);
      reloadFailure = null;
    } catch (IOException | RuntimeException e) {
      String failure = "it keeps its last certificate, since " + e.getMessage();
      if (reloadFailure == null) {
        LOG.warn("TLS: {}", failure);
      }
      reloadFailure = failure;
    }
  }

  public boolean isOn() {
    return config != null;
  }

  /** Puts TLS between a channel's socket and its handlers. */
  public void secure(Channel channel, Side side) {
    if (isOn()) {
      SslHandler handler = requireNonNull(contexts).of(side).newHandler(channel.alloc(), threads);
      handler.setCloseNotifyFlushTimeoutMillis(CLOSE_MILLIS);
      channel.pipeline().addFirst(handler, new BadRecords());
      handler.handshakeFuture().addListener(ended -> onHandshake(channel, side, ended.cause()));
    }
  }

  /** The same for a blocking socket that a client has dialed. */
  public Socket secure(Socket accepted) throws IOException {
    return isOn() ? requireNonNull(contexts).secure(accepted) : accepted;
  }

  /** One that only hangs up is checking that the port is open. */
  private void onHandshake(Channel channel, Side side, @Nullable Throwable failure) {
    if (failure == null) {
      handshakes.increment();
    } else if (failure instanceof SSLException && isSecured(channel)) {
      failedHandshakes.increment();
      if (mayLog()) {
        LOG.warn(
            "no TLS with the {} at {}: {}",
            side == Side.ACCEPTS_CLIENT ? "client" : "node",
            channel.remoteAddress(),
            describe(failure));
      }
    }
  }

  /** A dial that was refused fails its handshake only as the channel's handlers are removed. */
  private static boolean isSecured(Channel channel) {
    return channel.pipeline().get(SslHandler.class) != null;
  }

  private synchronized boolean mayLog() {
    return logLimit.admitsLine();
  }

  private static String describe(Throwable failure) {
    if (failure instanceof NotSslRecordException) {
      return "it does not speak TLS; turn that on there"; // Its bytes may hold a password.
    }
    return failure.getCause() != null
        ? describe(failure.getCause())
        : String.valueOf(failure.getMessage()).replaceAll("\\p{Cntrl}", " ");
  }

  public Figures figures() {
    Contexts current = contexts;
    return new Figures(
        handshakes.sum(),
        failedHandshakes.sum(),
        current == null
            ? Double.POSITIVE_INFINITY
            : Duration.between(Instant.now(), current.expiry()).toMillis() / 1e3);
  }

  /** What an operator must see to. */
  public List<String> problems() {
    Optional<String> expiry =
        Optional.ofNullable(contexts)
            .map(Contexts::expiry)
            .filter(end -> Instant.now().plus(NOTICE_OF_EXPIRY).isAfter(end))
            .map(end -> "its certificate ends at " + end + "; put a new one in its place");
    return Stream.concat(Stream.ofNullable(reloadFailure), expiry.stream()).toList();
  }

  /** Call it once no connection is left. */
  @Override
  public void close() {
    threads.shutdownNow();
  }
}
