<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.icelift</groupId>
    <artifactId>icelift</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>icelift-engine-spark</artifactId>
  <description>The Spark engine</description>

  <dependencies>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-engine-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-source-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-lake</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.line}</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-processors</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
