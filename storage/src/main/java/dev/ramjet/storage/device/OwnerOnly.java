package dev.ramjet.storage.device;

import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/** Keeps records and secrets from the machine's other accounts, whatever the umask. */
public final class OwnerOnly {
  public static final FileAttribute<?> FILE = of("rw-------");
  public static final FileAttribute<?> FOLDER = of("rwx------");

  private OwnerOnly() {}

  private static FileAttribute<?> of(String permissions) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
  }
}
