<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.icelift</groupId>
    <artifactId>icelift</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>icelift-engine-trino</artifactId>
  <description>The Trino engine</description>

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
      <groupId>io.trino</groupId>
      <artifactId>trino-jdbc</artifactId>
      <version>484</version>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-engine-spark</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.line}</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-processors</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-sql</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
