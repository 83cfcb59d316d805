package dev.ramjet.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What may depend on what. It lives here because this module sees all the others. */
class DependencyRulesTest {
  private static final String PROTOCOL = "dev.ramjet.protocol..";
  private static final String STORAGE = "dev.ramjet.storage..";
  private static final String CLUSTER = "dev.ramjet.cluster..";
  private static final String SERVER = "dev.ramjet.server..";
  private static final String RECORD = "dev.ramjet.server.record..";
  private static final String MODEL = "dev.ramjet.server.model..";
  private static final String CONFIG = "dev.ramjet.server.config..";
  private static final String CLIENT = "dev.ramjet.client..";
  private static final String CLIENT_API = "dev.ramjet.client";
  private static final String CLIENT_CLUSTER = "dev.ramjet.client.cluster..";
  private static final String CLI = "dev.ramjet.cli..";

  private static final DescribedPredicate<JavaClass> CHANNELS_OR_SOCKETS =
      resideInAnyPackage("io.netty.channel..", "java.nio.channels..", "java.net.http..")
          .or(nameMatching("java\\.net\\.\\w*Socket"));

  private static final JavaClasses RAMJET =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("dev.ramjet");

  @Test
  void protocolUsesOnlyTheJdkAndNettyBuffers() {
    classes()
        .that()
        .resideInAPackage(PROTOCOL)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            PROTOCOL, "java..", "org.jspecify..", "io.netty.buffer..", "io.netty.util")
        .check(RAMJET);
  }

  @Test
  void protocolUsesNoChannelsOrSockets() {
    noClasses()
        .that()
        .resideInAPackage(PROTOCOL)
        .should()
        .dependOnClassesThat(CHANNELS_OR_SOCKETS)
        .check(RAMJET);
  }

  @Test
  void storageKnowsNothingOfTheNetwork() {
    noClasses()
        .that()
        .resideInAPackage(STORAGE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.netty..", "java.net..", PROTOCOL, SERVER)
        .check(RAMJET);
  }

  /** So that the simulator runs the very classes that a server does. */
  @Test
  void theClusterCoreHasNoInputOutputThreadsOrClock() {
    classes()
        .that()
        .resideInAPackage(CLUSTER)
        .should()
        .onlyDependOnClassesThat(
            resideInAnyPackage(
                    CLUSTER,
                    STORAGE,
                    "java.lang..",
                    "java.util..",
                    "java.time",
                    "org.agrona..",
                    "org.jspecify..",
                    "org.slf4j",
                    "io.netty.buffer",
                    "io.netty.util")
                .and(
                    not(
                        nameMatching(
                            "java\\.lang\\.(System|Thread)|java\\.time\\.(Instant|Clock)"))))
        .check(RAMJET);
  }

  @Test
  void recordLogicUsesNoStorageAndNoChannels() {
    noClasses()
        .that()
        .resideInAPackage(RECORD)
        .should()
        .dependOnClassesThat(resideInAPackage(STORAGE).or(CHANNELS_OR_SOCKETS))
        .check(RAMJET);
  }

  @Test
  void theDataModelUsesNothingElseOfRamjetButTheProtocol() {
    noClasses()
        .that()
        .resideInAPackage(MODEL)
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.ramjet..")
                .and(not(resideInAnyPackage(MODEL, PROTOCOL)))
                .or(CHANNELS_OR_SOCKETS))
        .check(RAMJET);
  }

  @Test
  void configUsesNothingElseOfTheServer() {
    noClasses()
        .that()
        .resideInAPackage(CONFIG)
        .should()
        .dependOnClassesThat(resideInAPackage(SERVER).and(resideOutsideOfPackage(CONFIG)))
        .check(RAMJET);
  }

  @Test
  void clientUsesOnlyTheJdkNettyBcryptAndTheProtocol() {
    classes()
        .that()
        .resideInAPackage(CLIENT)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            CLIENT,
            PROTOCOL,
            "java..",
            "javax.net..",
            "org.springframework.security.crypto.bcrypt",
            "org.jspecify..",
            "io.netty..")
        .check(RAMJET);
  }

  @Test
  void clientShowsOnlyTheJdkInItsSignatures() {
    Stream<JavaClass> shown =
        RAMJET.stream()
            .filter(type -> type.getPackageName().equals(CLIENT_API) && isPublic(type))
            .flatMap(type -> type.getMembers().stream())
            .filter(DependencyRulesTest::isPublic)
            .flatMap(member -> member.getAllInvolvedRawTypes().stream());

    assertThat(shown.map(JavaClass::getPackageName).distinct())
        .contains(CLIENT_API)
        .allMatch(name -> name.equals(CLIENT_API) || name.matches("javax?\\..*"));
  }

  private static boolean isPublic(HasModifiers element) {
    return element.getModifiers().contains(JavaModifier.PUBLIC);
  }

  @Test
  void onlyTheClientUsesItsInsides() {
    noClasses()
        .that()
        .resideOutsideOfPackage(CLIENT)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(CLIENT_CLUSTER)
        .check(RAMJET);
  }

  @Test
  void serverDoesNotUseTheClient() {
    noClasses()
        .that()
        .resideInAnyPackage(SERVER, STORAGE)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(CLIENT)
        .check(RAMJET);
  }

  @Test
  void nothingUsesTheCommandLine() {
    noClasses()
        .that()
        .resideOutsideOfPackage(CLI)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(CLI)
        .check(RAMJET);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.ramjet.(**)").should().beFreeOfCycles().check(RAMJET);
  }
}
