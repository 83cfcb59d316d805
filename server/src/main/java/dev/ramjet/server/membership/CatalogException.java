package dev.ramjet.server.membership;

/** The catalog could not be changed, or it is not known whether it was. The message says which. */
public final class CatalogException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CatalogException(String message) {
    super(message);
  }
}
