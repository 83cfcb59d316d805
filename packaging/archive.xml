<?xml version="1.0" encoding="UTF-8"?>
<!-- What goes into cli/target/ramjet-VERSION.tar.gz. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>${project.build.directory}/ramjet-cli.jar</source>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>${project.basedir}/../packaging/Dockerfile</source>
      <fileMode>0644</fileMode>
    </file>
  </files>

  <!-- Named as in the manifest of ramjet-cli.jar. -->
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}-${artifact.baseVersion}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
      <useProjectArtifact>false</useProjectArtifact>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory/>
      <includes>
        <include>bin/ramjet</include>
        <include>bin/find-jdk</include>
      </includes>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory/>
      <includes>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>benchmarks/README.md</include>
        <include>bin/jvm.options</include>
        <include>config/**/*.json</include>
        <include>config/**/*.toml</include>
        <include>config/**/*.yml</include>
        <include>docs/**</include>
        <include>packaging/node.toml</include>
        <include>packaging/ramjet.service</include>
      </includes>
      <!-- A node that was started from an example keeps its records beside it. -->
      <excludes>
        <exclude>config/**/data*/**</exclude>
      </excludes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>
</assembly>
