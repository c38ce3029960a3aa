<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.bellows</groupId>
  <artifactId>bellows-spark-${spark.release}_2.13</artifactId>
  <version>${project.version}</version>
  <name>Bellows</name>
  <description>An accelerator for Apache Spark ${spark.release}</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>
</project>
