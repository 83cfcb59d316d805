package dev.ramjet.bench.driver;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.AerospikeException;
import com.aerospike.client.Bin;
import com.aerospike.client.Host;
import com.aerospike.client.Key;
import com.aerospike.client.Record;
import com.aerospike.client.async.EventLoop;
import com.aerospike.client.async.EventLoopType;
import com.aerospike.client.async.EventLoops;
import com.aerospike.client.async.EventPolicy;
import com.aerospike.client.async.NettyEventLoops;
import com.aerospike.client.async.NioEventLoops;
import com.aerospike.client.listener.RecordListener;
import com.aerospike.client.listener.WriteListener;
import com.aerospike.client.policy.ClientPolicy;
import com.aerospike.client.policy.RecordExistsAction;
import com.aerospike.client.policy.TlsPolicy;
import dev.ramjet.client.SecurityOptions;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.nio.NioIoHandler;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Aerospike's Java client, with a connection for each call in flight. */
final class StockDriver implements Driver {
  private static final int DEFAULT_PORT = 3000;
  private static final int LOOPS = Runtime.getRuntime().availableProcessors();

  private final AerospikeClient client;
  private final Target target;
  private final @Nullable EventLoops loops;

  private StockDriver(AerospikeClient client, Target target, @Nullable EventLoops loops) {
    this.client = client;
    this.target = target;
    this.loops = loops;
  }

  static EventLoops nettyLoops() {
    boolean epoll = Epoll.isAvailable();
    var handlers = epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory();
    return new NettyEventLoops(
        new EventPolicy(),
        new MultiThreadIoEventLoopGroup(LOOPS, handlers),
        epoll ? EventLoopType.NETTY_EPOLL : EventLoopType.NETTY_NIO);
  }

  static EventLoops nioLoops() {
    return new NioEventLoops(LOOPS);
  }

  /** With no loops, it blocks. The loops are the driver's to close. */
  static Driver connect(Target target, int concurrency, @Nullable EventLoops loops)
      throws UnreachableException {
    AerospikeClient client = null;
    try {
      Host seed = Host.parseHosts(target.host(), DEFAULT_PORT)[0];
      client =
          new AerospikeClient(
              policy(target.security(), concurrency, loops),
              new Host(seed.name, target.security().tlsNameOf(seed.name), seed.port));
      client.exists(null, new Key(target.namespace(), target.set(), 0));
      return new StockDriver(client, target, loops);
    } catch (AerospikeException e) {
      close(client, loops);
      throw new UnreachableException(String.valueOf(e.getMessage()), e);
    }
  }

  private static ClientPolicy policy(
      SecurityOptions security, int concurrency, @Nullable EventLoops loops) {
    int timeoutMillis = (int) TIMEOUT.toMillis();
    var policy = new ClientPolicy();
    policy.eventLoops = loops;
    if (!security.user().isEmpty()) {
      policy.user = security.user();
      policy.password = security.password();
    }
    security
        .tls()
        .ifPresent(context -> {
          policy.tlsPolicy = new TlsPolicy();
          policy.tlsPolicy.context = context;
        });
    policy.timeout = timeoutMillis;
    // The loops share the limit evenly, so each one's part is rounded up.
    policy.maxConnsPerNode = concurrency + LOOPS;
    policy.readPolicyDefault.setTimeout(timeoutMillis);
    policy.writePolicyDefault.setTimeout(timeoutMillis);
    policy.writePolicyDefault.recordExistsAction = RecordExistsAction.REPLACE;
    return policy;
  }

  @Override
  public Caller newCaller(Answers answers) {
    return loops == null ? new BlockingCaller(answers) : new LoopCaller(answers, loops.next());
  }

  @Override
  public Optional<ThreadFactory> callerThreads() {
    return loops == null ? Optional.of(Thread.ofPlatform().factory()) : Optional.empty();
  }

  @Override
  public void close() {
    close(client, loops);
  }

  private static void close(@Nullable AerospikeClient client, @Nullable EventLoops loops) {
    if (client != null) {
      client.close();
    }
    if (loops != null) {
      loops.close();
    }
  }

  private Key keyOf(long key) {
    return new Key(target.namespace(), target.set(), key);
  }

  private static @Nullable Object valueOf(@Nullable Record record) {
    return record == null ? null : record.getValue(BIN);
  }

  private final class BlockingCaller implements Caller {
    private final Answers answers;

    BlockingCaller(Answers answers) {
      this.answers = answers;
    }

    @Override
    public void read(long key) {
      try {
        answers.onRead(valueOf(client.get(null, keyOf(key))));
      } catch (AerospikeException e) {
        answers.onFailure(e);
      }
    }

    @Override
    public void write(long key, byte[] value) {
      try {
        client.put(null, keyOf(key), new Bin(BIN, value));
        answers.onWritten();
      } catch (AerospikeException e) {
        answers.onFailure(e);
      }
    }
  }

  /** It keeps to one loop, so that a call made from an answer never changes threads. */
  private final class LoopCaller implements Caller, RecordListener, WriteListener {
    private final Answers answers;
    private final EventLoop loop;

    LoopCaller(Answers answers, EventLoop loop) {
      this.answers = answers;
      this.loop = loop;
    }

    @Override
    public void read(long key) {
      try {
        client.get(loop, this, null, keyOf(key));
      } catch (AerospikeException e) {
        onFailure(e);
      }
    }

    @Override
    public void write(long key, byte[] value) {
      try {
        client.put(loop, this, null, keyOf(key), new Bin(BIN, value));
      } catch (AerospikeException e) {
        onFailure(e);
      }
    }

    @Override
    public void onSuccess(Key key, @Nullable Record record) {
      answers.onRead(valueOf(record));
    }

    @Override
    public void onSuccess(Key key) {
      answers.onWritten();
    }

    @Override
    public void onFailure(AerospikeException cause) {
      answers.onFailure(cause);
    }
  }
}
