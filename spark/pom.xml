<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bellows</groupId>
    <artifactId>bellows-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>bellows-spark</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.bellows</groupId>
      <artifactId>bellows-cuda</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.bellows</groupId>
      <artifactId>bellows-parquet</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.bellows</groupId>
      <artifactId>bellows-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.bellows</groupId>
      <artifactId>bellows-spark-bridge</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
