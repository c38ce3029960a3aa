<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bellows</groupId>
    <artifactId>bellows-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>bellows-bench</artifactId>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>1.2</version>
      <exclusions>
        <!-- Spark's Guava serves both. -->
        <exclusion>
          <groupId>com.google.guava</groupId>
          <artifactId>guava</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <!-- Only the queries: the rest of this jar would register Spark's test data sources. -->
          <execution>
            <id>queries</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.spark</groupId>
                  <artifactId>spark-sql_2.13</artifactId>
                  <version>${spark.version}</version>
                  <classifier>tests</classifier>
                  <includes>tpch/*.sql</includes>
                  <outputDirectory>${project.build.outputDirectory}</outputDirectory>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
          <!-- The peers belong to no phase: the benchmark asks for each when it is about to run. -->
          <execution>
            <id>comet</id>
            <configuration>
              <artifact>org.apache.datafusion:comet-spark-spark4.1_2.13:1.2.0</artifact>
              <outputDirectory>${project.build.directory}/peers/comet</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <id>duckdb</id>
            <configuration>
              <artifact>org.duckdb:duckdb_jdbc:2.0.0.1</artifact>
              <outputDirectory>${project.build.directory}/peers/duckdb</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
