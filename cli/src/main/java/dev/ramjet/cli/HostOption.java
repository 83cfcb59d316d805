package dev.ramjet.cli;

import dev.ramjet.cli.support.ExitStatus;
import dev.ramjet.client.ClientOptions;
import dev.ramjet.client.PlainClient;
import dev.ramjet.client.RamjetClient;
import dev.ramjet.client.SecurityOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** {@code --host}, for each command that talks to a server. */
final class HostOption {
  /** The exit status of any such command when no server answers. */
  static final int UNREACHABLE = ExitStatus.UNREACHABLE;

  @Option(
      names = "--host",
      paramLabel = "HOST:PORT",
      split = ",",
      defaultValue = "127.0.0.1:3000",
      converter = Address.class,
      description = "A node to connect to. Default: ${DEFAULT-VALUE}.")
  private List<String> hosts = List.of();

  @Mixin final SecurityOption signIn = new SecurityOption();

  private @Nullable SecurityOptions security;

  /** At least one, in the order given. */
  List<String> all() {
    return hosts;
  }

  RamjetClient connect() {
    return RamjetClient.connect(options());
  }

  PlainClient plain() {
    return PlainClient.of(options());
  }

  private ClientOptions options() {
    return ClientOptions.seeds(hosts.toArray(String[]::new)).withSecurity(security());
  }

  /** The first call may ask for a password. */
  synchronized SecurityOptions security() {
    if (security == null) {
      security = SecurityOption.resolve(signIn.settings(), "RAMJET_PASSWORD", "--password-file");
    }
    return security;
  }

  static final class Address implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      try {
        ClientOptions.seeds(text);
        return text;
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
