<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ramjet</groupId>
    <artifactId>ramjet</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>ramjet-cluster</artifactId>
  <description>Replication and the control plane, with no I/O and no clock of their own.</description>

  <dependencies>
    <dependency>
      <groupId>dev.ramjet</groupId>
      <artifactId>ramjet-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-buffer</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.ramjet</groupId>
      <artifactId>ramjet-storage</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <!-- Simulated processes are killed with frames in flight, and their failures are meant. -->
            <io.netty.leakDetection.level>disabled</io.netty.leakDetection.level>
            <org.slf4j.simpleLogger.defaultLogLevel>off</org.slf4j.simpleLogger.defaultLogLevel>
            <!-- For the seeds of SimulationTest, which take most of the time. -->
            <junit.jupiter.execution.parallel.enabled>true</junit.jupiter.execution.parallel.enabled>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
