package dev.ramjet.protocol;

/** The four info bytes of a message header, read as one big-endian int. */
public final class MessageFlags {
  public static final int READ = 0x01_00_00_00;
  public static final int GET_ALL = 0x02_00_00_00;
  public static final int BATCH = 0x08_00_00_00;
  public static final int NO_BIN_DATA = 0x20_00_00_00;
  static final int COMPRESS_REPLY = 0x80_00_00_00;

  public static final int WRITE = 0x00_01_00_00;
  public static final int DELETE = 0x00_02_00_00;
  public static final int GENERATION_EQUAL = 0x00_04_00_00;
  public static final int GENERATION_GREATER = 0x00_08_00_00;
  public static final int CREATE_ONLY = 0x00_20_00_00;
  public static final int RESPOND_ALL_OPS = 0x00_80_00_00;

  public static final int LAST = 0x00_00_01_00;
  public static final int PARTITION_DONE = 0x00_00_04_00;
  public static final int UPDATE_ONLY = 0x00_00_08_00;
  public static final int CREATE_OR_REPLACE = 0x00_00_10_00;
  public static final int REPLACE_ONLY = 0x00_00_20_00;

  /** With {@link #ANY_COPY} it asks for less, not more. */
  public static final int LINEARIZE = 0x00_00_40_00;

  public static final int ANY_COPY = 0x00_00_80_00;

  /** Ramjet's own: the call gives way to others, as a scan does. */
  public static final int BATCH_PRIORITY = 0x00_00_00_80;

  /** Verify, roll forward, roll back and lock-only: the steps of a multi-record transaction. */
  static final int TRANSACTION = 0x00_00_00_17;

  private MessageFlags() {}
}
