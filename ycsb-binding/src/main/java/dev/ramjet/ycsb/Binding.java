package dev.ramjet.ycsb;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.DBException;
import site.ycsb.Status;

/**
 * What both bindings do alike. A table is a set, and a field is a bin of bytes. An insert creates
 * or replaces a record, and stores its key, so that any load can later be scanned. An update needs
 * a record, and keeps the fields that it does not name.
 *
 * @param <C> the client
 */
public abstract class Binding<C> extends DB {
  static final Status IN_DOUBT = new Status("IN_DOUBT", "The write may have been applied.");

  private static final Set<Object> REPORTED_KINDS = ConcurrentHashMap.newKeySet();

  private final SharedClients<C> clients;

  @SuppressWarnings("NullAway.Init") // YCSB calls init first.
  BindingSettings settings;

  @SuppressWarnings("NullAway.Init")
  C client;

  Binding(SharedClients<C> clients) {
    this.clients = clients;
  }

  /** Throws unless the namespace answers. */
  abstract void probe();

  @Override
  public void init() throws DBException {
    try {
      settings = BindingSettings.of(getProperties());
      client = clients.acquire(settings);
    } catch (RuntimeException e) {
      throw new DBException(e.getMessage(), e);
    }
    try {
      probe();
    } catch (RuntimeException e) {
      cleanup();
      throw new DBException(e.getMessage(), e);
    }
  }

  @Override
  public void cleanup() {
    clients.release(settings);
  }

  static Status copyFields(Map<String, Object> bins, Map<String, ByteIterator> result) {
    for (Map.Entry<String, Object> bin : bins.entrySet()) {
      if (!(bin.getValue() instanceof byte[] bytes)) {
        return Status.UNEXPECTED_STATE;
      }
      result.put(bin.getKey(), new ByteArrayByteIterator(bytes));
    }
    return Status.OK;
  }

  /** YCSB counts every failure. The first of each kind is printed, since all would flood a log. */
  static Status report(Status status, Object kind, RuntimeException failure) {
    if (REPORTED_KINDS.add(kind)) {
      System.err.println(failure.getMessage() + " (more of this kind are only counted)");
    }
    return status;
  }
}
