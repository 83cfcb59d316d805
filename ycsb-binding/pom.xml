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
  <artifactId>ramjet-ycsb-binding</artifactId>
  <description>Ramjet's binding for YCSB.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <!-- The tests run a node. -->
    <maven.compiler.testRelease>25</maven.compiler.testRelease>
    <!-- YCSB prints a line for each binding that it makes. -->
    <maven.test.redirectTestOutputToFile>true</maven.test.redirectTestOutputToFile>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.ramjet</groupId>
      <artifactId>ramjet-client</artifactId>
    </dependency>
    <dependency>
      <groupId>site.ycsb</groupId>
      <artifactId>core</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- Only StockBinding needs it. -->
    <dependency>
      <groupId>com.aerospike</groupId>
      <artifactId>aerospike-client-jdk8</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.ramjet</groupId>
      <artifactId>ramjet-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.ramjet</groupId>
      <artifactId>ramjet-server</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- The one jar for a YCSB distribution. bin/ramjet builds with -Dquick, and needs none. -->
    <profile>
      <id>drop-in-jar</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-shade-plugin</artifactId>
            <version>3.6.2</version>
            <executions>
              <execution>
                <goals>
                  <goal>shade</goal>
                </goals>
                <configuration>
                  <outputFile>${project.build.directory}/ramjet-binding.jar</outputFile>
                  <createDependencyReducedPom>false</createDependencyReducedPom>
                  <!-- The tests' node brings these, and the client uses none. -->
                  <artifactSet>
                    <excludes>
                      <exclude>io.netty:netty-tcnative*</exclude>
                    </excludes>
                  </artifactSet>
                  <filters>
                    <filter>
                      <artifact>*:*</artifact>
                      <excludes>
                        <exclude>META-INF/MANIFEST.MF</exclude>
                        <exclude>META-INF/INDEX.LIST</exclude>
                        <exclude>META-INF/maven/**</exclude>
                        <exclude>META-INF/io.netty.versions.properties</exclude>
                        <exclude>**/module-info.class</exclude>
                        <exclude>dev/ramjet/ycsb/StockBinding*</exclude>
                      </excludes>
                    </filter>
                  </filters>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>drop-in-jar</id>
                <phase>integration-test</phase>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <test>DropInJarCheck</test>
                  <systemPropertyVariables>
                    <maven.java.home>${java.home}</maven.java.home>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
